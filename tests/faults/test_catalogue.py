"""Every planted fault still applies to the source, and one that does not is noticed."""

import unittest
from dataclasses import replace

from catalogue import StaleFault, load_faults
from plant import ROOT


class Catalogue(unittest.TestCase):
    def test_every_fault_changes_its_file(self) -> None:
        faults = load_faults()
        self.assertGreaterEqual(len(faults), 12)
        for fault in faults.values():
            with self.subTest(fault.name):
                fault.check(ROOT)
                self.assertTrue(fault.faulty_text(ROOT) != (ROOT / fault.file).read_text())

    def test_a_fault_needs_exactly_one_place_and_must_compile(self) -> None:
        fault = next(iter(load_faults().values()))
        for stale in (
            replace(fault, old="no such text"),
            replace(fault, old=";"),
            replace(fault, new="no_such_function();"),
            replace(fault, file="no/such/file.c"),
        ):
            with self.assertRaises(StaleFault):
                stale.check(ROOT)


if __name__ == "__main__":
    unittest.main()
