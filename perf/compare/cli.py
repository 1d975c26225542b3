"""The command line of scripts/compare."""

import argparse
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from compare import bench, example_jvm, markdown, operations, pauses, programs, rows
from compare.bench import Case
from compare.hotspot import COLLECTORS, FIRST_JDK_WITH_COMPACT_HEADERS, HotSpot, find_jdk
from compare.plan import DEFAULT_PEERS, PEERS, Plan
from compare.process import ROOT, CompareError, progress

# A suite's rows come from `scav-bench --list`, so a new workload needs no change here.
SUITES: dict[str, Callable[[Plan, Sequence[Case]], Iterator[rows.Row]]] = {
    "young": pauses.compare,
    "full": pauses.compare,
    "programs": programs.compare,
    "operations": operations.compare,
}


def name(text: str) -> str:
    return text.strip().lower().replace("_", "-")


def names(text: str) -> list[str]:
    return [name(part) for part in text.split(",")]


def number(text: str) -> int:
    found = re.fullmatch(r"(2\^)?([0-9]{1,12})([km]?)", re.sub("[ _]", "", text).lower())
    if not found or int(found[2]) == 0 or (found[1] and int(found[2]) > 40):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number such as 16384, 16k or 2^14")
    return (1 << int(found[2]) if found[1] else int(found[2])) << {"": 0, "k": 10, "m": 20}[
        found[3]
    ]


def numbers(text: str) -> list[int]:
    return [number(part) for part in text.split(",")]


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/compare",
        description="Runs Scav and its peers in turn, and prints medians, spread and ratios.",
        epilog="Lists are separated by commas. docs/benchmarks.md describes the method.",
    )
    add = parser.add_argument

    def add_list(flag: str, item: Callable[[str], object], metavar: str, text: str) -> None:
        add(flag, type=item, action="extend", default=[], metavar=metavar, help=text)

    add("suites", nargs="*", type=name, metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    add_list("--only", names, "WORKLOADS", "run only these workloads")
    add_list("--variant", names, "VARIANTS", "run only these variants")
    add_list("--size", numbers, "SIZES", "numbers of objects, such as 2097152 or 2^21")
    add_list("--mutators", numbers, "COUNTS", "threads (default: 1, 2; programs also 8 per core)")
    add_list("--collector", names, "NAMES", f"HotSpot's to try (default: {', '.join(COLLECTORS)})")
    add_list(
        "--against",
        names,
        "PEERS",
        "hotspot, boehm (default: both); self, for pauses Scav with one worker and for programs"
        " Scav with a mutator per core; or none",
    )
    add("--quick", action="store_true", help="fewer sizes and repeats; pauses tuned only")
    add("--tuning", type=name, choices=("tuned", "untuned", "both"), help="default: both")
    add("--repeats", type=number, metavar="N", help="timed pauses or runs of each row")
    add("--workers", type=number, metavar="N", help="collector threads, on every tuned side")
    add("--jvm", action="store_true", help="on Scav, run the Java twins in examples/jvm")
    add("--json", type=Path, metavar="FILE", help="also write the rows to FILE")
    add(
        "--markdown",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="run nothing, and print the rows of these JSON files as Markdown tables",
    )
    add("--build", type=Path, metavar="DIR", help="use this build as it is, in place of making one")
    return parser.parse_args(arguments)


def require_known(kind: str, chosen: Sequence[str], known: Sequence[str]) -> None:
    for item in chosen:
        if item not in known:
            raise CompareError(
                f"no {kind} '{item}' here; choose from {', '.join(dict.fromkeys(known))}"
            )


def select(cases: list[Case], options: argparse.Namespace) -> list[Case]:
    cases = [case for case in cases if case.suite in (options.suites or SUITES)]
    require_known("workload", options.only, [case.workload for case in cases])
    cases = [case for case in cases if not options.only or case.workload in options.only]
    require_known("variant", options.variant, [case.variant for case in cases])
    return [case for case in cases if not options.variant or case.variant in options.variant]


def make_build(jvm: bool) -> Path:
    """Also installs the peers, by the same means as the other scripts."""
    packages = "libgc-dev" if find_jdk() else "libgc-dev default-jdk-headless"
    steps = f"""source scripts/lib/common.sh; need {packages}; prepare_programs
        configure release; quietly build release scav-benchmarks {"scav-jvm" if jvm else ""}"""
    if subprocess.run(["bash", "-euc", steps, "compare"], cwd=ROOT, check=False).returncode != 0:
        raise CompareError("the build failed")
    return ROOT / "build"


def prepare_hotspot(build: Path, collectors: Sequence[str]) -> HotSpot:
    jdk = find_jdk()
    if jdk is None:
        raise CompareError("no JDK 17 or later was found; install one, or set JAVA_HOME")
    print(f"HotSpot: {jdk}", flush=True)
    if jdk.version[0] < FIRST_JDK_WITH_COMPACT_HEADERS:
        print(f"Publish figures only against JDK {FIRST_JDK_WITH_COMPACT_HEADERS} or later.")
    hotspot = HotSpot(jdk, build / "perf/classes", collectors or list(COLLECTORS))
    hotspot.compile_twins()
    return hotspot


def run_comparison(options: argparse.Namespace) -> None:
    require_known("suite", options.suites, list(SUITES))
    require_known("collector", options.collector, list(COLLECTORS))
    require_known("peer", options.against, PEERS)
    if options.jvm and options.against:
        raise CompareError("--jvm compares with HotSpot alone, so it takes no --against")
    if options.json and (options.json.is_dir() or not options.json.parent.is_dir()):
        raise CompareError(f"cannot write a file at {options.json}")
    build = options.build or make_build(options.jvm)
    listed = bench.list_cases(build / "bin/scav-bench") + operations.list_cases(build / "bin")
    if options.jvm:
        require_known("suite", options.suites, example_jvm.SUITES)
        listed = [case for case in listed if case.suite in example_jvm.SUITES]
    cases = select(listed, options)
    hotspot = prepare_hotspot(build, options.collector)

    found: list[rows.Row] = []
    try:
        for suite in dict.fromkeys(case.suite for case in cases):
            tuning = options.tuning or (
                "tuned" if options.quick and suite != "programs" else "both"
            )
            plan = Plan(
                programs=build / "bin",
                hotspot=hotspot,
                quick=options.quick,
                tunings={"tuned": (True,), "untuned": (False,), "both": (True, False)}[tuning],
                sizes=tuple(options.size),
                mutators=tuple(options.mutators),
                repeats=options.repeats,
                workers=options.workers,
                jvm=options.jvm,
                peers=options.against or DEFAULT_PEERS,
            )
            for row in SUITES[suite](plan, [case for case in cases if case.suite == suite]):
                found.append(row)  # noqa: PERF402 - one by one, so that a failure keeps the rest
    finally:
        if found:
            print(rows.to_text(found))
            if options.json:
                options.json.write_text(rows.to_json(found))
    if not found:
        raise CompareError("these options leave no row to run")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parse(arguments)
        if options.markdown:
            print(markdown.to_markdown(markdown.read_entries(options.markdown)))
        else:
            run_comparison(options)
    except (CompareError, OSError) as error:
        progress(f"scripts/compare: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
