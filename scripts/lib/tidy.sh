# shellcheck shell=bash
# Running clang-tidy, from the project's root.
#
# In a GoogleTest file it spends most of its time matching the headers of GoogleTest and of C++. So
# those files are checked as one, and apart only by the checks that see nothing but a main file.

main_file_checks='-*,clang-diagnostic-*,misc-unused-alias-decls,misc-unused-using-decls'
main_file_checks+=',readability-duplicate-include,readability-redundant-preprocessor'

# Prints C++ that includes each of the files in a namespace of its own, after all their headers.
combine_tests() {
  local file
  grep -h '^#include' "$@" | sort -u
  for file in "$@"; do
    printf 'namespace %s {\n#include "%s" // NOLINT(bugprone-suspicious-include)\n}\n' \
      "${file//[^a-z0-9]/_}" "$file"
  done
}

# Prints the arguments of one run on each line, the longest run first.
tidy_runs() {
  local file tests=() others=() combined=build/combined_tests.inc
  for file in "$@"; do
    if [[ $file == tests/*/*_test.cpp ]]; then tests+=("$file"); else others+=("$file"); fi
  done
  combine_tests "${tests[@]}" >"$combined"
  echo "--extra-arg=-include$combined --extra-arg=-w tests/support/main.cpp"
  printf '%s\n' "${others[@]}" "${tests[@]/#/--checks=$main_file_checks }"
}

# tidy FILE...
tidy() {
  # Its count of the warnings that it hid in system headers is noise.
  tidy_runs "$@" | xargs --max-procs="$(nproc)" --max-lines=1 clang-tidy --quiet -p build 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}
