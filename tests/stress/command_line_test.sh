#!/bin/bash
# What scav-stress promises about its own output. Usage: command_line_test.sh PROGRAM
set -euo pipefail
stress=$1
ulimit -c 0

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# expect_failure PATTERN COMMAND...: leaves what the command printed in $output.
expect_failure() {
  if output=$("${@:2}" 2>&1); then fail "${*:2}: succeeded"; fi
  [[ $output == *"$1"* ]] || fail "${*:2}: did not say '$1':" "$output"
}

for seed in 1 2 3 4; do
  alone=("$stress" --seed "$seed" --operations 5000 --mutators 1 --workers 1)
  first=$("${alone[@]}")
  second=$("${alone[@]}")
  [[ $first == "$second" ]] || fail "${alone[*]}: two runs differ:" "$first" "$second"
  [[ ${first##*$'\n'} =~ ^operations=5000\ young=[0-9]+\ full=[0-9]+\ steals=0$ ]] ||
    fail "the last line is wrong:" "$first"
done

expect_failure "Repeat it with:" "$stress" --operations 100000 --mutators 1 --workers 1 \
  --options "verify=false, full_only=false" --skip-barriers
command=${output##*$'\n'}
expect_failure "$command" bash -c "$command"

expect_failure "no scavenge showed steals" "$stress" --operations 100 --workers 1 --until steals
expect_failure "--seconds '-1'" "$stress" --seconds -1
expect_failure "--encoding 'boxed'" "$stress" --encoding boxed
expect_failure "colour" "$stress" --options colour=red
