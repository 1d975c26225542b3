"""Running the two VMs. CMakeLists.txt sets the environment that says where they are."""

import os
import subprocess
import tempfile
from pathlib import Path

SCAV_JVM = Path(os.environ["SCAV_JVM"])
JDK_PROGRAMS = Path(os.environ["JDK_PROGRAMS"])
CLASSES = Path(os.environ["CLASSES"])
SANITIZED = os.environ["SANITIZED"] == "1"

Finished = subprocess.CompletedProcess[str]


def run(*command: str | Path, options: str = "") -> Finished:
    """Runs in an empty folder, with `options` as SCAV_OPTIONS."""
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"SCAV_OPTIONS": options},
            input="first\nsecond",
            capture_output=True,
            encoding="utf-8",
            check=False,
            timeout=200,
        )
