"""Running the programs under test."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from compare.process import ROOT

BUILD = Path(os.environ.get("SCAV_BUILD", ROOT / "build"))
SCAV_BENCH = BUILD / "bin/scav-bench"
BOEHM_BENCH = BUILD / "bin/boehm-bench"


def scav_bench(*arguments: str | Path, options: str = "") -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "SCAV_OPTIONS": options}
    return subprocess.run(
        [SCAV_BENCH, *arguments], capture_output=True, env=environment, check=False
    )


class TestWithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def succeed(self, *arguments: str | Path, options: str = "") -> bytes:
        finished = scav_bench(*arguments, options=options)
        self.assertEqual((finished.returncode, finished.stderr), (0, b""))
        return finished.stdout
