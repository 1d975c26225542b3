"""What the user asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compare.hotspot import HotSpot

DEFAULT_PEERS = ("hotspot", "boehm")
PEERS = (*DEFAULT_PEERS, "self", "none")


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
    peers: Sequence[str] = DEFAULT_PEERS

    @property
    def scav_bench(self) -> Path:
        return self.programs / "scav-bench"

    @property
    def boehm_bench(self) -> Path:
        return self.programs / "boehm-bench"
