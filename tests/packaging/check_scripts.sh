#!/usr/bin/env bash
# Usage: check_scripts.sh CHECK
# Runs a copy of scripts/ in an empty project, where every tool that builds or installs is a mock.
set -euo pipefail

project=$(mktemp -d "${TMPDIR:-/tmp}/scav scripts.XXXXXX")
trap 'rm -rf "$project"' EXIT
cp -r "$(dirname "$0")/../../scripts" "$project"
cd "$project"
mkdir -p mocks build/bin

mock() {
  printf '#!%s\n%s\n' "$BASH" "$2" >"$1"
  chmod +x "$1"
}

# expect STATUS TEXT COMMAND...: the command exits with STATUS, and its two outputs hold TEXT.
expect() {
  local status=0
  "${@:3}" >stdout 2>stderr || status=$?
  [[ $status == "$1" && $(cat stderr stdout) == *"$2"* ]] && return
  echo "${*:3}: expected status $1 and \"$2\", but got status $status and:"
  cat stderr stdout
  return 1
}

includes() {
  local from to status allowed=' roots:core workers:core tasks:core tasks:roots tasks:workers '
  for from in include core roots workers tasks perf examples; do
    mkdir -p $from/deep
    for to in core roots workers tasks perf examples tests ..; do
      status=1
      [[ $from == "$to" || $allowed == *" $from:$to "* ]] && status=0
      printf '#include <scav/scav.h>\n#include "%s/x.h"\n' $to >$from/deep/file.c
      expect $status "" scripts/lint includes
    done
    rm $from/deep/file.c
  done
}

# The mocks are the whole PATH, so the real apt-get and sudo are out of reach.
need() { PATH=$project/mocks "$BASH" -c 'source scripts/lib/common.sh; need "$@"' script "$@"; }

packages() {
  ln -s "$(command -v dirname)" "$(command -v env)" mocks
  mock mocks/cmake ''
  expect 0 "" need cmake
  expect 1 "these Debian packages: ninja-build" need cmake ninja-build

  mock mocks/apt-get 'echo "apt-get $*"'
  mock mocks/id 'echo 1000'
  expect 1 "as root, run: apt-get install ninja-build" need cmake ninja-build
  mock mocks/sudo 'echo "through sudo"; "$@"'
  expect 0 $'apt-get: ninja-build\nthrough sudo' need cmake ninja-build
  mock mocks/id 'echo 0'
  expect 0 "install -y --no-install-recommends ninja-build" need cmake ninja-build
  [[ ! -s stdout && $(<stderr) == *update* && $(<stderr) != *sudo* ]]
  mock mocks/apt-get 'exit 100'
  expect 1 "could not install: ninja-build" need ninja-build
}

run() {
  PATH=$project/mocks:$PATH
  mock mocks/apt-get 'exit 100'
  mock mocks/sudo 'exit 100'
  mock mocks/cmake 'echo noise'
  mock build/bin/scav-bench 'printf "[%s]" "$@"; exit 3'
  expect 3 "" scripts/run index "a b"
  [[ $(<stdout) == "[index][a b]" && $(<stderr) != *noise* ]]

  # shellcheck disable=SC2016 # The mock expands these.
  mock build/bin/scav-jvm 'echo "$2" >classes; [[ -f $2/${3//.//}.class ]] && echo "${@:3}"'
  echo '/* package wrong; */ package a.b; class Main {}' >Main.java
  expect 0 "a.b.Main one" scripts/run Main.java one
  [[ ! -e $(<classes) ]]
  echo 'class Other {}' >Main.java
  expect 1 "no class named Main" scripts/run Main.java
  expect 1 "no such file: Absent.java" scripts/run Absent.java

  mock mocks/cmake 'echo "the build broke"; exit 1'
  expect 1 "the build broke" scripts/run
}

"$@"
