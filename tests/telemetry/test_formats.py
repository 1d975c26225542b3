"""What the log, the trace and the profile say."""

import json
import random
import re
import signal
import unittest
from collections import Counter

from observed import ALL_OUTPUTS, NODE_BYTES, PAUSE_TRACK, WORKER_0, Observed, Slice, descendants

EVERY_OBJECT = "profile=heap.folded,profile_interval=1"


def tasks_of(tracks: dict[int, list[Slice]]) -> list[Slice]:
    return [each for track in tracks if track >= WORKER_0 for each in descendants(tracks[track])]


class LogAndTrace(Observed):
    def test_they_agree_with_the_events(self) -> None:
        steps = ["events", "keep=200000", "young", "garbage=200000", "full=Asked for", "drop"]
        printed = self.run_subject(f"{ALL_OUTPUTS},workers=3,wake_all", *steps, "full").stdout
        events = [json.loads(line) for line in printed.splitlines()]
        log, tracks = self.log(), self.tracks()
        self.assertEqual(self.logged_reasons()[-2:], ["Asked for", "Explicit"])
        self.assertEqual({line["kind"] for line in log}, {"Young", "Full"})
        for event, line, pause in zip(events, log, tracks[PAUSE_TRACK], strict=True):
            self.assertEqual(int(line["number"]), event["number"])
            self.assertEqual(int(line["before"]), event["before"] >> 20)
            self.assertEqual(int(line["after"]), event["after"] >> 20)
            self.assertEqual(int(line["ms"].replace(".", "")), (event["pause_ns"] + 500) // 1000)
            self.assertEqual(pause.name, "Pause " + line["kind"])
            self.assertEqual(pause.args["used_before"], event["before"])
            self.assertEqual((pause.end - pause.start) * 1000, event["pause_ns"])
            phases = pause.children
            self.assertEqual(sum(p.end - p.start for p in phases), pause.end - pause.start)
            self.assertEqual("compact" in [p.name for p in phases], line["kind"] == "Full")
        for figure, argument in ("tasks", "parts"), ("steals", "steals"):
            self.assertEqual(
                sum(task.args.get(argument, 0) for task in tasks_of(tracks)),
                sum(event[figure] for event in events),
            )
        names = {task.name for task in tasks_of(tracks)}
        self.assertLessEqual({"universe: kept", "copy", "mark", "break table", "slide"}, names)

    def test_a_helper_has_a_name_and_a_track_with_what_it_stole(self) -> None:
        threads = self.run_subject("trace=trace.json,workers=2,wake_all", "steal", "threads").stdout
        self.assertIn(b"scav-worker-1\n", threads)
        stolen = [each for each in self.tracks()[WORKER_0 + 1] if each.args.get("steals")]
        self.assertEqual({each.name for each in stolen}, {"steal"})
        for each in stolen:
            self.assertTrue(0 < each.args["tracing_us"] <= each.end - each.start)

    def test_the_collections_of_one_pause_share_its_slice(self) -> None:
        self.run_subject(f"{ALL_OUTPUTS},limit=4m", "keep=1000000")
        self.assertEqual(self.logged_reasons()[-1], "Last Resort")
        self.assertEqual(self.traced_reasons(), self.logged_reasons())
        tracks = self.tracks()
        self.assertLess(tracks[WORKER_0][-1].start, tracks[PAUSE_TRACK][-1].start)
        self.assertEqual(tracks[WORKER_0][-1].end, tracks[PAUSE_TRACK][-1].end)

    def test_more_sources_than_slices_lose_no_work(self) -> None:
        steps = ["callbacks=3000", "keep=10", "events", "full"]
        event = json.loads(self.run_subject("trace=trace.json,workers=1", *steps).stdout)
        tasks = tasks_of(self.tracks())
        self.assertEqual(sum(task.args.get("parts", 0) for task in tasks), event["tasks"])
        self.assertIn("slide", [task.name for task in tasks])


class Profile(Observed):
    def fates(self, function: str) -> dict[str, int]:
        found: Counter[str] = Counter()
        for (*_, caller, innermost, type_name, fate), count in self.profile().items():
            if (caller, innermost, type_name) == ("main", function, "node"):
                found[fate] += count
        return dict(found)

    def test_each_byte_has_its_native_site_and_its_fate(self) -> None:
        steps = ["keep=100", "garbage=20", "young", "drop", "keep=3", "garbage=4", "full", "keep=7"]
        self.run_subject(EVERY_OBJECT, *steps, "destroy")
        self.assertEqual(self.fates("make_garbage"), {"[died young]": 24 * NODE_BYTES})
        self.assertEqual(
            self.fates("keep_list"),
            {"[died later]": 100 * NODE_BYTES, "[live]": 3 * NODE_BYTES, "[new]": 7 * NODE_BYTES},
        )

    def test_samples_stand_for_all_that_was_allocated(self) -> None:
        # Of about 4,000 and 8,000 samples, so 15% is over nine standard deviations.
        steps = ["garbage=500000", "sampling=1024", "keep=125000", "sampling", "keep=500000"]
        self.run_subject("profile=heap.folded,profile_interval=4k", *steps, "full")
        for function, fate, count in (
            ("make_garbage", "[died young]", 500000),
            ("keep_list", "[live]", 625000),
        ):
            self.assertAlmostEqual(self.fates(function)[fate] / count / NODE_BYTES, 1, delta=0.15)

    def test_a_namer_replaces_the_native_stack(self) -> None:
        self.run_subject(EVERY_OBJECT, "site=one", "keep=1", "site=two", "depth=2", "keep=2")
        self.assertEqual(
            self.profile(),
            {
                ("outermost", "one", "node", "[new]"): NODE_BYTES,
                ("outermost", "two", "two", "node", "[new]"): 2 * NODE_BYTES,
            },
        )

    def test_a_deep_stack_keeps_its_innermost_frames(self) -> None:
        self.run_subject(EVERY_OBJECT, "site=" + "x" * 600, "depth=100000", "keep=1")
        [stack] = self.profile()
        self.assertEqual(stack, ("[deeper]", *["x" * 500] * 8, "node", "[new]"))

    def test_many_sites_stay_apart(self) -> None:
        steps = [step for i in range(1000) for step in (f"site={i}", f"keep={1 + i % 3}")]
        self.run_subject(EVERY_OBJECT, *steps, "destroy")
        counts = {int(stack[1]): count for stack, count in self.profile().items()}
        self.assertEqual(counts, {i: (1 + i % 3) * NODE_BYTES for i in range(1000)})

    def test_a_flush_writes_it_and_the_next_replaces_it(self) -> None:
        steps = ["keep=5", "flush", "full", "flush", "keep=1", "kill"]
        self.run_subject(EVERY_OBJECT, *steps, status=-signal.SIGKILL)
        self.assertEqual(self.fates("keep_list"), {"[live]": 5 * NODE_BYTES})


def as_text(name: bytes) -> str:
    """With U+FFFD for each byte that is not UTF-8."""
    return re.sub("[\udc80-\udcff]", "\ufffd", name.decode(errors="surrogateescape"))


def on_one_line(name: bytes, reserved: str = "") -> str:
    return re.sub(f"[\x01-\x1f\x7f-\x9f\u2028\u2029{reserved}]", "?", as_text(name))


class Names(Observed):
    def test_any_bytes_stay_text_in_every_format(self) -> None:
        pieces = [bytes([byte]) for byte in range(1, 256)]
        pieces += [each.encode() for each in '"\\;\n%é€😀\x85\u2028\U0010ffff'] * 12
        pieces += [b"\xc0\x80", b"\xe0\x9f\xbf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"%n"] * 6
        chance = random.Random(1)
        names = [b"".join(chance.choices(pieces, k=chance.randint(1, 10))) for _ in range(150)]
        steps = [step + name for name in names for step in (b"type=", b"site=", b"young=")]
        for index in range(len(names), 0, -1):
            steps.insert(3 * index - 1, b"garbage=1")
        self.run_subject(
            f"{ALL_OUTPUTS},profile_interval=1,workers=1", b"callback=" + b'"\\\xff\n', *steps
        )
        self.assertEqual(self.traced_reasons(), [as_text(name) for name in names])
        self.assertEqual(self.logged_reasons(), [on_one_line(name) for name in names])
        frames = {on_one_line(name, ";") for name in names}
        self.assertEqual(
            set(self.profile()), {("outermost", frame, frame, "[died young]") for frame in frames}
        )
        self.assertIn('universe: "\\\ufffd\n', [task.name for task in tasks_of(self.tracks())])


if __name__ == "__main__":
    unittest.main()
