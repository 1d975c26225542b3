"""The tests and scripts that docs/promises.md names exist."""

import fnmatch
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/promises.md").read_text(encoding="utf-8")


def found_in(files: str, pattern: str) -> set[str]:
    texts = (file.read_text(encoding="utf-8") for file in ROOT.glob(files))
    return {".".join(match) for text in texts for match in re.findall(pattern, text)}


class Promises(unittest.TestCase):
    def test_the_named_tests_exist(self) -> None:
        tests = found_in("tests/*/*_test.cpp", r"(?m)^TEST\w*\((\w+),\s+(\w+)\)")
        tests |= found_in("tests/*/CMakeLists.txt", r"add_test\(NAME (\w+)\.(\S+)")
        names = re.findall(r"`([A-Z]\w+\.(?:\w+|\*))`", PAGE)
        self.assertTrue(names)
        self.assertEqual([name for name in names if not fnmatch.filter(tests, name)], [])

    def test_the_named_scripts_exist(self) -> None:
        names = re.findall(r"`(scripts/[\w-]+)", PAGE)
        self.assertTrue(names)
        self.assertEqual([name for name in names if not (ROOT / name).is_file()], [])


if __name__ == "__main__":
    unittest.main()
