"""The rows of a comparison, as tables and as JSON."""

import json
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from compare.bench import Case
from compare.process import CompareError

UNITS = {
    "pause": "ms",
    "marking": "ms",
    "total_pause": "ms",
    "p99_pause": "ms",
    "wall": "ms",
    "rss": "MiB",
    "ns": "ns",
}
PER_UNIT = {"ms": 1e6, "MiB": 1 << 20, "ns": 1}


@dataclass(frozen=True)
class Side:
    """One collector's samples of a metric, in nanoseconds or bytes."""

    name: str
    samples: Sequence[float]
    details: Mapping[str, float] = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def spread(self) -> float:
        """The interquartile range, as a fraction of the median."""
        if len(self.samples) == 1 or self.median == 0:
            return 0
        low, _, high = statistics.quantiles(self.samples, method="inclusive")
        return (high - low) / self.median


def best(sides: Sequence[Side]) -> Side:
    return min(sides, key=lambda side: side.median)


def require_twins(case: Case, peer: str, expected: int, found: int) -> None:
    if expected != found:
        raise CompareError(f"{case}: Scav's checksum is {expected}, but {peer}'s is {found}")


@dataclass(frozen=True)
class Row:
    case: Case
    tuned: bool
    metric: str
    scav: Side
    peer: Side | None

    @property
    def ratio(self) -> float | None:
        """None also if Scav's figure is zero, as when it never paused."""
        return self.peer.median / self.scav.median if self.peer and self.scav.median else None

    def figure(self, side: Side) -> float:
        return side.median / PER_UNIT[UNITS[self.metric]]

    def as_json(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "suite": self.case.suite,
            "workload": self.case.workload,
            "variant": self.case.variant,
            "size": self.case.size,
            "mutators": self.case.mutators,
            "tuned": self.tuned,
            "metric": self.metric,
            "unit": UNITS[self.metric],
            "scav": self.figure(self.scav),
            "peer": self.figure(self.peer) if self.peer else None,
            "peer_name": self.peer.name if self.peer else None,
            "ratio": self.ratio,
        }
        for prefix, side in (("scav", self.scav), ("peer", self.peer)):
            if side:
                details = {"spread": side.spread, **side.details}
                fields |= {f"{prefix}_{name}": round(value, 4) for name, value in details.items()}
        return fields


def to_json(rows: Sequence[Row]) -> str:
    return "[\n" + ",\n".join(json.dumps(row.as_json()) for row in rows) + "\n]\n"


def aligned(table: Sequence[Sequence[str]], text_columns: set[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if index in text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in table
    ]


def cells(row: Row, details: Sequence[str]) -> list[str]:
    def figures(side: Side | None) -> list[str]:
        if side is None:
            return ["-", ""]
        return [f"{row.figure(side):.3f}", f"{side.spread:.0%}" if len(side.samples) > 1 else ""]

    def detail(side: Side | None, name: str) -> str:
        return f"{side.details[name]:.1f}" if side and name in side.details else "-"

    case = row.case
    return [
        *(case.workload, case.variant, str(case.size), str(case.mutators)),
        *figures(row.scav),
        *figures(row.peer),
        "-" if row.ratio is None else f"{row.ratio:.2f}",
        row.peer.name if row.peer else "-",
        *(f"{detail(row.scav, name)} / {detail(row.peer, name)}" for name in details),
    ]


def geometric_means(rows: Sequence[Row]) -> list[str]:
    ratios: defaultdict[str, list[float]] = defaultdict(list)
    for row in rows:
        if row.peer and row.ratio:
            ratios[row.peer.name.split("-")[0]].append(row.ratio)
    return [
        f"Against {peer}: geometric mean {statistics.geometric_mean(values):.2f},"
        f" least {min(values):.2f}, rows {len(values)}"
        for peer, values in ratios.items()
    ]


def to_text(rows: Sequence[Row]) -> str:
    """A table for each suite, tuning and metric."""
    groups: defaultdict[tuple[str, bool, str], list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.case.suite, row.tuned, row.metric].append(row)
    lines: list[str] = []
    for (suite, tuned, metric), group in groups.items():
        details = list(dict.fromkeys(name for row in group for name in row.scav.details))
        heading = [
            "workload",
            "variant",
            "size",
            "mutators",
            "Scav",
            "spread",
            "peer",
            "spread",
            "ratio",
            "against",
        ]
        table = [heading + details, *(cells(row, details) for row in group)]
        title = f"{suite}, {'tuned' if tuned else 'untuned'}: {metric} in {UNITS[metric]}"
        lines += ["", title, *aligned(table, {0, 1, 9}), *geometric_means(group)]
    return "\n".join(
        [*lines, "", "A ratio is peer / Scav: above 1, Scav wins. Pairs are Scav / peer."]
    )
