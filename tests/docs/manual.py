"""The pages of the manual, and their fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*) *([^=\n]*)=?(.*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A block that opens with ```language action=argument, of which readers see the language."""

    language: str
    action: str
    argument: str
    text: str


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def blocks(page: Path) -> list[Block]:
    return [Block(*parts) for parts in FENCED.findall(read(page))]


def prose(page: Path) -> str:
    return FENCED.sub("", read(page))
