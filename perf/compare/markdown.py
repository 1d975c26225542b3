"""--markdown: the rows of JSON files, as the tables of docs/performance.md."""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

from compare.pauses import LINEARITY_SIZE, ONE_WORKER, SIZES
from compare.process import CompareError
from compare.programs import MUTATOR_PER_CORE

Key = TypeVar("Key", bound=Hashable)

PROGRAM_METRICS = {
    "wall": "Wall, ms",
    "total_pause": "Total pause, ms",
    "p99_pause": "p99 pause, ms",
    "rss": "Peak RSS, MiB",
}
PEER_TITLES = {"hotspot": "HotSpot", "boehm": "Boehm"}
OWN_TREE = "scav-tree"
PAUSE_PEERS = {"memcpy": "a cold `memcpy`", ONE_WORKER: "one worker", OWN_TREE: "Scav's `tree`"}
MOST_GROWTH_PER_OBJECT = 1.5


@dataclass(frozen=True)
class Entry:
    """A row of the JSON."""

    suite: str
    workload: str
    variant: str
    size: int
    mutators: int
    tuned: bool
    metric: str
    scav: float
    peer: float | None
    peer_name: str | None
    ratio: float | None

    @property
    def kind(self) -> str:
        """The peer, without HotSpot's set-up."""
        name = self.peer_name or ""
        return "hotspot" if name.startswith("hotspot") else name

    @property
    def aim(self) -> float:
        """The ratio below which the row is a miss."""
        if self.kind == ONE_WORKER:
            divides = self.workload in ("scattered", "graph") and self.size == SIZES[-1]
            return 1.6 if divides and (self.suite == "young" or self.metric == "marking") else 0.95
        if self.kind in (MUTATOR_PER_CORE, OWN_TREE):
            return 1 / 1.3
        if self.kind == "memcpy":
            return 1 / 1.25
        if self.kind == "boehm" and self.workload.startswith("call-"):
            return 1
        if self.kind != "hotspot":
            return 0
        if self.suite == "operations":
            return 1 if self.size else 1 / 1.1
        if self.suite != "programs" and self.workload in ("bytes", "custom"):
            return 0  # These answer to memcpy and to Scav's own tree.
        if self.metric == "rss":
            return 1 if self.suite == "programs" and not self.tuned else 0
        return 1 if self.metric == "wall" else 2


def read_entries(files: Sequence[Path]) -> list[Entry]:
    """A row of a later file replaces the same row of an earlier one."""
    entries: dict[Hashable, Entry] = {}
    for file in files:
        try:
            for row in json.loads(file.read_text()):
                e = Entry(**{field.name: row[field.name] for field in fields(Entry)})
                case = (e.suite, e.workload, e.variant, e.size, e.mutators)
                entries[case, e.tuned, e.metric, e.kind] = e
        except (ValueError, KeyError, TypeError) as error:
            raise CompareError(f"{file} was not written by --json: {error!r}") from error
    return list(entries.values())


def grouped(entries: Iterable[Entry], key: Callable[[Entry], Key]) -> dict[Key, list[Entry]]:
    groups: defaultdict[Key, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def figure(value: float) -> str:
    digits = 0 if value >= 100 or value == 0 else 1 if value >= 10 else 2 if value >= 0.1 else 3
    return f"{value:.{digits}f}"


def marked(value: float, misses: bool) -> str:
    text = f"{value:.0f}" if value >= 20 else f"{value:.2f}" if value < 2.1 else f"{value:.1f}"
    return f"**{text}**" if misses else text


def size_title(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else f"{size:,}"


def cell(entries: Sequence[Entry]) -> str:
    """Scav's figure, and each peer's with its ratio."""
    peers = [
        figure(e.peer) + ("" if e.ratio is None else f" ({marked(e.ratio, e.ratio < e.aim)})")
        for e in entries
        if e.peer is not None
    ]
    ours = [e for e in entries if e.peer is not None] or entries
    return " / ".join([figure(ours[0].scav), *peers]) if entries else ""


def mean(entries: Iterable[Entry]) -> str:
    ratios = [entry.ratio for entry in entries if entry.ratio]
    return marked(statistics.geometric_mean(ratios), False) if ratios else ""


def table(title: str, heading: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = ["| " + " | ".join(line) + " |" for line in (heading, *lines)]
    return "\n".join([f"### {title}", "", rows[0], "|---" * len(heading) + "|", *rows[1:]])


def label(entry: Entry) -> str:
    return f"`{entry.workload}`" + ("" if entry.variant == "default" else f", `{entry.variant}`")


def growth_per_object(entries: Sequence[Entry]) -> str:
    cost = {entry.size: entry.scav / entry.size for entry in entries if entry.size}
    if not (cost.get(SIZES[-1]) and LINEARITY_SIZE in cost):
        return ""
    growth = cost[LINEARITY_SIZE] / cost[SIZES[-1]]
    return marked(growth, growth > MOST_GROWTH_PER_OBJECT)


def by_size_table(title: str, entries: Sequence[Entry]) -> str:
    sizes = sorted({entry.size for entry in entries})
    heading = ["Workload", *(f"{size_title(size)} objects" for size in sizes)]
    workloads = grouped(entries, label)
    lines = [
        [name, *(cell([e for e in found if e.size == size]) for size in sizes)]
        for name, found in workloads.items()
    ]
    means = ["Geometric mean", *(mean(e for e in entries if e.size == size) for size in sizes)]
    growths = [growth_per_object(found) for found in workloads.values()]
    if any(growths):
        heading.append(f"Per object, over {size_title(SIZES[-1])}")
        for line, growth in zip([*lines, means], [*growths, ""], strict=True):
            line.append(growth)
    if len(lines) > 1 and any(means[1:]):
        lines.append(means)
    return table(title, heading, lines)


def against_own_tree(entries: Sequence[Entry]) -> Iterator[Entry]:
    tuned = [entry for entry in entries if entry.tuned and entry.kind in ("hotspot", "")]
    trees = {(e.suite, e.variant, e.size): e.scav for e in tuned if e.workload == "tree"}
    for e in tuned:
        if e.workload == "custom" and (tree := trees.get((e.suite, e.variant, e.size))):
            yield replace(e, peer=tree, peer_name=OWN_TREE, ratio=tree / e.scav)


def pause_tables(entries: Sequence[Entry]) -> Iterator[str]:
    def title(entry: Entry) -> str:
        against = PAUSE_PEERS.get(entry.kind, "HotSpot")
        what = {"rss": "peak RSS in MiB", "marking": "marking in ms"}.get(entry.metric, "ms")
        tuning = "tuned" if entry.tuned else "untuned"
        return f"`{entry.suite}`, {tuning}, against {against}: {what}"

    for name, group in grouped([*entries, *against_own_tree(entries)], title).items():
        # A workload with a size of its own would leave the other columns empty.
        sizes = {key: {e.size for e in found} for key, found in grouped(group, label).items()}
        several = any(len(found) > 1 for found in sizes.values())
        if several:
            yield by_size_table(name, [entry for entry in group if len(sizes[label(entry)]) > 1])
        if single := grouped((e for e in group if len(sizes[label(e)]) == 1), label):
            lines = [[key, size_title(found[0].size), cell(found)] for key, found in single.items()]
            if not several and len(lines) > 1:
                lines.append(["Geometric mean", "", mean(group)])
            yield table(f"{name}, at one size", ["Workload", "Size", "Scav / peer"], lines)


def program_tables(entries: Sequence[Entry]) -> Iterator[str]:
    for variant, group in grouped(entries, lambda entry: entry.variant).items():
        kinds = [kind for kind in PEER_TITLES if any(entry.kind == kind for entry in group)]
        metrics = [name for name in PROGRAM_METRICS if any(e.metric == name for e in group)]
        lines = [
            [f"`{workload}`", str(mutators)]
            + [cell([e for e in found if e.metric == metric]) for metric in metrics]
            for (workload, _, mutators), found in grouped(
                group, lambda entry: (entry.workload, entry.size, entry.mutators)
            ).items()
        ]
        lines += [
            [f"Geometric mean, {PEER_TITLES[kind]}", ""]
            + [mean(e for e in group if (e.kind, e.metric) == (kind, metric)) for metric in metrics]
            for kind in kinds
        ]
        sides = " / ".join(["Scav", *(PEER_TITLES[kind] for kind in kinds)])
        heading = ["Program", "Mutators", *(PROGRAM_METRICS[metric] for metric in metrics)]
        yield table(f"`programs`, `{variant}`: {sides}", heading, lines)


def oversubscription_table(entries: Sequence[Entry]) -> str:
    variants = list(dict.fromkeys(entry.variant for entry in entries))
    lines = [
        [f"`{workload}`", str(mutators)]
        + [cell([e for e in found if e.variant == variant]) for variant in variants]
        for (workload, mutators), found in grouped(
            entries, lambda entry: (entry.workload, entry.mutators)
        ).items()
    ]
    heading = ["Program", "Mutators", *(f"`{variant}`" for variant in variants)]
    return table("`programs`, against a mutator per core: total pause in ms", heading, lines)


def slower_library(entries: Sequence[Entry]) -> list[Entry]:
    slowest = max(entries, key=lambda entry: entry.scav, default=None)
    return [entry for entry in entries if slowest and entry.variant == slowest.variant]


def operations_table(entries: Sequence[Entry]) -> str:
    counts = sorted({entry.mutators for entry in entries})
    lines = []
    for (workload, size), found in grouped(entries, lambda e: (e.workload, e.size)).items():
        peers = " / ".join(dict.fromkeys(PEER_TITLES[e.kind] for e in found if e.kind))
        slowest = [slower_library([e for e in found if e.mutators == count]) for count in counts]
        lines.append([f"`{workload}`", f"{size:,}" if size else "", peers, *map(cell, slowest)])
    threads = [f"{count} thread{'' if count == 1 else 's'}" for count in counts]
    heading = ["Operation", "Entries", "Peers", *threads]
    return table("`operations`, through the slower library: ns", heading, lines)


def to_markdown(entries: Sequence[Entry]) -> str:
    programs = [entry for entry in entries if entry.suite == "programs"]
    tables = [
        *pause_tables([entry for entry in entries if entry.suite in ("young", "full")]),
        *program_tables([entry for entry in programs if entry.kind != MUTATOR_PER_CORE]),
    ]
    if crowded := [e for e in programs if (e.kind, e.metric) == (MUTATOR_PER_CORE, "total_pause")]:
        tables.append(oversubscription_table(crowded))
    if operations := [entry for entry in entries if entry.suite == "operations"]:
        tables.append(operations_table(operations))
    return "\n\n".join(tables)
