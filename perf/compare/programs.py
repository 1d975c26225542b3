"""The suite of whole programs, against HotSpot and Boehm's collector."""

import math
import os
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from compare import bench, example_jvm
from compare.bench import Case, Result
from compare.hotspot import UNTUNED, Setup, fixed_heap_flags
from compare.java_log import read_rows
from compare.plan import Plan
from compare.process import CommandError, progress
from compare.rows import Row, Side, best, require_twins

THREADS_PER_PROCESSOR_OVERSUBSCRIBED = 8
MOST_MUTATORS = 1024
MUTATOR_PER_CORE = "scav-mutator-per-core"


@dataclass(frozen=True)
class Run:
    wall_ns: int
    pause_ns: Sequence[int]

    def percentile(self, percent: int) -> int:
        """By nearest rank."""
        ordered = sorted(self.pause_ns)
        return ordered[math.ceil(len(ordered) * percent / 100) - 1] if ordered else 0


TIME_METRICS: dict[str, Callable[[Run], int]] = {
    "wall": lambda run: run.wall_ns,
    "total_pause": lambda run: sum(run.pause_ns),
    "p99_pause": lambda run: run.percentile(99),
}


@dataclass(frozen=True)
class Process:
    """The runs of one process, after those that warmed it up."""

    name: str
    runs: Sequence[Run]
    peak_rss: int

    def median(self, figure: Callable[[Run], int]) -> float:
        return statistics.median(map(figure, self.runs))

    def side(self, metric: str) -> Side:
        if metric == "rss":
            return Side(self.name, [self.peak_rss])
        details: dict[str, float] = {}
        if metric == "total_pause":
            details["pauses"] = self.median(lambda run: len(run.pause_ns))
        if metric == "p99_pause":
            details["p50_ms"] = self.median(lambda run: run.percentile(50)) / 1e6
            details["longest_ms"] = self.median(lambda run: run.percentile(100)) / 1e6
        return Side(self.name, [TIME_METRICS[metric](run) for run in self.runs], details)


def warm_ups(plan: Plan) -> int:
    return 1 if plan.quick else 3


def all_runs(plan: Plan) -> int:
    return warm_ups(plan) + (plan.repeats or (1 if plan.quick else 5))


def native_arguments(plan: Plan, case: Case) -> list[str | int]:
    size: list[str | int] = [] if case.own_size else ["--size", case.size]
    counts: list[str | int] = ["--mutators", case.mutators, "--repeats", all_runs(plan)]
    return [case.workload, "--variant", case.variant, *size, *counts]


def native_process(plan: Plan, name: str, result: Result) -> Process:
    runs = list(map(Run, result.wall_ns, result.run_pause_ns))
    return Process(name, runs[warm_ups(plan) :], result.peak_rss)


def run_boehm(plan: Plan, case: Case, scav: Result, tuned: bool) -> Process:
    limit: list[str | int] = ["--limit", scav.limit] if tuned else []
    arguments = [*native_arguments(plan, case), *limit]
    result = bench.measure(plan.boehm_bench, arguments, scav.workers if tuned else None)
    require_twins(case, "boehm", scav.checksum, result.checksum)
    return native_process(plan, "boehm", result)


def run_hotspot(plan: Plan, case: Case, scav: Result, setup: Setup) -> Process:
    tuned = setup != UNTUNED
    flags = fixed_heap_flags(scav.limit, scav.young_size, scav.workers) if tuned else []
    # -Xlog:gc leaves out the time to stop other threads.
    log = "-Xlog:gc" if case.mutators == 1 else "-Xlog:safepoint"
    arguments: list[str | int] = [case.workload, scav.size, case.mutators, all_runs(plan)]
    finished = plan.hotspot.run(setup, *flags, log, "Programs", *arguments)
    runs = []
    for round_ in read_rows(finished.lines)[0]:
        require_twins(case, setup.name, scav.checksum, round_.figures["checksum"])
        pauses = [pause.ns for pause in round_.pauses["run"]] + round_.safepoint_ns["run"]
        runs.append(Run(round_.figures["wall_ns"], pauses))
    rss = max(0, finished.peak_rss - plan.hotspot.idle_rss(setup))
    return Process(setup.name, runs[warm_ups(plan) :], rss)


def unless_out_of_memory(case: Case, name: str, start: Callable[[], Process]) -> list[Process]:
    try:
        return [start()]
    except CommandError as error:
        if error.status != bench.STATUS_TOO_LARGE:
            raise
        progress(f"{case}: {name} is left out, because it ran out of memory")
        return []


def processors() -> int:
    return len(os.sched_getaffinity(0))


def run_scav(plan: Plan, case: Case, tuned: bool) -> Result:
    workers = plan.workers if tuned else None
    return bench.measure(plan.scav_bench, native_arguments(plan, case), workers)


def compare_case(plan: Plan, case: Case, tuned: bool) -> Iterator[Row]:
    progress(f"{case}, mutators {case.mutators}")
    scav = run_scav(plan, case, tuned)
    ours = native_process(plan, "scav", scav)

    itself: list[Process] = []
    if "self" in plan.peers and case.mutators > processors():
        fewer = run_scav(plan, replace(case, mutators=processors()), tuned)
        itself.append(native_process(plan, MUTATOR_PER_CORE, fewer))
    hotspot: list[Process] = []
    if "hotspot" in plan.peers:
        for setup in plan.hotspot.setups if tuned else [UNTUNED]:
            start = partial(run_hotspot, plan, case, scav, setup)
            hotspot += unless_out_of_memory(case, setup.name, start)
    boehm: list[Process] = []
    if "boehm" in plan.peers and plan.boehm_bench.exists():
        boehm = unless_out_of_memory(case, "boehm", partial(run_boehm, plan, case, scav, tuned))

    measured = replace(case, size=scav.size)
    # In a fixed, pre-touched heap, resident memory says little; it is reported all the same.
    for metric in (*TIME_METRICS, "rss"):
        kinds = filter(None, (hotspot, boehm, itself))
        peers = [best([process.side(metric) for process in kind]) for kind in kinds]
        for peer in peers:
            yield Row(measured, tuned, metric, ours.side(metric), peer)
        if not peers:
            yield Row(measured, tuned, metric, ours.side(metric), None)


def compare(plan: Plan, cases: Sequence[Case]) -> Iterator[Row]:
    if plan.jvm:
        yield from example_jvm.compare_programs(plan, cases)
        return
    if "boehm" in plan.peers and not plan.boehm_bench.exists():
        progress(f"Boehm is left out: there is no {plan.boehm_bench}, which needs libgc 8.2")
    oversubscribed = min(THREADS_PER_PROCESSOR_OVERSUBSCRIBED * processors(), MOST_MUTATORS)
    counts = (oversubscribed,) if set(plan.peers) == {"self"} else (1, 2, oversubscribed)
    for case in cases:
        tuned = case.variant != "default"
        if tuned in plan.tunings:
            for size in [case.size] if case.own_size or not plan.sizes else plan.sizes:
                for mutators in plan.mutators or counts:
                    yield from compare_case(
                        plan, replace(case, size=size, mutators=mutators), tuned
                    )
