"""What the user asked for."""

from dataclasses import dataclass
from pathlib import Path

from compare.hotspot import HotSpot


@dataclass(frozen=True)
class Plan:
    programs: Path
    """The folder that holds scav-bench."""
    hotspot: HotSpot
    quick: bool
    tunings: tuple[bool, ...]
    sizes: tuple[int, ...]
    """Empty for the suite's own."""
    mutators: tuple[int, ...]
    """Likewise."""
    repeats: int | None
    workers: int | None
    jvm: bool = False
    """Whether Scav's side is the Java twin on examples/jvm."""

    @property
    def scav_bench(self) -> Path:
        return self.programs / "scav-bench"

    @property
    def boehm_bench(self) -> Path:
        return self.programs / "boehm-bench"
