#!/usr/bin/env bash
# Usage: check_package.sh CHECK BUILD-FOLDER VERSION
# Takes Scav in each of the ways that a user can, in a folder outside the checkout.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$2 version=$3
soname=libscav.so.${version%.*}

work=$(mktemp -d "${TMPDIR:-/tmp}/scav package.XXXXXX")
trap 'rm -rf "$work"' EXIT
cp "$checkout"/tests/packaging/consumer/* "$checkout/examples/hello.c" "$work"
cd "$work"
prefix=$work/moved
unset DESTDIR LD_LIBRARY_PATH CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS "${!GIT_@}"
export CMAKE_GENERATOR=Ninja

# has TEXT COMMAND...: the command succeeds, and prints TEXT.
has() {
  local output
  output=$("${@:2}") && [[ $output == *"$1"* ]] && return
  echo "expected success and \"$1\" from ${*:2}: $output"
  return 1
}

lacks() {
  local output
  output=$("${@:2}") && [[ $output != *"$1"* ]] && return
  echo "expected success and no \"$1\" from ${*:2}: $output"
  return 1
}

# Succeeds if the command fails, and prints its message on one line.
refusal() { ! "$@" 2>&1 | tr -s '\n ' ' '; }

# Installs, and then moves the result, as whoever unpacks a tarball does.
install_and_move() {
  cmake --install "$build" --component scav --prefix "$work/installed" >/dev/null
  mv "$work/installed" "$prefix"
}

pkg() { PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name scav.pc)") pkg-config "$@" scav; }

# compile PKG-CONFIG-OPTION ARGUMENT...: makes ./a.out. pkg-config quotes for a shell.
compile() { eval "$CC ${*:2} $(pkg --cflags --libs "$1")"; }

says_hello() { has "sum 500000500000 after" "$1"; }

pkg_config() {
  install_and_move
  [[ $(pkg --modversion) == "$version" ]]
  refusal grep -rIF -e "$checkout/" -e "$build/" -e "$work" "$prefix" --exclude-dir=doc

  compile --shared hello.c
  has "[$soname]" readelf --dynamic a.out
  lacks hwloc pkg --libs
  says_hello ./a.out

  compile --static hello.c -Wl,--as-needed -l:libscav.a
  lacks libscav readelf --dynamic a.out
  says_hello ./a.out

  # An archive's probes must get along with a program's own.
  echo '#include <sys/sdt.h>
        void probed(void) { DTRACE_PROBE(consumer, probed); }' >probed.c
  compile --static probed.c hello.c -Wl,--as-needed,--fatal-warnings -l:libscav.a
  has "Provider: consumer" readelf --notes a.out
}

build_consumer() {
  cmake -B out "$@"
  cmake --build out
  has "0 tests failed out of 6" ctest --test-dir out --output-on-failure
  says_hello out/hello-static
  has "[$soname]" readelf --dynamic out/symbols_only-shared
  lacks libscav readelf --dynamic out/symbols_only-static
  local flag
  for flag in -Wconversion _GNU_SOURCE -O2 -fvisibility -std=c11; do
    lacks $flag grep -F hello-static.dir <(ninja -C out -t commands hello-static)
  done
}

# find_scav ARGUMENTS: configures a project that only looks for the package.
find_scav() {
  echo "cmake_minimum_required(VERSION 3.22)
        project(finder C)
        find_package(scav $1 REQUIRED)" >finder/CMakeLists.txt
  cmake -S finder -B finder/out -DCMAKE_PREFIX_PATH="$prefix"
}

find_package() {
  install_and_move
  build_consumer -DCMAKE_PREFIX_PATH="$prefix"

  # As on a machine that has hwloc and liburcu, but not their development files.
  mkdir finder
  export PKG_CONFIG_LIBDIR=$work/nowhere PKG_CONFIG_PATH=
  find_scav "${version%.*} COMPONENTS shared"
  has "development files of hwloc" refusal find_scav "COMPONENTS static"
  has "version: $version" refusal find_scav 0.0
}

fetch_content() {
  # The files as they are now, whether or not they are committed, or in a repository at all.
  mkdir origin
  cp -r "$checkout"/{CMakeLists.txt,cmake,include,core,roots,workers,tasks,tests,examples} origin
  export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
  git -C origin init --quiet --initial-branch=main
  git -C origin add .
  git -C origin -c user.name=test -c user.email=test commit --quiet --message=Snapshot

  build_consumer -DSCAV_URL="file://$work/origin" -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=ON \
    -DCMAKE_C_FLAGS_DEBUG=-O0 -DCMAKE_UNITY_BUILD=ON -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
  [[ ! -e out/compile_commands.json && ! -e out/CPackConfig.cmake && ! -e out/bin && ! -e out/lib ]]
  lacks scav-hello ninja -C out -t targets all
  lacks scav-tests ninja -C out -t targets all
  cmake --install out --prefix "$work/installed"
  [[ ! -e installed ]]

  # A parent with no build type keeps none, and still gets an optimised collector.
  cmake -B out -DCMAKE_BUILD_TYPE= -UBUILD_TESTING
  has " -O2 " grep -F copy_loop.c.o <(ninja -C out -t commands scav_objects)
}

library_alone() {
  CXX=false cmake -S "$checkout" -B out -DBUILD_TESTING=OFF --trace-expand --trace-redirect=trace
  diff - <(grep -oP '\b(find_package|enable_language)\(\K\w+' trace | sort -u) <<<$'PkgConfig\nThreads'
  lacks EXECUTABLE ninja -C out -t targets all
}

archives() {
  (umask 077 && cpack --config "$build/CPackConfig.cmake" -B packages)
  mkdir "$prefix"
  tar -xzf packages/scav-"$version"-linux-*.tar.gz -C "$prefix" --strip-components=1
  compile --shared hello.c
  says_hello ./a.out
  command -v dpkg-shlibdeps >/dev/null || return 0

  local deb=(packages/scav_"$version"_*.deb) needed
  for needed in 'libc6 (>=' libhwloc-dev liburcu-dev; do
    has "$needed" dpkg-deb --field "${deb[0]}" Depends
  done
  dpkg-deb --field "${deb[0]}" Depends | grep -E 'libhwloc[0-9]+ .*liburcu[0-9]+'
  has ldconfig dpkg-deb --info "${deb[0]}" postinst
  lacks rwx--- dpkg-deb --contents "${deb[0]}"
  dpkg-deb --extract "${deb[0]}" deb
  diff -r --exclude=scav.pc deb/usr "$prefix"
  prefix=$work/deb
  [[ $(pkg --variable=prefix) == /usr ]]
  lacks rpath pkg --libs
}

# mismatch_after HEADER SED-SCRIPT MESSAGE: a program compiled with another release's header.
mismatch_after() {
  mkdir -p other/scav
  sed "$2" "$checkout/include/scav/$1" >"other/scav/$1"
  compile --shared -Iother hello.c
  has "hello: the program does not match libscav $version: $3" refusal ./a.out
  rm -r other
}

mismatch() {
  install_and_move
  mismatch_after abi.h 's/^\(#define SCAV_VERSION_MINOR\) .*/\1 99/' "SCAV_VERSION_MINOR is 99 in the"
  mismatch_after barrier.h 's/SCAV_CARD_SHIFT = [0-9]*/SCAV_CARD_SHIFT = 3/' "SCAV_CARD_SHIFT is 3"
  mismatch_after options.h 's/^} scav_options;/size_t added; &/' "sizeof(scav_options)"
  mismatch_after thread.h 's/^  uintptr_t top;/  uintptr_t added, top;/' "sizeof(scav_thread)"
  mismatch_after events.h 's/^} scav_event;/size_t added; &/' "sizeof(scav_event)"
  mismatch_after events.h 's/^} scav_hooks;/size_t added; &/' "sizeof(scav_hooks)"
  compile --shared -DMINOR_VERSION=99 symbols_only.c
  has "SCAV_VERSION_MINOR is 99 in the program" refusal ./a.out
}

"$1"
