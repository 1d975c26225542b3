"""Running other programs."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# These would change one side behind the comparison's back.
JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")


class CompareError(Exception):
    """The comparison cannot go on. The message is for the user."""


class CommandError(CompareError):
    def __init__(self, command: Sequence[str], status: int, output: str) -> None:
        self.status = status
        self.output = output.strip()
        super().__init__(f"status {status} from {shlex.join(command)}\n{self.output}")


@dataclass(frozen=True)
class Finished:
    lines: list[str]
    peak_rss: int
    """Never less than this script's own, which a child inherits."""


def run(*arguments: str | int | Path) -> Finished:
    command = [str(argument) for argument in arguments]
    environment = {name: value for name, value in os.environ.items() if name not in JAVA_VARIABLES}
    # A file, because a pipe would wake this process in the middle of the child's pauses.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            child = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
        except OSError as error:
            raise CompareError(f"cannot run {command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        lines = output.read().splitlines()
    if child.returncode != 0:
        raise CommandError(command, child.returncode, "\n".join(lines[-8:]))
    return Finished(lines, usage.ru_maxrss * 1024)


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
