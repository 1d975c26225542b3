#!/usr/bin/env bash
# Usage: check_library.sh CHECK ARGUMENT...
# Checks of the library as an embedder receives it. CMakeLists.txt gives the arguments.
set -euo pipefail
here=$(dirname "$0")
include=$here/../../include

exported_names() { nm "$@" --defined-only --format=posix | awk 'NF > 2 { print $1 }' | sort; }

# The functions that the headers declare or define inline, after macros are expanded.
public_functions() {
  cat "$include"/scav/*.h | "$1" -E -P -I"$include" -DSCAV_INLINE=SCAV_API -x c - | tr '\n' ' ' |
    grep -oP 'visibility\("default"\)\)\)[^;{]*?\b\Kscav_\w+(?=\s*\()' | sort -u
}

# exports COMPILER NM-OPTION LIBRARY: exactly the public functions, inline ones included.
exports() {
  local expected
  expected=$(public_functions "$1")
  grep -qx scav_heap_create <<<"$expected"
  grep -qx scav_store <<<"$expected"
  diff --label declared --label exported -U0 - <(exported_names "$2" "$3") <<<"$expected"
}

compile() { "$@" -fsyntax-only -I"$include"; }

# headers COMPILER FLAG...
headers() {
  local header
  for header in "$include"/scav/*.h; do
    compile "$@" - <<<"#include <scav/${header##*/}>
                       extern int unit_is_not_empty;"
  done
}

# slot_types COMPILER FLAG...
slot_types() {
  local macro type output
  for macro in ROOT_TYPE FIELD_TYPE; do
    for type in 'struct holder *' scav_value; do
      compile "$@" "-D$macro=$type" "$here/slot_types.c"
    done
    for type in int double; do
      output=$(compile "$@" "-D$macro=$type" "$here/slot_types.c" 2>&1) && output=accepted
      [[ $output == *"error: static"*"a slot is a pointer or a pointer-sized integer"* ]] && continue
      echo "$macro=$type: $output"
      return 1
    done
  done
}

# option_docs PROGRAM: the table in the manual is what the program prints.
option_docs() {
  "$1" | diff --label docs/options.md --label scav_option_at -U0 \
    <(sed -n '/^## Options/,/^## /p' "$here/../../docs/options.md" | grep '^| `') -
}

"$@"
