"""Reading a Java twin's output: its own marker lines, interleaved with those of -Xlog."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

KIB = 1 << 10
MIB = 1 << 20

PAUSE = re.compile(r"GC\(\d+\) Pause (\w+).* (\d+)M->(\d+)M\(\d+M\) (\d+[.,]\d+)ms")
GENERATION = re.compile(r"(PSYoungGen|DefNew|ParOldGen|Tenured): (\d+)K(?:\(\d+K\))?->(\d+)K")
OLD_REGIONS = re.compile(r"Old regions: (\d+)->(\d+)")
COLLECTOR_SAFEPOINT = re.compile(r'Safepoint "(?:G1|Parallel|Serial|GenCollect).* Total: (\d+) ns')
FIGURE = re.compile(r"(objects|checksum|wall_ns) (-?\d+)")


@dataclass(frozen=True)
class Pause:
    kind: str
    """Young, Full, Remark or Cleanup."""
    ns: int
    used_before: int
    used_after: int
    precision: int
    """Of the two sizes, in bytes."""
    old_grew: bool
    """Known only under -Xlog:gc+heap."""
    copy_failed: bool


@dataclass
class Round:
    """One repeat of a row. It begins at the line "step empty" or "step run"."""

    pauses: defaultdict[str, list[Pause]] = field(default_factory=lambda: defaultdict(list))
    """By the step in which they fell."""
    safepoint_ns: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    figures: dict[str, int] = field(default_factory=dict)


def read_pause(line: str, details: list[str]) -> Pause | None:
    found = PAUSE.search(line)
    if not found:
        return None
    before, after, precision = int(found[2]) * MIB, int(found[3]) * MIB, MIB
    old_grew = False
    if generations := [g for detail in details if (g := GENERATION.search(detail))]:
        before, after = (sum(int(g[group]) for g in generations) * KIB for group in (2, 3))
        precision = KIB
        old_grew = int(generations[-1][3]) > int(generations[-1][2])
    elif regions := OLD_REGIONS.search("\n".join(details)):
        old_grew = int(regions[2]) > int(regions[1])
    ns = round(float(found[4].replace(",", ".")) * 1e6)
    return Pause(found[1], ns, before, after, precision, old_grew, "Evacuation Failure" in line)


def read_rows(lines: Iterable[str]) -> list[list[Round]]:
    """The rounds of each row."""
    rows: list[list[Round]] = []
    current = Round()  # What comes before a row's first round is dropped.
    step = ""
    details: list[str] = []
    for line in lines:
        if line.startswith("row "):
            rows.append([])
            current = Round()
        elif line.startswith("step "):
            step = line.removeprefix("step ")
            if step in ("empty", "run"):
                current = Round()
                rows[-1].append(current)
        elif figure := FIGURE.fullmatch(line):
            current.figures[figure[1]] = int(figure[2])
        elif safepoint := COLLECTOR_SAFEPOINT.search(line):
            current.safepoint_ns[step].append(int(safepoint[1]))
        elif pause := read_pause(line, details):
            current.pauses[step].append(pause)
            details = []
        else:
            details.append(line)
    return rows
