"""Plants faults in a copy of the source, one at a time, and checks that scav-stress catches each.

The harness gets no hint of the fault, and the library's own verifier is off. A catch counts only
if the same round passes without the fault. The copy is in build-faults/.
"""

import argparse
import fcntl
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from catalogue import Fault, StaleFault, load_faults

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build-faults"
SOURCE = WORK / "source"
BUILD = WORK / "build"
HARNESS = BUILD / "bin" / "scav-stress"
CLEAN_HARNESS = WORK / "scav-stress-clean"
HARNESS_OPTIONS = ["--options", "verify=false", "--patience", "10"]
CLEAN_OPERATIONS = 100_000


class BuildFailure(Exception):
    """Carries the compiler's output."""


@dataclass(frozen=True)
class Catch:
    cause: str
    message: str
    arguments: list[str]  # Of the round that failed.


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def project_files() -> Iterator[Path]:
    """All that the library and the harness may need, relative to the root."""
    tops = [top for top in ROOT.iterdir() if not top.name.startswith((".", "build", "tests"))]
    for top in [*tops, ROOT / "tests" / "stress"]:
        yield from (path.relative_to(ROOT) for path in [top, *top.rglob("*")] if path.is_file())


def update_copy() -> None:
    """Touches only what differs, so that the build stays incremental."""
    wanted = {SOURCE / path: (ROOT / path).read_bytes() for path in project_files()}
    wanted[SOURCE / "tests" / "CMakeLists.txt"] = b"add_subdirectory(stress)\n"
    for path in SOURCE.rglob("*"):
        if path.is_file() and path not in wanted:
            path.unlink()
    for path, content in wanted.items():
        write_if_changed(path, content)


def cmake(*arguments: str | Path) -> None:
    done = subprocess.run(["cmake", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise BuildFailure(done.stdout + done.stderr)


def build() -> None:
    if not (BUILD / "build.ninja").exists():
        cmake("-S", SOURCE, "-B", BUILD, "-G", "Ninja", "-DSCAV_BUILD_PROGRAMS=OFF")
    cmake("--build", BUILD, "--target", "scav-stress")


def run_harness(program: Path, arguments: list[str]) -> Catch | None:
    done = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return None
    cause = re.search(r"FAILED \((.*)\)\. Repeat it with:\n(.*)", done.stderr)
    if not cause:
        sys.exit(f"plant-faults: scav-stress could not run:\n{done.stderr}")
    message = re.search(r"^scav[-a-z]*: (?!FAILED)(.*)", done.stderr, re.MULTILINE)
    return Catch(cause[1], message[1] if message else "", shlex.split(cause[2])[1:])


def require_clean(arguments: list[str]) -> None:
    if catch := run_harness(CLEAN_HARNESS, arguments):
        sys.exit(
            f"plant-faults: the unmodified source fails ({catch.cause}) {catch.message}\n"
            + shlex.join([str(CLEAN_HARNESS), *catch.arguments])
        )


def prepare_clean_harness(seed: int) -> None:
    update_copy()
    try:
        build()
    except BuildFailure as failure:
        sys.exit(f"{failure}\nplant-faults: the unmodified source does not build")
    shutil.copy(HARNESS, CLEAN_HARNESS)
    require_clean([*HARNESS_OPTIONS, "--seed", str(seed), "--operations", str(CLEAN_OPERATIONS)])
    print(f"The unmodified source passes {CLEAN_OPERATIONS} operations.", flush=True)


def report(fault: Fault, verdict: str) -> None:
    print(f"{fault.name:<26} {verdict}", flush=True)


def is_applicable(fault: Fault) -> bool:
    try:
        fault.check(ROOT)
    except StaleFault as stale:
        report(fault, f"NO LONGER APPLIES: {stale}")
        return False
    return True


def is_caught(fault: Fault, seed: int, seconds: int) -> bool:
    path = SOURCE / fault.file
    original = path.read_bytes()
    try:
        path.write_text(fault.faulty_text(SOURCE))
        build()
    except BuildFailure as failure:
        report(fault, f"DOES NOT BUILD\n{failure}")
        return False
    finally:
        path.write_bytes(original)
    started = time.monotonic()
    catch = run_harness(HARNESS, [*HARNESS_OPTIONS, "--seed", str(seed), "--seconds", str(seconds)])
    elapsed = time.monotonic() - started
    if not catch:
        report(fault, f"MISSED in {elapsed:.0f} s")
        return False
    require_clean(catch.arguments)
    rounds = int(catch.arguments[catch.arguments.index("--seed") + 1]) - seed + 1
    report(fault, f"caught in {elapsed:4.1f} s, round {rounds:<3} {catch.message or catch.cause}")
    return True


def whole_number(text: str) -> int:
    if not text.strip().isdecimal() or not 0 < int(text) < 2**32:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {2**32 - 1}")
    return int(text)


def main() -> int:
    catalogue = load_faults()
    parser = argparse.ArgumentParser(prog="plant-faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="default: all")
    parser.add_argument("--list", action="store_true", help="describe the faults")
    parser.add_argument("--check", action="store_true", help="only check that each still applies")
    parser.add_argument("--seed", type=whole_number, default=1, help="of the first round")
    parser.add_argument(
        "--seconds", type=whole_number, default=120, help="until a fault is missed (default 120)"
    )
    options = parser.parse_args()
    names = [name.lower().replace("_", "-") for name in options.names]
    if unknown := [name for name in names if name not in catalogue]:
        parser.error(f"no fault is named {', '.join(unknown)}; --list shows them")
    faults = [catalogue[name] for name in names or catalogue]

    if options.list:
        for fault in faults:
            report(fault, f"{fault.what} ({fault.file})")
        return 0
    good = [fault for fault in faults if is_applicable(fault)]
    if good and not options.check:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        WORK.mkdir(exist_ok=True)
        fcntl.flock(os.open(WORK, os.O_RDONLY), fcntl.LOCK_EX)  # Runs take turns with the copy.
        prepare_clean_harness(options.seed)
        good = [fault for fault in good if is_caught(fault, options.seed, options.seconds)]
    print(f"{len(good)} of {len(faults)} faults {'apply' if options.check else 'were caught'}.")
    return 0 if good == faults else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
