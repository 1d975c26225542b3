#!/bin/bash
# What scav-stress promises about its own output. Usage: command_line_test.sh PROGRAM
set -euo pipefail
stress=$1
ulimit -c 0

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: leaves what the command printed in $output.
expect() {
  local status=0
  output=$("${@:3}" 2>&1) || status=$?
  ((status == $1)) || fail "${*:3}: exited with $status:" "$output"
  [[ $output == *"$2"* ]] || fail "${*:3}: did not say '$2':" "$output"
}

# expect_repeatable PATTERN ARGUMENT...: a run fails, and so does the command that it prints.
expect_repeatable() {
  expect 1 "$1" "$stress" --operations 100000 --mutators 1 --workers 1 "${@:2}"
  local command=${output##*$'\n'}
  expect 1 "$1" bash -c "$command"
  [[ ${output##*$'\n'} == "$command" ]] || fail "$command: failed in another round:" "$output"
}

# The output has a digest of where every object was after every pause.
previous=
for seed in 1 2 3 4; do
  alone=("$stress" --seed "$seed" --operations 4000 --mutators 1 --workers 1)
  expect 0 digest= "${alone[@]}"
  first=$output
  expect 0 digest= "${alone[@]}"
  [[ $output == "$first" ]] || fail "${alone[*]}: two runs differ:" "$first" "$output"
  [[ ${first##*$'\n'} =~ ^operations=4000\ young=[0-9]+\ full=[0-9]+\ steals=0$ ]] ||
    fail "the last line is wrong:" "$first"
  [[ $first =~ digest=[0-9a-f]+ && $previous != *"${BASH_REMATCH[0]}"* ]] ||
    fail "two seeds have one digest:" "$first"
  previous=$first
done

expect_repeatable "Repeat it with:" --mistake skip-barriers --options "verify=false, full_only=no"
expect_repeatable "an abort by the library" --mistake skip-barriers \
  --options verify=true,full_only=false,collect_every=64
expect_repeatable "Repeat it with:" --mistake crash
expect_repeatable "a hang" --mistake hang --patience 1

expect 1 "before it showed steals" "$stress" --operations 100 --workers 1 --until steals
expect 0 "rounds=3 " "$stress" --operations 25 --round 10
expect 0 "work_stack_entries" "$stress" --help
expect 0 "operations=10 " "$stress" --operations " 10" --encoding NaN-Boxed --options young_size=200m
expect 2 "--seconds '-1'" "$stress" --seconds -1
expect 2 "from 1 to 256" "$stress" --mutators 0
expect 2 "plain, tagged" "$stress" --encoding boxed
expect 2 "colour" "$stress" --options colour=red
expect 2 "young_size" "$stress" --options limit=8m,young_size=16m
expect 2 "--help" "$stress" --threads 4
