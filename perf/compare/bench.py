"""Running scav-bench and its Boehm build, and reading their JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from compare.process import run

STATUS_TOO_LARGE = 3


@dataclass(frozen=True)
class Case:
    """What one row measures."""

    suite: str
    workload: str
    variant: str
    size: int
    mutators: int = 1
    own_size: bool = False
    """Whether the workload is defined at this size alone."""

    def __str__(self) -> str:
        size = f", size {self.size}" if self.size else ""
        return f"{self.suite} {self.workload} {self.variant}{size}"


@dataclass(frozen=True)
class Result:
    """A line of `scav-bench --json`. Each suite fills the fields that it has."""

    suite: str
    workload: str
    variant: str
    size: int
    checksum: int
    limit: int
    young_size: int
    workers: int
    peak_rss: int
    """Less that of the idle process."""
    live_bytes: int = 0

    always_tenure: bool = False
    objects: int = 0
    reclaimed_bytes: int = 0
    pause_ns: list[int] = field(default_factory=list)
    trace_ns: list[int] = field(default_factory=list)
    """Of each pause, the phase that copies or marks."""
    memcpy_ns: list[int] = field(default_factory=list)

    mutators: int = 1
    wall_ns: list[int] = field(default_factory=list)
    run_pause_ns: list[list[int]] = field(default_factory=list)
    """Every pause of each run of a program."""


def list_cases(scav_bench: Path) -> list[Case]:
    return [Case(**json.loads(line)) for line in run(scav_bench, "--list").lines]


def measure(program: Path, arguments: Sequence[str | int], workers: int | None) -> Result:
    chosen_workers: list[str | int] = ["--workers", workers] if workers else []
    lines = run(program, *arguments, *chosen_workers, "--json").lines
    return Result(**json.loads(lines[-1]))
