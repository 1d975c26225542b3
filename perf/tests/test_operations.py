"""Every operation runs, and scripts/compare sets it beside its equivalents."""

import json
import os
import subprocess
import unittest
from unittest import mock

from compare import bench, operations
from compare.hotspot import find_jdk
from compare.process import ROOT, run

from tests.support import BOEHM_BENCH, BUILD, TestWithFolder

PROGRAM = operations.scav_program(BUILD / "bin", "shared")


class Operations(TestWithFolder):
    def test_each_one_runs_on_two_threads(self) -> None:
        self.enterContext(mock.patch.dict(os.environ, SCAV_OPTIONS="pretouch=false"))
        lines = run(PROGRAM, "--json", "--repeats", 1, "--mutators", 2, "--size", 100).lines
        cases = bench.list_cases(PROGRAM)
        listed = [(case.workload, 0 if case.own_size else 100) for case in cases]
        self.assertEqual([(row["workload"], row["size"]) for row in map(json.loads, lines)], listed)

    def test_an_unknown_name_is_refused_before_anything_runs(self) -> None:
        finished = subprocess.run([PROGRAM, "alloc", "alloca"], capture_output=True, check=False)
        self.assertEqual((finished.returncode, finished.stdout), (2, b""))
        self.assertIn(b"no operation 'alloca'", finished.stderr)

    @unittest.skipUnless(find_jdk(), "no JDK")
    def test_compare_writes_a_row_for_each_linkage_and_peer(self) -> None:
        file = self.folder / "rows.json"
        options = "operations --only alloc,poll,intern-hit --size 100 --mutators 1 --repeats 1"
        command = [str(ROOT / "scripts/compare"), *options.split(), "--collector=serial"]
        subprocess.check_output([*command, f"--build={BUILD}", f"--json={file}"])
        found = [
            (row["workload"], row["size"], row["variant"], (row["peer_name"] or "").split("-")[0])
            for row in json.loads(file.read_text())
        ]
        both = ("hotspot", "boehm") if BOEHM_BENCH.exists() else ("hotspot",)
        expected = [
            (name, size, linkage, peer)
            for name, size, peers in (
                ("alloc", 0, both),
                ("poll", 0, ("",)),
                ("intern-hit", 100, ("hotspot",)),
            )
            for linkage in operations.LINKAGES
            for peer in peers
        ]
        self.assertEqual(found, expected)
