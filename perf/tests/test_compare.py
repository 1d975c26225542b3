"""How scripts/compare reads HotSpot's log, judges a pause, and sums up."""

import contextlib
import io
import unittest
from dataclasses import replace

from compare import cli, rows
from compare.bench import Case, Result
from compare.java_log import KIB, MIB, read_rows
from compare.pauses import fault_in
from compare.process import CompareError
from compare.programs import Run
from compare.rows import Row, Side

YOUNG_PAUSE = "[0.2s][info][gc] GC(1) Pause Young (Allocation Failure) 129M->25M(320M) 34.187ms"
LOG = f"""\
row 0
[0.0s][info][gc] GC(0) Pause Full (System.gc()) 9M->1M(320M) 9.000ms
step empty
[0.0s][info][gc,heap] GC(0) PSYoungGen: 5242K(196608K)->0K(196608K) Eden: 5242K(131072K)->0K(9K)
[0.0s][info][gc,heap] GC(0) ParOldGen: 1166K(131072K)->1246K(131072K)
[0.0s][info][gc     ] GC(0) Pause Full (System.gc()) 6M->1M(320M) 1,974ms
step build
step pause
[0.2s][info][gc,heap] GC(1) PSYoungGen: 131072K(196608K)->24608K(196608K) Eden: 9K(9K)->0K(9K)
[0.2s][info][gc,heap] GC(1) ParOldGen: 1246K(131072K)->1246K(131072K)
{YOUNG_PAUSE}
[0.2s][info][safepoint] Safepoint "G1CollectForAllocation", At safepoint: 5 ns, Total: 77 ns
[0.2s][info][safepoint] Safepoint "Deoptimize", At safepoint: 5 ns, Total: 6 ns
step verify
checksum -5
"""
TREE = Case("young", "tree", "default", 1 << 20)
SCAV = Result("young", "tree", "default", 1 << 20, -5, 0, 0, 2, 0, 32 * MIB, objects=1 << 20)


class Log(unittest.TestCase):
    def test_pauses_belong_to_their_steps(self) -> None:
        [[round_]] = read_rows(LOG.splitlines())
        self.assertEqual([pause.ns for pause in round_.pauses["empty"]], [1_974_000])
        [pause] = round_.pauses["pause"]
        self.assertEqual((pause.kind, pause.ns), ("Young", 34_187_000))
        self.assertEqual(pause.used_after, (24608 + 1246) * KIB)
        self.assertEqual(round_.safepoint_ns["pause"], [77])
        self.assertEqual(round_.figures, {"checksum": -5})

    def test_only_the_intended_pause_is_accepted(self) -> None:
        for old, new, fault in (
            ("", "", "None"),
            ("step build", f"step build\n{YOUNG_PAUSE}", "inside the building"),
            (YOUNG_PAUSE, f"{YOUNG_PAUSE}\n{YOUNG_PAUSE}", "timed pauses were"),
            ("Pause Young", "Pause Full", "timed pauses were"),
            ("1246K(131072K)->1246K", "1246K(131072K)->9246K", "did not fit"),
            ("(Allocation Failure)", "(Evacuation Failure: Allocation)", "did not fit"),
            ("->24608K", "->608K", "kept"),
            ("->24608K", "->64608K", "kept"),
        ):
            with self.subTest(new):
                [[round_]] = read_rows(LOG.replace(old, new).splitlines())
                self.assertIn(fault, str(fault_in(round_, TREE, SCAV)))


class Summary(unittest.TestCase):
    def test_ratios_are_of_medians_and_means_are_geometric(self) -> None:
        ours = Side("scav", [1e6, 2e6, 90e6])
        first = Row(TREE, True, "pause", ours, Side("hotspot-g1", [4e6]))
        second = replace(first, peer=Side("hotspot-serial", [16e6]))
        text = rows.to_text([first, second, replace(first, peer=Side("memcpy", [1e6]))])
        self.assertIn("Against hotspot: geometric mean 4.00, least 2.00, rows 2", text)
        self.assertIn("Against memcpy: geometric mean 0.50", text)
        self.assertEqual([first.as_json()[key] for key in ("scav", "peer", "ratio")], [2, 4, 2])

    def test_a_row_without_a_peer(self) -> None:
        fields = Row(TREE, True, "pause", Side("scav", [1]), None).as_json()
        self.assertEqual([fields[key] for key in ("peer", "peer_name", "ratio")], [None] * 3)

    def test_percentiles_are_by_nearest_rank(self) -> None:
        run = Run(0, range(200, 0, -1))
        self.assertEqual([run.percentile(percent) for percent in (50, 99, 100)], [100, 198, 200])

    def test_twins_must_agree(self) -> None:
        with self.assertRaisesRegex(CompareError, "checksum is 1, but boehm's is 2"):
            rows.require_twins(TREE, "boehm", 1, 2)


class CommandLine(unittest.TestCase):
    def test_spellings(self) -> None:
        options = cli.parse(["Young", "--size", "2^14, 16K", "--only", "Cards_Dense,map"])
        self.assertEqual(options.suites, ["young"])
        self.assertEqual(options.size, [16384, 16384])
        self.assertEqual(options.only, ["cards-dense", "map"])

    def test_mistakes_are_named_before_any_work(self) -> None:
        for arguments, message in (
            (["yong"], "no suite 'yong'"),
            (["--collector", "zgc"], "no collector 'zgc'"),
            (["--json", "/nowhere/rows.json"], "cannot write a file at /nowhere/rows.json"),
        ):
            with contextlib.redirect_stderr(io.StringIO()) as errors:
                self.assertEqual(cli.main(arguments), 1)
            self.assertIn(message, errors.getvalue())
        with self.assertRaisesRegex(CompareError, "no workload 'tre' here; choose from tree"):
            cli.select([TREE], cli.parse(["--only", "tre"]))
