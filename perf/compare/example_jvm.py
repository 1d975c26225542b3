"""--jvm: the Java twins run on examples/jvm in place of the workloads in C."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from compare.bench import Case, Result
from compare.hotspot import Setup
from compare.java_log import Round, read_rows
from compare.plan import Plan
from compare.process import Finished, progress, run
from compare.rows import Row, Side, require_twins

NAME = "scav-jvm"
SUITES = ("young", "full", "programs")
INTERPRETER = Setup("hotspot-xint", ("-Xint",))


def run_twin(plan: Plan, *arguments: str | int) -> Finished:
    return run(plan.programs / NAME, "-cp", plan.hotspot.classes, *arguments)


def run_pauses(plan: Plan, scav: Result, rounds: int, row: Sequence[str | int]) -> list[Round]:
    """In the heap that the workload in C had, and so that HotSpot has."""
    flags = [f"-Xms{scav.limit}", f"-Xmx{scav.limit}", f"-Xmn{scav.young_size}", "-Xlog:gc"]
    flags += [f"-XX:ParallelGCThreads={scav.workers}", "-XX:+AlwaysPreTouch"]
    flags += ["-XX:+AlwaysTenure" if scav.always_tenure else "-XX:MaxTenuringThreshold=15"]
    [found] = read_rows(run_twin(plan, *flags, "Pauses", "tuned", rounds, *row).lines)
    return found


def compare_program(plan: Plan, case: Case) -> Row:
    """Neither interpreter warms up, and neither is tuned."""
    progress(f"{case}, mutators {case.mutators}")
    runs = plan.repeats or (1 if plan.quick else 3)
    arguments: list[str | int] = ["Programs", case.workload, case.size, case.mutators, runs]
    [ours] = read_rows(run_twin(plan, *arguments).lines)
    [theirs] = read_rows(plan.hotspot.run(INTERPRETER, *arguments).lines)
    for one, other in zip(ours, theirs, strict=True):
        require_twins(case, INTERPRETER.name, one.figures["checksum"], other.figures["checksum"])
    sides = [
        Side(name, [round_.figures["wall_ns"] for round_ in rounds])
        for name, rounds in ((NAME, ours), (INTERPRETER.name, theirs))
    ]
    return Row(case, False, "wall", sides[0], sides[1])


def compare_programs(plan: Plan, cases: Sequence[Case]) -> Iterator[Row]:
    for case in (case for case in cases if case.variant == "default"):
        for size in [case.size] if case.own_size or not plan.sizes else plan.sizes:
            for mutators in plan.mutators or (1, 2):
                yield compare_program(plan, replace(case, size=size, mutators=mutators))
