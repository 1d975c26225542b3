"""The command line of scav-bench, and its workloads under a collector that gives no rest."""

import json

from compare import bench

from tests.support import SCAV_BENCH, TestWithFolder, scav_bench


class Commands(TestWithFolder):
    def test_help_names_every_workload_and_variant(self) -> None:
        text = self.succeed("--help").decode()
        for case in bench.list_cases(SCAV_BENCH):
            self.assertIn(case.workload, text)
            self.assertIn(case.variant, text)

    def test_mistakes_are_named(self) -> None:
        for arguments, message in (
            ("tre", "'tre' is neither a workload nor a file"),
            ("tree", "'young tree'"),
            ("young tre", "young has no workload 'tre'"),
            ("full empty", "full has no workload 'empty'"),
            ("full tree --variant stale", "no variant 'stale'"),
            ("lru --variant 3x", "no variant '3x'"),
            ("lru file", "takes only options"),
            ("young --size many", "--size needs a whole number"),
            ("young --size -1", "--size needs a whole number"),
            ("young --size 1.5m", "--size needs a whole number"),
            ("young --size 2^99", "--size must be from"),
            ("young --size 99999999999999999999g", "--size must be from"),
            ("young --repeats 0", "--repeats must be from"),
            ("young cards-sparse --size 2^26", "too large for cards-sparse"),
            ("young --mutators 2", "--mutators does not apply"),
            ("index --size 100", "--size does not apply to index"),
            ("--bogus", "--bogus"),
        ):
            with self.subTest(arguments):
                finished = scav_bench(*arguments.split())
                self.assertEqual((finished.returncode, finished.stdout), (2, b""))
                self.assertIn(message, finished.stderr.decode())

    def test_spellings(self) -> None:
        for size in ("1024", "1k", "1 KiB", "2^10", "1_024"):
            row = json.loads(self.succeed("Binary_Trees", "--size", size, "--json"))
            self.assertEqual((row["workload"], row["size"]), ("binary-trees", 1024))

    def test_heap_failures_are_named(self) -> None:
        for options, message in (("limt=1g", b"limt"), ("limit=8m", b"out of memory")):
            finished = scav_bench("lru", options=options)
            self.assertEqual(finished.returncode, 1)
            self.assertIn(message, finished.stderr)

    def test_a_disturbed_pause_is_refused(self) -> None:
        for options, message in (
            ("collect_every=100", b"inside the building"),
            ("full_only=true", b"not one collection of the intended kind"),
            ("ignore_explicit=true", b"ignored a request"),
        ):
            finished = scav_bench("young", "tree", "--size=1k", "--repeats=1", options=options)
            self.assertEqual(finished.returncode, 1)
            self.assertIn(message, finished.stderr)

    def test_collections_do_not_change_any_checksum(self) -> None:
        """A reference that a workload forgot to root faults, or changes the result."""
        restless = "collect_every=37,protect_evacuated=true"
        for case in bench.list_cases(SCAV_BENCH):
            if case.suite == "programs" and case.variant == "default" and not case.own_size:
                arguments = [case.workload, "--size=256", "--mutators=3", "--json"]
            elif case.variant == "half-dead":
                arguments = ["full", case.workload, "--variant=half-dead", "--size=1k"]
                arguments += ["--untuned", "--json"]
            else:
                continue
            with self.subTest(case.workload):
                calm = json.loads(self.succeed(*arguments))
                disturbed = json.loads(self.succeed(*arguments, options=restless))
                self.assertEqual(calm["checksum"], disturbed["checksum"])
