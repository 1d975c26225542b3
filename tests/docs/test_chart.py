"""scripts/chart, on rows that scripts/compare itself writes."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from manual import ROOT

sys.path.insert(0, str(ROOT / "perf"))
from compare.bench import Case  # noqa: E402
from compare.rows import Row, Side, to_json  # noqa: E402


def row(
    workload: str,
    scav_ms: float,
    peer_ms: float,
    *,
    suite: str = "young",
    variant: str = "default",
    size: int = 2**21,
    tuned: bool = True,
    peer: str = "hotspot-g1",
) -> Row:
    case = Case(suite=suite, workload=workload, variant=variant, size=size, mutators=1)
    return Row(case, tuned, "pause", Side("scav", [scav_ms * 1e6]), Side(peer, [peer_ms * 1e6]))


class Chart(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.work / "chart.svg"

    def chart(self, results: str) -> subprocess.CompletedProcess[str]:
        (self.work / "rows.json").write_text(results)
        command = [sys.executable, str(ROOT / "scripts" / "chart"), "--output", str(self.output)]
        return subprocess.run([*command, self.work / "rows.json"], capture_output=True, text=True)

    def draw(self, *rows: Row) -> None:
        self.assertEqual(self.chart(to_json(rows)).stderr, "")

    def styled(self, style: str) -> list[ElementTree.Element]:
        return ElementTree.parse(self.output).findall(f".//*[@class='{style}']")

    def words(self, style: str) -> list[str | None]:
        return [element.text for element in self.styled(style)]

    def test_bars_share_one_scale_and_a_loss_is_shown(self) -> None:
        self.draw(
            row("a", 10, 80), row("b", 20, 10), row("c", 40, 160, suite="full", variant="fresh")
        )
        # The first of each style is the legend's.
        bars = self.styled("scav")[1:] + self.styled("peer")[1:]
        for bar, ms in zip(bars, (10, 20, 40, 80, 10, 160), strict=True):
            scale = float(bars[-1].attrib["width"]) / 160
            self.assertAlmostEqual(float(bar.attrib["width"]), ms * scale, delta=0.01)
        self.assertEqual(self.words("ratio"), ["8.0×", "0.5×", "4.0×"])
        self.assertEqual(self.words("note label"), ["geometric mean 2.0×", "geometric mean 4.0×"])

    def test_only_comparable_rows_are_drawn(self) -> None:
        self.draw(
            row("tree", 1, 2),
            row("tree", 1, 9, peer="memcpy"),
            row("tree", 1, 9, size=2**14),
            row("tree", 1, 9, tuned=False),
            row("tree", 1, 9, suite="full", variant="compact"),
            row("strings", 1, 9),
        )
        self.assertEqual(self.words("ratio"), ["2.0×"])

    def test_names_stay_text(self) -> None:
        self.draw(row('<a b="&">\x01', 1, 2))
        self.assertEqual(self.words("label"), ['<a b="&">\ufffd'])

    def test_bad_input_is_named_and_leaves_the_chart_alone(self) -> None:
        self.output.write_text("the old chart")
        for results, message in (
            ("young, tuned: pause in ms", "is not from scripts/compare --json"),
            ('[{"name": 1}]', "is not from scripts/compare --json"),
            ("3", "is not from scripts/compare --json"),
            ("[]", "no tuned young or full pauses"),
            (to_json([row("tree", 0, 2)]), "tree has a time that is not positive"),
            (to_json([row("tree", 1, 2)] * 2), "tree is given twice"),
        ):
            result = self.chart(results)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"^chart: .*{message}")
        self.assertEqual(self.output.read_text(), "the old chart")
