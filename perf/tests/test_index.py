"""The word index, against an independent count."""

import os
import pty
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from compare.process import ROOT

from tests.support import SCAV_BENCH, TestWithFolder, scav_bench

ROOT_KINDS = (
    "universe, JNI handles, threads, synchronizer, system dictionary, class loader data, "
    "management, JVMTI, code cache, string table, profiler, AOT image"
)


def expected_listing(files: Iterable[Path]) -> bytes:
    counts: Counter[bytes] = Counter()
    holders: Counter[bytes] = Counter()
    for file in files:
        words = re.findall(rb"[\w\x80-\xff]+", file.read_bytes())
        counts.update(words)
        holders.update(set(words))
    ordered = sorted(counts, key=lambda word: (-counts[word], word))
    return b"".join(b"%d\t%d\t%s\n" % (counts[word], holders[word], word) for word in ordered)


class Index(TestWithFolder):
    def write(self, name: str, text: bytes) -> Path:
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text)
        return file

    def write_random_texts(self, count: int, length: int) -> list[Path]:
        generator = random.Random(1)
        alphabet = b"abAB_1\xc3\xa9  \n,\0"
        return [
            self.write(f"{i % 3}/{i}", bytes(generator.choices(alphabet, k=length)))
            for i in range(count)
        ]

    def test_real_text(self) -> None:
        headers = ROOT / "include"
        listing = self.succeed(headers, "--words")
        self.assertEqual(listing, expected_listing(headers.rglob("*.h*")))

    def test_many_threads_in_a_heap_that_collects_often(self) -> None:
        files = self.write_random_texts(12, 20_000)
        options = "collect_every=499,wake_all=true,workers=3"
        listing = self.succeed(self.folder, "--words", "--mutators=5", options=options)
        self.assertEqual(listing, expected_listing(files))

    def test_a_collection_at_every_allocation(self) -> None:
        files = self.write_random_texts(2, 1800)  # Enough words for a table to grow.
        options = "collect_every=1,protect_evacuated=true"
        listing = self.succeed(self.folder, "--words", options=options)
        self.assertEqual(listing, expected_listing(files))

    def test_words_at_the_edges_of_reads(self) -> None:
        read = 1 << 16
        files = [
            self.write("empty", b""),
            self.write("ends with a read", b" " * (read - 3) + b"end"),
            self.write("straddles", b" " * (read - 3) + b"straddle end"),
            self.write("%s\n", b"x" * (5 * read + 1) + b"."),
        ]
        self.assertEqual(self.succeed("index", self.folder, "--words"), expected_listing(files))

    def test_links_are_followed_only_when_named(self) -> None:
        file = self.write("inner/file", b"one two two")
        (self.folder / "loop").symlink_to(self.folder)
        (self.folder / "link").symlink_to(file)
        os.mkfifo(self.folder / "pipe")
        for path in (self.folder, self.folder / "link", self.folder / "loop"):
            self.assertEqual(self.succeed(path, "--words"), expected_listing([file]))

    def test_unreadable_files_are_named_and_the_rest_indexed(self) -> None:
        file = self.write("file", b"kept")
        dangling = self.folder / "dangling"
        dangling.symlink_to("nowhere")
        missing = self.folder / "missing"
        finished = scav_bench("index", missing, dangling, file, "--words", "--repeats=2")
        self.assertEqual((finished.returncode, finished.stdout), (1, expected_listing([file])))
        for path in (missing, dangling):
            self.assertEqual(finished.stderr.count(b"cannot read %s: No such" % bytes(path)), 1)

    def test_nothing_to_index(self) -> None:
        finished = scav_bench(self.folder)
        self.assertEqual(finished.returncode, 1)
        self.assertIn(b"found no file", finished.stderr)

    def test_report_has_every_root_kind_and_worker(self) -> None:
        file = self.write("file", b"b a b " * 100)
        report = self.succeed(file, "--workers=3", options="collect_every=50").decode()
        self.assertIn("300, of which 2 distinct", report)
        self.assertIn("b (200), a (100)", report)
        self.assertRegex(report, r"Pauses +[1-9]")
        for name in (*ROOT_KINDS.split(", "), "worker 0", "worker 1", "worker 2"):
            self.assertRegex(report, rf"\n  {name} +\d+ +\d+ +\d")

    def test_progress_shows_on_a_terminal(self) -> None:
        file = self.write("file", b"word")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command: list[str | Path] = [SCAV_BENCH, file, "--mutators=1"]
        report = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True).stdout
        os.write(terminal, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(screen, 1000)
        self.assertIn(b"Indexing: 0 of 1 files", shown)
        self.assertNotIn(b"Indexing", report)
