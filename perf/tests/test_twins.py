"""Each workload gives one checksum in C on Scav, in C on Boehm's collector, and in Java."""

import json
import subprocess
import sys
import unittest

from compare import bench
from compare.hotspot import UNTUNED, HotSpot, find_jdk
from compare.java_log import read_rows
from compare.process import ROOT

from tests.support import BOEHM_BENCH, BUILD, SCAV_BENCH, TestWithFolder

SIZE = 3000  # Not a power of two, so that trees are ragged and shares uneven.


class Twins(TestWithFolder):
    hotspot: HotSpot

    @classmethod
    def setUpClass(cls) -> None:
        jdk = find_jdk()
        if jdk is None:
            raise unittest.SkipTest("no JDK")
        cls.hotspot = HotSpot(jdk, BUILD / "perf/test-classes", [])
        cls.hotspot.compile_twins()

    def test_pause_graphs(self) -> None:
        # large-old differs from small-old only by a gibibyte.
        cases = [case for case in bench.list_cases(SCAV_BENCH) if case.suite in ("young", "full")]
        cases = [case for case in cases if case.variant not in ("large-old", "fresh", "compact")]
        rows = [word for c in cases for word in (c.suite, c.workload, c.variant, str(SIZE))]
        java = read_rows(self.hotspot.run(UNTUNED, "-Xmn4m", "Pauses", "untuned", 1, *rows).lines)
        for case, [round_] in zip(cases, java, strict=True):
            with self.subTest(str(case)):
                arguments = [case.suite, case.workload, "--variant", case.variant, "--untuned"]
                ours = bench.measure(SCAV_BENCH, [*arguments, "--size", SIZE], None)
                self.assertEqual(
                    round_.figures, {"checksum": ours.checksum, "objects": ours.objects}
                )

    def test_programs(self) -> None:
        cases = bench.list_cases(SCAV_BENCH)
        for case in (c for c in cases if c.suite == "programs" and c.variant == "default"):
            paths = [str(ROOT / "include"), str(ROOT / "docs")] if case.own_size else []
            for mutators in (1, 3):
                with self.subTest(case.workload, mutators=mutators):
                    java = self.hotspot.run(
                        UNTUNED, "Programs", case.workload, SIZE, mutators, 1, *paths
                    )
                    [[round_]] = read_rows(java.lines)
                    arguments = [case.workload, *(paths or [f"--size={SIZE}"])]
                    arguments.append(f"--mutators={mutators}")
                    for program in filter(lambda path: path.exists(), (SCAV_BENCH, BOEHM_BENCH)):
                        checksum = bench.measure(program, arguments, None).checksum
                        self.assertEqual(checksum, round_.figures["checksum"], program.name)

    def test_wide_types_are_as_generated(self) -> None:
        generated = subprocess.check_output([sys.executable, ROOT / "perf/java/wide_types.py"])
        self.assertEqual(generated, (ROOT / "perf/java/Wide.java").read_bytes())

    def test_twins_run_on_the_example_jvm(self) -> None:
        file = self.folder / "rows.json"
        options = "--jvm --only map,wide,gcbench,lru,queue --variant default,half-dead --size 4k"
        options += " --mutators 2 --repeats 1 --quick --collector serial"
        command = [str(ROOT / "scripts/compare"), *options.split()]
        subprocess.check_output([*command, f"--build={BUILD}", f"--json={file}"])
        found = [(row["suite"], row["peer_name"]) for row in json.loads(file.read_text())]
        suites = [suite for suite, _ in found]
        self.assertEqual(suites, ["young"] * 2 + ["full"] * 2 + ["programs"] * 3)
        self.assertEqual(found[-1], ("programs", "hotspot-xint"))

    def test_compare_writes_a_row_for_each_peer(self) -> None:
        file = self.folder / "rows.json"
        options = "--only bytes,lru --variant default,half-dead,2x --size 4k --mutators 2 --quick"
        options += " --repeats 1 --collector serial --tuning tuned"
        command = [str(ROOT / "scripts/compare"), *options.split()]
        command += [f"--build={BUILD}", f"--json={file}"]
        self.assertIn(b"geometric mean", subprocess.check_output(command))
        rows = json.loads(file.read_text())
        found = [(row["suite"], row["metric"], row["peer_name"].split("-")[0]) for row in rows]
        program_peers = ("hotspot", "boehm") if BOEHM_BENCH.exists() else ("hotspot",)
        metrics = ("wall", "total_pause", "p99_pause", "rss")
        expected = [(s, "pause", peer) for s in ("young", "full") for peer in ("hotspot", "memcpy")]
        expected += [("programs", metric, peer) for metric in metrics for peer in program_peers]
        self.assertEqual(found, expected)
        for row in rows:
            self.assertEqual((row["size"], row["tuned"]), (4096, True))
            if row["scav"]:
                self.assertAlmostEqual(row["ratio"], row["peer"] / row["scav"])
