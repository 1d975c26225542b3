"""Where the outputs go, and what becomes of them at exits, forks and failures."""

import json
import os
import re
import resource
import signal
import unittest

from observed import ALL_OUTPUTS, LOG_LINE, NODE_BYTES, Observed

EVERY_OBJECT = f"{ALL_OUTPUTS},profile_interval=1"
FIRST_FILES = ["gc.log", "heap.folded", "trace.json"]


class Endings(Observed):
    def assert_complete(self, reasons: list[str]) -> None:
        self.assertEqual(self.logged_reasons(), reasons)
        self.assertEqual(self.traced_reasons(), reasons)
        self.assertEqual(self.profile().total(), 3 * NODE_BYTES)

    def test_outputs_that_are_off_leave_nothing(self) -> None:
        finished = self.run_subject(f"{ALL_OUTPUTS},log=,trace=OFF,profile=none", "full", "close")
        self.assertEqual((self.names(), finished.stdout, finished.stderr), ([], b"", b""))

    def test_with_no_pause(self) -> None:
        self.run_subject(EVERY_OBJECT, "keep=3")
        self.assert_complete([])

    def test_destroying_the_heap(self) -> None:
        self.run_subject(EVERY_OBJECT, "keep=3", "full", "destroy", "kill", status=-signal.SIGKILL)
        self.assert_complete(["Explicit"])

    def test_exit_comes_after_the_programs_own_handlers(self) -> None:
        self.run_subject(EVERY_OBJECT, "atexit", "keep=3", "young")
        self.assert_complete(["Explicit", "at exit"])

    def test_nothing_is_written_after_closing(self) -> None:
        self.run_subject(EVERY_OBJECT, "keep=3", "young", "close", "keep=1", "full", "close")
        self.assert_complete(["Explicit"])

    def test_a_killed_process_leaves_its_log_and_trace_whole(self) -> None:
        self.run_subject(ALL_OUTPUTS, "often=3", "kill", status=-signal.SIGKILL)
        self.assertEqual(self.logged_reasons(), ["Explicit"] * 3)
        self.assertEqual(self.traced_reasons(), ["Explicit"] * 3)

    def test_exit_while_other_threads_collect(self) -> None:
        for trace in ["trace.json", "stdout"] * 2:
            options = f"{ALL_OUTPUTS},profile_interval=1k,workers=2,wake_all,trace={trace}"
            printed = self.run_subject(options, "runaways").stdout
            if printed:
                (self.folder / "trace.json").write_bytes(printed)
            numbers = [int(line["number"]) for line in self.log()]
            self.assertEqual(numbers, list(range(len(numbers))))
            # The statistics, which the subject waits for, count a pause before it is written.
            self.assertGreaterEqual(min(len(numbers), len(self.traced_reasons())), 19)
            self.assertGreater(self.profile().total(), 0)


class Sharing(Observed):
    def later_reasons(self) -> list[list[str]]:
        """Of the files beside the first ones, whose logs and traces must agree."""
        logs, traces = self.names("gc.*-*.log"), self.names("trace.*-*.json")
        reasons = [self.logged_reasons(name) for name in logs]
        self.assertEqual([self.traced_reasons(name) for name in traces], reasons)
        self.assertEqual(len(self.names("heap.*-*.folded")), len(logs))
        return sorted(reasons)

    def assert_first_files_hold(self, reasons: list[str]) -> None:
        self.assertEqual((self.logged_reasons(), self.traced_reasons()), (reasons, reasons))

    def test_each_heap_has_its_own_files(self) -> None:
        self.run_subject(ALL_OUTPUTS, "full=1", "destroy", "heap", "full=2", "heap", "full=3")
        self.assert_first_files_hold(["1"])
        self.assertEqual(self.later_reasons(), [["2"], ["3"]])

    def test_so_has_each_forked_child_that_collects(self) -> None:
        self.run_subject(ALL_OUTPUTS, "full=1", "fork=a", "fork", "fork=b", "full=2")
        self.assert_first_files_hold(["1", "2"])
        self.assertEqual(self.later_reasons(), [["a"], ["b"]])

    def test_and_each_subprocess(self) -> None:
        self.run_subject(ALL_OUTPUTS, "full=1", "spawn=full=a", "full=2")
        self.assert_first_files_hold(["1", "2"])
        self.assertEqual(self.later_reasons(), [["a"]])

    def test_a_child_shares_a_stream_only_for_the_log(self) -> None:
        finished = self.run_subject("log=stderr,trace=stdout", "fork=a", "full=1")
        self.assertEqual(re.findall(rb"Full \((.)\)", finished.stderr), [b"a", b"1"])
        pauses = [event for event in json.loads(finished.stdout) if event["name"] == "Pause Full"]
        self.assertEqual([pause["args"]["reason"] for pause in pauses], ["1"])

    def test_a_new_run_replaces_the_files(self) -> None:
        self.run_subject(ALL_OUTPUTS, "often=5")
        self.run_subject(ALL_OUTPUTS, "full=again")
        self.assertEqual(self.names(), FIRST_FILES)
        self.assert_first_files_hold(["again"])


class Targets(Observed):
    def test_paths_as_people_type_them(self) -> None:
        self.run_subject("""LOG = My GC é.LOG , trace="a, b=c.json",profile='~/%p 100%% %d'""")
        profile, log, trace = self.names()
        self.assertEqual((log, trace), ("My GC é.LOG", "a, b=c.json"))
        self.assertRegex(profile, r"^\d+ 100% %d$")

    def test_a_redirected_stream_keeps_what_else_is_in_it(self) -> None:
        for name in "stdout", "STDOUT", "-", "/dev/stdout":
            with (self.folder / "all").open("wb", buffering=0) as file:
                file.write(b"earlier\n")
                self.run_subject(f"log={name}", "say=1", "young", "destroy", "say=2", stdout=file)
            self.assertRegex(self.text("all"), f"^earlier\n.*Scav\n1\n{LOG_LINE.pattern}\n2\n$")
        self.assertEqual(self.names(), ["all"])

    def test_a_stream_gets_one_profile(self) -> None:
        printed = self.run_subject("profile=-,profile_interval=1", "site=s", "keep=1", "flush")
        self.assertEqual(printed.stdout.decode(), f"outermost;s;node;[new] {NODE_BYTES}\n")

    def test_a_file_does_not_take_the_place_of_a_closed_stream(self) -> None:
        self.run_subject("log=gc.log", "say=stray", "young", prepare=lambda: os.close(1))
        self.assertEqual(self.logged_reasons(), ["Explicit"])


class Failures(Observed):
    def test_each_is_reported_once_and_the_rest_goes_on(self) -> None:
        for option in "log", "trace", "profile":
            for path, cause in (
                ("absent/file", "No such file or directory"),
                (".", "Is a directory"),
                ("/dev/full", "No space left on device"),
            ):
                options = f"{EVERY_OBJECT},{option}={path}"
                finished = self.run_subject(options, "keep=3", "often=2", "close", "destroy")
                message = f'cannot write "{path}": {cause}\n'
                self.assertEqual(finished.stdout.decode(), message)
                self.assertEqual(finished.stderr.decode(), f"scav: {option}: {message}")
                other = self.traced_reasons() if option == "log" else self.logged_reasons()
                self.assertEqual(len(other), 2)

    def test_a_long_path_leaves_room_for_the_cause(self) -> None:
        message = self.run_subject("log=" + "é" * 500).stderr.decode()
        self.assertRegex(message, r'^scav: log: .*"\.\.\.é+": File name too long\n$')

    def test_a_closed_pipe_does_not_end_the_process(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        finished = self.run_subject("log=stdout,trace=trace.json", "often=2", stdout=writer)
        self.assertEqual(finished.stderr, b'scav: log: cannot write "stdout": Broken pipe\n')
        self.run_subject("log=stderr,trace=trace.json", "often=3", stderr=writer)
        self.assertEqual(len(self.traced_reasons()), 3)

    def test_files_that_cannot_grow_stay_whole(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        finished = self.run_subject("log=gc.log,trace=trace.json", "often=100", prepare=limit_files)
        self.assertEqual(finished.stderr.count(b": File too large\n"), 2)
        self.assertIn(len(self.log()), range(50, 100))
        self.assertIn(len(self.traced_reasons()), range(1, 10))


if __name__ == "__main__":
    unittest.main()
