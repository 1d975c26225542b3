# shellcheck shell=bash
# Sourced by every script: the project's root, messages, packages and building.
# Nothing here writes to standard output, which belongs to the program that a script runs.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

# Prints the comment at the top of the script, and exits, if that is what the arguments ask for.
offer_help() {
  [[ ${1-} == -h || ${1-} == --help ]] || return 0
  sed -n '1d; /^#/!q; s/^# \?//p' "$0"
  exit 0
}

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

# The folder that CMakePresets.json gives preset $1.
build_directory() {
  if [[ $1 == release ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  say "$output"
  return 1
}

# Runs cmake on the folder of preset $1. Ninja cannot share a folder, so callers take turns.
locked_cmake() {
  local directory
  directory=$(build_directory "$1")
  mkdir -p "$directory"
  (cd "$root" && flock "$directory" cmake "${@:2}")
}

# configure PRESET [CMAKE OPTION...]
configure() { quietly locked_cmake "$1" --preset "$@"; }

# build PRESET [TARGET...]
build() { locked_cmake "$1" --build --preset "$1" --target "${@:2}" >&2; }

# Sets up the release build without the tests, which need more packages. One that exists is kept
# as it is, since dropping its tests would mean compiling them again later.
prepare_programs() {
  need "${library_packages[@]}"
  [[ -f $root/build/build.ninja ]] && return
  say "Building Scav for the first time..."
  configure release -DBUILD_TESTING=OFF -DSCAV_BUILD_PROGRAMS=ON
}

# prepare_tests PRESET [CMAKE OPTION...]
prepare_tests() {
  need "${library_packages[@]}" "${test_packages[@]}"
  configure "$@" -DBUILD_TESTING=ON -DSCAV_BUILD_PROGRAMS=ON
}
