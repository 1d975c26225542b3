"""The faults of faults.toml, and how one is applied to a source file."""

import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path


class StaleFault(Exception):
    """A fault no longer fits the source."""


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

    def check(self, root: Path) -> None:
        """Raises StaleFault unless the fault applies, and the result is still C."""
        compiler = ["cc", "-std=c11", "-D_GNU_SOURCE", "-Werror=implicit", "-fsyntax-only"]
        done = subprocess.run(
            [*compiler, "-I", root, "-I", root / "include", "-x", "c", "-"],
            input=self.faulty_text(root),
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise StaleFault(f"{self.file} does not compile with it:\n{done.stderr}")


def load_faults() -> dict[str, Fault]:
    with Path(__file__).with_name("faults.toml").open("rb") as file:
        return {name: Fault(name, **fields) for name, fields in tomllib.load(file).items()}
