"""Running the subject in a folder of its own, and reading what it leaves, strictly."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

SUBJECT = os.environ["SUBJECT"]
ALL_OUTPUTS = "log=gc.log,trace=trace.json,profile=heap.folded"
NODE_BYTES = 32
PAUSE_TRACK, WORKER_0 = 1, 2
LOG_LINE = re.compile(
    r"\[\d+\.\d{3}s\]\[info\]\[gc\] GC\((?P<number>\d+)\) Pause (?P<kind>Young|Full) "
    r"\((?P<reason>.*)\) (?P<before>\d+)M->(?P<after>\d+)M\(\d+M\) (?P<ms>\d+\.\d{3})ms"
)


@dataclass
class Slice:
    name: str
    start: Decimal
    end: Decimal
    args: dict[str, Any]
    children: list["Slice"] = field(default_factory=list)


class Observed(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_subject(
        self,
        options: str,
        *steps: str | bytes,
        status: int = 0,
        stdout: int | IO[bytes] = subprocess.PIPE,
        stderr: int = subprocess.PIPE,
        prepare: Callable[[], None] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        environment = os.environ | {"SCAV_OPTIONS": options, "HOME": str(self.folder)}
        finished = subprocess.run(
            [SUBJECT, *steps],
            cwd=self.folder,
            env=environment,
            stdout=stdout,
            stderr=stderr,
            preexec_fn=prepare,
            check=False,
        )
        self.assertEqual(finished.returncode, status, finished.stderr)
        return finished

    def names(self, pattern: str = "*") -> list[str]:
        return sorted(path.name for path in self.folder.glob(pattern))

    def text(self, name: str) -> str:
        text = (self.folder / name).read_bytes().decode()
        self.assertEqual(text[-1:], "\n" if text else "")
        return text

    def log(self, name: str = "gc.log") -> list[dict[str, str]]:
        heading, *lines = self.text(name).splitlines()
        self.assertEqual(heading, "[0.000s][info][gc] Using Scav")
        matches = [LOG_LINE.fullmatch(line) for line in lines]
        self.assertNotIn(None, matches, lines)
        return [match.groupdict() for match in matches if match]

    def tracks(self, name: str = "trace.json") -> dict[int, list[Slice]]:
        """Each track's slices as a forest. It fails if two overlap, or a track has no name."""
        events = json.loads(self.text(name), parse_float=Decimal)
        named = [event["tid"] for event in events if event["name"] == "thread_name"]
        tracks: dict[int, list[Slice]] = {track: [] for track in named}
        self.assertEqual(len(tracks), len(named))
        for event in (event for event in events if event["ph"] == "X"):
            start = event["ts"]
            added = Slice(event["name"], start, start + event["dur"], event.get("args", {}))
            level = tracks[event["tid"]]
            while level and added.start < level[-1].end:
                self.assertTrue(level[-1].start <= added.start and added.end <= level[-1].end)
                level = level[-1].children
            level.append(added)
        return tracks

    def traced_reasons(self, name: str = "trace.json") -> list[str]:
        return [pause.args["reason"] for pause in self.tracks(name)[PAUSE_TRACK]]

    def logged_reasons(self, name: str = "gc.log") -> list[str]:
        return [line["reason"] for line in self.log(name)]

    def profile(self, name: str = "heap.folded") -> Counter[tuple[str, ...]]:
        stacks: Counter[tuple[str, ...]] = Counter()
        for line in self.text(name).splitlines():
            frames, count = line.rsplit(" ", 1)
            stacks[tuple(frames.split(";"))] += int(count)
        return stacks


def descendants(slices: list[Slice]) -> list[Slice]:
    return [each for top in slices for each in (top, *descendants(top.children))]
