"""The faults of faults.toml, and how one is applied to a source file."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path


class StaleFault(Exception):
    """The source no longer has the one place that a fault changes."""


@dataclass(frozen=True)
class Fault:
    name: str
    what: str
    file: str
    old: str
    new: str

    def faulty_text(self, root: Path) -> str:
        """The fault's file under `root`, with the fault in it. Line breaks need not match."""
        path = root / self.file
        if not path.is_file():
            raise StaleFault(f"there is no {self.file}")
        pattern = r"\s+".join(map(re.escape, self.old.split()))
        text, count = re.subn(pattern, lambda _: self.new, path.read_text())
        if count != 1:
            raise StaleFault(f"{self.file} has `{self.old}` {count} times, not once")
        return text


def load_faults() -> dict[str, Fault]:
    with Path(__file__).with_name("faults.toml").open("rb") as file:
        return {name: Fault(name, **fields) for name, fields in tomllib.load(file).items()}
