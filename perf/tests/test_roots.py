"""The workload that fills every root kind."""

import re

from tests.support import TestWithFolder

SIZE = 1001
PLAIN_MEMORY = {"universe", "threads", "AOT image"}


def slots_by_kind(pause: str) -> dict[str, int]:
    table = pause[pause.index("\nRoots") : pause.index("  old-to-young")]
    return {name: int(slots) for name, slots in re.findall(r"  (\S.*?) +\d+ +(\d+) ", table)}


class Roots(TestWithFolder):
    def test_every_task_works_until_its_objects_are_old(self) -> None:
        pauses = self.succeed("roots", f"--size={SIZE}").decode().split("\n== ")[1:]
        young, full, old = map(slots_by_kind, pauses)
        self.assertEqual(len(young), 12)
        for kind, slots in young.items():
            with self.subTest(kind):
                self.assertGreaterEqual(min(slots, full[kind]), SIZE)
                self.assertEqual(old[kind] > 0, kind in PLAIN_MEMORY)

    def test_nothing_is_lost_when_collections_fall_inside_the_filling(self) -> None:
        self.succeed("roots", "--size=101", options="collect_every=3,verify")
