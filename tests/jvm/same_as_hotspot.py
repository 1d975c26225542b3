"""Usage: same_as_hotspot.py PROGRAM

Its output and exit status must be HotSpot's, with 1, 2 and 8 workers in both frame modes: at full
size, and at a small size with a collection at every allocation.
"""

import difflib
import itertools
import sys

from machines import CLASSES, JDK_PROGRAMS, SANITIZED, SCAV_JVM, Finished, run

# By default HotSpot clears soft references by the clock, which would matter on a slow machine.
HOTSPOT_FLAGS = ("-Xint", "-XX:+UseSerialGC", "-XX:SoftRefLRUPolicyMSPerMB=1000000")
SETUPS = list(itertools.product((1, 2, 8), "-+"))
# Under sanitizers, by whether the size is small.
FEW_SETUPS = {False: [(2, "-")], True: [(2, "-"), (8, "+")]}


def transcript(finished: Finished) -> list[str]:
    return [*finished.stdout.splitlines(), f"exit status {finished.returncode}"]


def check(program: str, small: bool) -> None:
    arguments = ["-cp", str(CLASSES), "-ea", "-Xmx64m", "-Xmn2m", "-Dfile.encoding=UTF-8"]
    arguments += ["-Dgreeting=a=b", f"-Dsmall={small}", program, "one", "-two 2"]
    hotspot = run(JDK_PROGRAMS / "java", *HOTSPOT_FLAGS, *arguments)
    if not hotspot.stdout or "AssertionError" in hotspot.stderr:
        sys.exit(f"{program} does not run on HotSpot:\n{hotspot.stderr}")

    for workers, tagged in FEW_SETUPS[small] if SANITIZED else SETUPS:
        flags = [f"-XX:ParallelGCThreads={workers}", f"-XX:{tagged}TaggedStackInterpreter"]
        options = ["wake_all=1"] + ["collect_every=1"] * small
        if workers == 1:
            options += ["verify=1"] + ["protect_evacuated=1"] * small
        ours = run(SCAV_JVM, *flags, *arguments, options=",".join(options))
        difference = difflib.unified_diff(
            transcript(hotspot), transcript(ours), "HotSpot", "scav-jvm", lineterm=""
        )
        if report := "\n".join(difference) or ("Sanitizer" in ours.stderr and "a sanitizer spoke"):
            sys.exit(f"{program}, {flags}, {options}:\n{report}\n{ours.stderr}")


if __name__ == "__main__":
    check(sys.argv[1], small=False)
    check(sys.argv[1], small=True)
