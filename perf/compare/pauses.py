"""The suites young and full.

HotSpot runs twice. In a trial, each set-up runs each row with a detailed log, which confirms that
the pause was the intended one. The set-ups that come near the best are then timed with the plain
log, because HotSpot writes the details inside its pause.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from compare import bench, example_jvm
from compare.bench import Case, Result
from compare.hotspot import UNTUNED, Setup, fixed_heap_flags
from compare.java_log import MIB, Pause, Round, read_rows
from compare.plan import Plan
from compare.process import CommandError, CompareError, progress
from compare.rows import Row, Side, best, require_twins

QUICK_SIZES = (1 << 14, 1 << 21)
SIZES = (1 << 14, 1 << 18, 1 << 21)
LINEARITY_SIZE = 1 << 24
SMALLEST_OBJECT_BYTES = 16
ONE_WORKER = "scav-one-worker"

# A trial is short, so a set-up stays in the running unless it is clearly behind.
NEAR_BEST_FACTOR = 1.25
NEAR_BEST_NS = 300_000

# Survivor spaces are a quarter of young space each, and nothing adapts or starts marking.
PAUSE_FLAGS = (
    "-XX:SurvivorRatio=2",
    "-XX:-UseAdaptiveSizePolicy",
    "-XX:-G1UseAdaptiveIHOP",
    "-XX:InitiatingHeapOccupancyPercent=100",
    "-XX:-UseMaximumCompactionOnSystemGC",
)


@dataclass(eq=False)
class Contest:
    """One tuned row, as it gathers results."""

    case: Case
    scav: Result
    trials: dict[Setup, Side] = field(default_factory=dict)
    finals: list[Side] = field(default_factory=list)

    def is_finalist(self, setup: Setup) -> bool:
        shortest = best(list(self.trials.values())).median
        bound = shortest * NEAR_BEST_FACTOR + NEAR_BEST_NS
        return setup in self.trials and self.trials[setup].median <= bound


def repeats_for(plan: Plan, case: Case) -> int:
    if plan.repeats:
        return plan.repeats
    if case.size < 1 << 18:
        return 7 if plan.quick else 15
    return 3 if plan.quick or case.size >= LINEARITY_SIZE else 7


def run_scav(plan: Plan, case: Case, *options: str | int) -> Result:
    size: list[str | int] = [] if case.own_size else ["--size", case.size]
    arguments = [case.suite, case.workload, "--variant", case.variant, *size, *options]
    return bench.measure(plan.scav_bench, arguments, plan.workers)


def java_arguments(case: Case) -> list[str | int]:
    return [case.suite, case.workload, case.variant, case.size]


def scav_side(scav: Result) -> Side:
    details: dict[str, float] = {}
    if scav.suite == "full":
        details["reclaimed_mib"] = scav.reclaimed_bytes / MIB
    elif scav.objects:
        details["bytes_per_object"] = scav.live_bytes / scav.objects
    return Side("scav", scav.pause_ns, details)


def survivor_bytes(round_: Round) -> int:
    """What the heap held after a young pause, beyond what it held before the graph was built.

    The same sum means nothing for a full collection, which may leave dead objects in place.
    """
    return round_.pauses["pause"][0].used_after - round_.pauses["empty"][-1].used_after


def trial_side(setup: Setup, scav: Result, rounds: Sequence[Round]) -> Side:
    pause = min(timed_pauses(rounds), key=lambda pause: pause.ns)
    details: dict[str, float] = {}
    if scav.suite == "full":
        details["reclaimed_mib"] = max(0, pause.used_before - pause.used_after) / MIB
    elif scav.objects and survivor_bytes(rounds[0]) >= 16 * pause.precision:
        details["bytes_per_object"] = survivor_bytes(rounds[0]) / scav.objects
    return Side(setup.name, [pause.ns], details)


def fault_in(round_: Round, case: Case, scav: Result) -> str | None:
    """Why this round's pause is not the one that the row describes."""
    pauses = round_.pauses["pause"]
    if round_.pauses["build"]:
        return "a collection fell inside the building of the graph"
    if [pause.kind.lower() for pause in pauses] != [case.suite]:
        return f"the timed pauses were {[pause.kind for pause in pauses]}"
    [pause] = pauses
    young = case.suite == "young"
    if pause.copy_failed or (young and pause.old_grew and not scav.always_tenure):
        return "the survivors did not fit"
    kept = survivor_bytes(round_) if young else pause.used_after
    slack = 2 * pause.precision + MIB // 8
    too_much = young and kept > scav.live_bytes * 3 // 2 + MIB + slack
    if too_much or kept < scav.objects * SMALLEST_OBJECT_BYTES - slack:
        return f"the pause kept {kept} bytes for {scav.objects} objects"
    return None


def run_jvm(
    plan: Plan, setup: Setup, contests: Sequence[Contest], rounds: int, log: str
) -> Iterator[tuple[Contest, list[Round]]]:
    """Runs rows that share a heap, and yields those whose every pause was the intended one."""
    scav = contests[0].scav
    age = 0 if scav.always_tenure else 15
    flags = [
        *fixed_heap_flags(scav.limit, scav.young_size, scav.workers),
        *PAUSE_FLAGS,
        f"-XX:InitialTenuringThreshold={age}",
        f"-XX:MaxTenuringThreshold={age}",
    ]
    if scav.suite == "young":
        # G1 copies faster with large regions, in which a graph's table is young too. Its full
        # collections do better with the default.
        flags.append(f"-XX:G1HeapRegionSize={min(32 * MIB, scav.young_size // 16)}")
    # The first row only gets the collector's threads and tables going.
    cases = [replace(contests[0].case, workload="tree", size=1 << 14), *(c.case for c in contests)]
    rows = [argument for case in cases for argument in java_arguments(case)]
    finished = plan.hotspot.run(setup, *flags, f"-Xlog:{log}", "Pauses", "tuned", rounds, *rows)
    for contest, found in zip(contests, read_rows(finished.lines)[1:], strict=True):
        for round_ in found:
            require_twins(
                contest.case, setup.name, contest.scav.checksum, round_.figures["checksum"]
            )
        if fault := next(
            filter(None, (fault_in(r, contest.case, contest.scav) for r in found)), None
        ):
            progress(f"{contest.case}: {setup.name} is left out, because {fault}")
        else:
            yield contest, found


def timed_pauses(rounds: Sequence[Round]) -> list[Pause]:
    return [round_.pauses["pause"][0] for round_ in rounds]


def hold_trials(plan: Plan, contests: Sequence[Contest]) -> None:
    brief = plan.quick or contests[0].case.size >= LINEARITY_SIZE
    for setup in plan.hotspot.setups:
        for contest, rounds in run_jvm(plan, setup, contests, 1 if brief else 3, "gc,gc+heap"):
            contest.trials[setup] = trial_side(setup, contest.scav, rounds)


def hold_finals(plan: Plan, contests: Sequence[Contest]) -> None:
    rounds_with_warm_up = 1 + repeats_for(plan, contests[0].case)
    for setup in plan.hotspot.setups:
        finalists = [
            contest for contest in contests if contest.trials and contest.is_finalist(setup)
        ]
        if finalists:
            for contest, rounds in run_jvm(plan, setup, finalists, rounds_with_warm_up, "gc"):
                samples = [pause.ns for pause in timed_pauses(rounds[1:])]
                contest.finals.append(replace(contest.trials[setup], samples=samples))


def example_jvm_side(plan: Plan, contest: Contest) -> Side:
    case, scav = contest.case, contest.scav
    progress(f"{example_jvm.NAME}: {case}")
    rounds = example_jvm.run_pauses(plan, scav, 1 + repeats_for(plan, case), java_arguments(case))
    for round_ in rounds:
        require_twins(case, example_jvm.NAME, scav.checksum, round_.figures["checksum"])
        if fault := fault_in(round_, case, scav):
            raise CompareError(f"{case}: on {example_jvm.NAME}, {fault}")
    return Side(example_jvm.NAME, [pause.ns for pause in timed_pauses(rounds[1:])])


def against_one_worker(plan: Plan, contest: Contest) -> Iterator[Row]:
    case, ours = contest.case, contest.scav
    alone = run_scav(replace(plan, workers=1), case, "--repeats", repeats_for(plan, case))
    require_twins(case, ONE_WORKER, ours.checksum, alone.checksum)
    yield Row(case, True, "pause", scav_side(ours), Side(ONE_WORKER, alone.pause_ns))
    if case.suite == "full":
        sides = Side("scav", ours.trace_ns), Side(ONE_WORKER, alone.trace_ns)
        yield Row(case, True, "marking", *sides)


def run_hotspot(plan: Plan, contests: Sequence[Contest]) -> None:
    sharing_a_jvm: defaultdict[tuple[int, ...], list[Contest]] = defaultdict(list)
    for contest in contests:
        scav = contest.scav
        key = (scav.limit, scav.young_size, scav.always_tenure, repeats_for(plan, contest.case))
        sharing_a_jvm[key].append(contest)
    for group in sharing_a_jvm.values():
        names = ", ".join(dict.fromkeys(contest.case.workload for contest in group))
        progress(f"HotSpot, in {group[0].scav.limit // MIB} MiB: {names}")
        hold_trials(plan, group)
        hold_finals(plan, group)

    for contest in contests:
        if not contest.finals:
            progress(f"{contest.case} has no peer: no set-up of HotSpot ran the intended pause")


def compare_tuned(plan: Plan, cases: Sequence[Case]) -> Iterator[Row]:
    contests: list[Contest] = []
    for case in cases:
        progress(f"Scav: {case}")
        try:
            scav = run_scav(plan, case, "--repeats", repeats_for(plan, case))
        except CommandError as error:
            if error.status != bench.STATUS_TOO_LARGE:
                raise
            progress(f"{case} is left out: {error.output}")
            continue
        contests.append(Contest(case, scav))
        if "self" in plan.peers:  # At once, since a machine's speed drifts.
            yield from against_one_worker(plan, contests[-1])

    if "hotspot" in plan.peers:
        run_hotspot(plan, contests)
    for contest in contests:
        ours = example_jvm_side(plan, contest) if plan.jvm else scav_side(contest.scav)
        if contest.finals or "self" not in plan.peers:
            peer = best(contest.finals) if contest.finals else None
            yield Row(contest.case, True, "pause", ours, peer)
        if contest.scav.memcpy_ns:
            yield Row(contest.case, True, "pause", ours, Side("memcpy", contest.scav.memcpy_ns))


def compare_untuned(plan: Plan, case: Case) -> Iterator[Row]:
    """Each sample is a new process. In young, every pause from the start of building counts."""
    progress(f"Untuned: {case}")
    steps, metric = (
        (("build", "pause"), "total_pause") if case.suite == "young" else (("pause",), "pause")
    )
    ours: list[Result] = []
    pause_ns: list[int] = []
    rss: list[int] = []
    for _ in range(plan.repeats or (3 if plan.quick else 5)):
        ours.append(run_scav(replace(plan, workers=None), case, "--untuned"))
        if "hotspot" not in plan.peers:
            continue
        finished = plan.hotspot.run(
            UNTUNED, "-Xlog:gc", "Pauses", "untuned", 1, *java_arguments(case)
        )
        [[round_]] = read_rows(finished.lines)
        require_twins(case, UNTUNED.name, ours[-1].checksum, round_.figures["checksum"])
        pause_ns.append(sum(pause.ns for step in steps for pause in round_.pauses[step]))
        rss.append(max(0, finished.peak_rss - plan.hotspot.idle_rss(UNTUNED)))
    our_pauses = Side("scav", [result.pause_ns[0] for result in ours])
    our_rss = Side("scav", [result.peak_rss for result in ours])
    yield Row(case, False, metric, our_pauses, Side(UNTUNED.name, pause_ns) if pause_ns else None)
    yield Row(case, False, "rss", our_rss, Side(UNTUNED.name, rss) if rss else None)


def at_sizes(cases: Sequence[Case], sizes: Sequence[int]) -> list[Case]:
    sized = [replace(case, size=size) for size in sizes for case in cases if not case.own_size]
    return sized + [case for case in cases if case.own_size]


def compare(plan: Plan, cases: Sequence[Case]) -> Iterator[Row]:
    sizes = plan.sizes or (QUICK_SIZES if plan.quick else SIZES)
    if True in plan.tunings:
        largest = () if plan.sizes or plan.quick else (LINEARITY_SIZE,)
        yield from compare_tuned(plan, at_sizes(cases, sizes + largest))
    if False in plan.tunings and not plan.jvm:
        # Promoting everything is itself a tuning; without it, promote is map.
        for case in at_sizes([case for case in cases if case.workload != "promote"], sizes):
            yield from compare_untuned(plan, case)
