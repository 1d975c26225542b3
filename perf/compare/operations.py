"""The suite of single operations, against their equivalents in Java and Boehm's collector."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from compare import bench
from compare.bench import Case
from compare.hotspot import UNTUNED, fixed_heap_flags
from compare.plan import Plan
from compare.process import progress, run
from compare.rows import Row, Side, best

LINKAGES = ("static", "shared")
TABLE_SIZES = (10**3, 10**7)
QUICK_TABLE_SIZES = (10**3, 10**6)


@dataclass(frozen=True)
class Timing:
    """A line of JSON from any side. Java's has no heap figures."""

    mutators: int
    turns: int
    sample_ns: list[int]
    limit: int = 0
    young_size: int = 0
    workers: int = 0

    def side(self, name: str) -> Side:
        return Side(name, [ns / self.turns for ns in self.sample_ns])


def read_timings(lines: Sequence[str]) -> list[Timing]:
    found = [json.loads(line) for line in lines if line.startswith("{")]
    return [
        Timing(**{key: value for key, value in row.items() if key in Timing.__annotations__})
        for row in found
    ]


def scav_program(programs: Path, linkage: str) -> Path:
    return programs / f"scav-operations-{linkage}"


def list_cases(programs: Path) -> list[Case]:
    return [case for name in LINKAGES for case in bench.list_cases(scav_program(programs, name))]


def repeats(plan: Plan) -> int:
    return plan.repeats or (3 if plan.quick else 7)


def run_native(plan: Plan, program: Path, case: Case, workers: int | None) -> list[Timing]:
    """One timing for each number of mutators."""
    arguments: list[str | int] = [case.workload, "--json", "--repeats", repeats(plan)]
    arguments += ["--size", case.size] if case.size else []
    arguments += ["--workers", workers] if workers else []
    choices = [["--mutators", str(count)] for count in plan.mutators] or [[]]
    return [t for choice in choices for t in read_timings(run(program, *arguments, *choice).lines)]


def run_hotspot(plan: Plan, case: Case, scav: Sequence[Timing]) -> list[Side]:
    flags = fixed_heap_flags(scav[0].limit, scav[0].young_size, scav[0].workers)
    arguments = [case.workload, case.size, repeats(plan), *(timing.mutators for timing in scav)]
    by_setup = []
    for setup in plan.hotspot.setups:
        finished = plan.hotspot.run(setup, *flags, "Operations", *map(str, arguments))
        by_setup.append([timing.side(setup.name) for timing in read_timings(finished.lines)])
    return [best(sides) for sides in zip(*by_setup, strict=True)]


def compare_variants(
    plan: Plan, variants: Sequence[Case], in_java: bool, boehm: Path | None
) -> Iterator[Row]:
    """The cases differ only in how Scav is linked, so they share their peers' runs."""
    first = variants[0]
    progress(str(replace(first, variant=" and ".join(case.variant for case in variants))))
    ours = [
        run_native(plan, scav_program(plan.programs, case.variant), case, plan.workers)
        for case in variants
    ]
    peers = [run_hotspot(plan, first, ours[0])] if in_java else []
    if boehm:
        peers.append([t.side("boehm") for t in run_native(plan, boehm, first, ours[0][0].workers)])
    for case, timings in zip(variants, ours, strict=True):
        for index, timing in enumerate(timings):
            sides: list[Side | None] = [peer[index] for peer in peers]
            for side in sides or [None]:
                measured = replace(case, mutators=timing.mutators)
                yield Row(measured, True, "ns", timing.side("scav"), side)


def compare(plan: Plan, cases: Sequence[Case]) -> Iterator[Row]:
    if True not in plan.tunings:
        return
    in_java: list[str] = []
    if "hotspot" in plan.peers:
        in_java = plan.hotspot.run(UNTUNED, "Operations").lines[-1].split()
    boehm = plan.programs / "boehm-operations"
    in_boehm: list[str] = []
    if "boehm" in plan.peers and boehm.exists():
        in_boehm = [case.workload for case in bench.list_cases(boehm)]
    table_sizes = plan.sizes or (QUICK_TABLE_SIZES if plan.quick else TABLE_SIZES)
    for name in dict.fromkeys(case.workload for case in cases):
        variants = [case for case in cases if case.workload == name]
        for size in [0] if variants[0].own_size else table_sizes:
            sized = [replace(case, size=size) for case in variants]
            yield from compare_variants(
                plan, sized, name in in_java, boehm if name in in_boehm else None
            )
