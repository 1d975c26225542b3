#!/usr/bin/env bash
# Usage: check_library.sh CHECK ARGUMENT...
# Checks of the library as an embedder receives it. CMakeLists.txt gives the arguments.
set -euo pipefail
here=$(dirname "$0")
include=$here/../../include

# Of those that a C program could also define, so none with a dot.
exported_names() {
  nm "$@" --defined-only --format=posix | awk 'NF > 2 && $1 !~ /\./ { print $1 }' | sort
}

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

# cxx_misuse COMPILER FLAG...: scav.hpp compiles alone, and what would corrupt the heap does not.
cxx_misuse() {
  local output message
  compile "$@" "$here/cxx_misuse.cpp"
  output=$(compile "$@" -DMISUSE "$here/cxx_misuse.cpp" 2>&1) && output=accepted
  while read -r message; do
    grep -qE "error: .*$message" <<<"$output" || { echo "no error \"$message\" in: $output" && false; }
  done < <(sed -n 's|.*// Error: ||p' "$here/cxx_misuse.cpp")
}

# pause_code LIBRARY: the linker passes over a name that nothing has, so a rename would go unnoticed.
# This reads the sources, since which functions are inlined depends on the compiler.
pause_code() {
  local name status=0 root=$here/../..
  while read -r name; do
    grep -rqE "^[a-zA-Z_].*[ *]$name\(|^$name\(" "$root"/{core,roots,workers,tasks} && continue
    echo "cmake/pause_code.ld names $name, but there is no such function"
    status=1
  done < <(sed -n '/pause_code_start/,/pause_code_end/p' "$root/cmake/pause_code.ld" |
    grep -oP '\.text\.\K\w+')
  nm --numeric-sort "$1" | sed -n '/ pause_code_start$/,/ pause_code_end$/p' | grep ' scavenge$'
  return $status
}

# api_docs COMPILER: the manual's list has every public function, and no others.
api_docs() {
  diff --label declared --label docs/api.md -U0 <(public_functions "$1") \
    <(grep -oP '^\| \K`scav_[^|]*' "$here/../../docs/api.md" | grep -oP 'scav_\w+' | sort)
}

# abi_facts: the version check has the size of every public struct but that of its own facts.
abi_facts() {
  local structs
  structs=$(grep -ohP '^(typedef )?struct \Kscav_\w+(?= \{)' "$include"/scav/*.h)
  grep -qx scav_event <<<"$structs"
  diff --label structs --label SCAV_ABI_FACTS -U0 <(grep -vx scav_abi_fact <<<"$structs" | sort) \
    <(grep -oP 'SCAV_FACT_\(sizeof\(\K\w+' "$include/scav/abi.h" | grep -vx scav_status | sort)
}

# option_docs PROGRAM: the table in the manual is what the program prints.
option_docs() {
  "$1" | diff --label docs/options.md --label scav_option_at -U0 \
    <(sed -n '/^## Options/,/^## /p' "$here/../../docs/options.md" | grep '^| `') -
}

"$@"
