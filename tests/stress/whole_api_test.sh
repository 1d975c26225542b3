#!/bin/bash
# The harness calls every function that the library exports, by name or through an inline function
# or a macro of the public headers.
set -euo pipefail
cd "$(dirname "$0")"
headers=(../../include/scav/*.h)

# Only scav_heap_create, scav_scope_push, scav_visit_slot and SCAV_STRUCT_TYPE call these.
indirect=(scav_abi_check scav_heap_create_unchecked scav_scope_grow scav_visitor_flush
  scav_type_name_field)

without_comments() { sed 's|//.*||' "$@" | tr '\n' ' '; }

declared=$(without_comments "${headers[@]}" | grep -oE 'SCAV_API [^#;(]*\(' |
  grep -oE 'scav_\w+\($' | tr -d '(' | sort -u)
called=$({
  without_comments ./*.[ch] operations/*.[ch] | grep -oE '\bscav_\w+'
  printf '%s\n' "${indirect[@]}"
} | sort -u)

[[ $declared == *scav_alloc_with* ]] || { echo "found no declarations" && exit 1; }
missing=$(comm -23 <(echo "$declared") <(echo "$called"))
[[ -z $missing ]] || { echo "tests/stress/ never calls: ${missing//$'\n'/ }" && exit 1; }
