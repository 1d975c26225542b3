#!/bin/bash
# The harness calls every function that the library exports, by name or through an inline function
# or a macro of the public headers.
set -euo pipefail
cd "$(dirname "$0")"
headers=(../../include/scav/*.h)

# The slow paths and helpers of inline functions and macros that the harness uses.
indirect=(scav_abi_check scav_heap_create_unchecked scav_scope_grow scav_scope_unbalanced
  scav_visitor_flush scav_type_name_field)

without_comments() { sed 's|//.*||; s/__attribute__((.*))//' "$@" | tr '\n' ' '; }

declared=$(without_comments "${headers[@]}" | grep -oE 'SCAV_API [^#;(]*\(' |
  grep -oE 'scav_\w+\($' | tr -d '(' | sort -u)
called=$({
  without_comments ./*.[ch] operations/*.[ch] | grep -oE '\bscav_\w+'
  printf '%s\n' "${indirect[@]}"
} | sort -u)

[[ $declared == *scav_alloc_with* ]] || { echo "found no declarations" && exit 1; }
missing=$(comm -23 <(echo "$declared") <(echo "$called"))
[[ -z $missing ]] || { echo "tests/stress/ never calls: ${missing//$'\n'/ }" && exit 1; }
