# shellcheck shell=bash disable=SC2034 # The lists are for the scripts that source this.
# What the project needs from the system, by Debian's names. Part of common.sh.

# The library builds without the last two: CMake uses make by default in a user's own project, and
# there are probes only with systemtap's header.
library_packages=(gcc libc6-dev cmake ninja-build pkg-config libhwloc-dev liburcu-dev make
  systemtap-sdt-dev)
test_packages=(g++ libgtest-dev libgmock-dev libgc-dev llvm clang libclang-rt-dev spin gdb qemu-user
  linux-perf libdevel-nytprof-perl default-jdk-headless python3 git dpkg-dev file)

# Looks for the thing itself, so that a copy from any other source counts too.
is_installed() {
  case $1 in
  gcc) command -v cc ;;
  g++) command -v c++ ;;
  libc6-dev) cc -E -x c - <<<'#include <stdio.h>' ;;
  ninja-build) command -v ninja ;;
  libhwloc-dev) pkg-config --exists hwloc ;;
  liburcu-dev) pkg-config --exists liburcu-cds ;;
  libgtest-dev) pkg-config --exists gtest ;;
  libgmock-dev) pkg-config --exists gmock ;;
  libgc-dev) pkg-config --exists bdw-gc ;;
  libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
  systemtap-sdt-dev) cc -E -x c - <<<'#include <sys/sdt.h>' ;;
  dpkg-dev) command -v dpkg-shlibdeps || ! command -v dpkg ;; # No .deb is made elsewhere.
  linux-perf) command -v perf ;;
  libdevel-nytprof-perl) perl -MDevel::NYTProf::Core -e 1 ;; # It has flamegraph.pl.
  qemu-user) command -v qemu-x86_64 ;;
  llvm) command -v opt && command -v llc ;;
  default-jdk-headless) command -v javac && command -v java ;;
  *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

# Installs whichever of the named packages are missing, or names them and exits.
need() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0)
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  command -v apt-get >/dev/null ||
    die "install your system's versions of these Debian packages: ${missing[*]}"
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing missing packages with apt-get: ${missing[*]}"
  # Standard input may be meant for the program that runs afterwards.
  { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } \
    </dev/null >&2 || die "could not install: ${missing[*]}"
}
