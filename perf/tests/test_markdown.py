"""scripts/compare --markdown, from the rows that --json writes."""

import contextlib
import io
from dataclasses import replace

from compare import cli, markdown, rows
from compare.bench import Case
from compare.rows import Row, Side

from tests.support import TestWithFolder


def row(case: Case, scav_ms: float, peer: str, peer_ms: float, metric: str = "pause") -> Row:
    return Row(case, True, metric, Side("scav", [scav_ms * 1e6]), Side(peer, [peer_ms * 1e6]))


TREE = Case("young", "tree", "default", 1 << 21)


class Tables(TestWithFolder):
    def render(self, *files: list[Row]) -> str:
        paths = [self.folder / f"{number}.json" for number in range(len(files))]
        for path, found in zip(paths, files, strict=True):
            path.write_text(rows.to_json(found))
        return markdown.to_markdown(markdown.read_entries(paths))

    def test_pauses_by_size_with_misses_means_and_growth(self) -> None:
        large, graph = replace(TREE, size=1 << 24), replace(TREE, workload="graph")
        text = self.render(
            [
                row(TREE, 1, "hotspot-g1", 9),
                replace(row(large, 16, "", 0), peer=None),
                row(graph, 10, "hotspot-serial", 10),
                row(replace(graph, size=1 << 24), 80, "hotspot-serial", 400),
            ]
        )
        self.assertIn("| `tree` | 1.00 / 9.00 (9.0) | 16.0 | **2.00** |", text)
        self.assertIn("| `graph` | 10.0 / 10.0 (**1.00**) | 80.0 / 400 (5.0) | 1.00 |", text)
        self.assertIn("| Geometric mean | 3.0 | 5.0 |", text)

    def test_a_later_file_replaces_a_row(self) -> None:
        text = self.render([row(TREE, 7, "hotspot-g1", 7)], [row(TREE, 1, "hotspot-serial", 4)])
        self.assertIn("1.00 / 4.00 (4.0)", text)
        self.assertNotIn("7.00", text)

    def test_each_peer_has_its_own_aim(self) -> None:
        lru = Case("programs", "lru", "2x", 64, mutators=16)
        text = self.render(
            [
                row(TREE, 10, "scav-one-worker", 11),
                row(replace(TREE, workload="graph"), 10, "scav-one-worker", 12),
                row(TREE, 10, "hotspot-g1", 50),
                row(replace(TREE, workload="custom"), 20, "hotspot-g1", 30),
                row(lru, 10, "hotspot-g1", 13, "wall"),
                row(lru, 10, "boehm", 6, "wall"),
                row(lru, 10, "hotspot-g1", 14, "total_pause"),
                row(lru, 10, "scav-mutator-per-core", 7, "total_pause"),
            ]
        )
        for ratio in ("1.10", "**1.20**", "1.50", "**0.50**", "**0.70**"):
            self.assertIn(f"({ratio})", text)
        self.assertIn("| 10.0 / 13.0 (1.30) / 6.00 (0.60) | 10.0 / 14.0 (**1.40**) |", text)

    def test_other_files_are_refused(self) -> None:
        path = self.folder / "other.json"
        for text in ("", "[{}]", "[1]"):
            path.write_text(text)
            with contextlib.redirect_stderr(io.StringIO()) as errors:
                self.assertEqual(cli.main(["--markdown", str(path)]), 1)
            self.assertIn("was not written by --json", errors.getvalue())
