"""Follows each page as a reader would, in a folder that holds only hello.c, with Scav installed.

```c file=NAME   appends the block to that file
```c from=PATH   is an excerpt of that file of the project, which other tests compile
```sh run        runs, and prints the lines marked #>, in order; ... stands for anything
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import PAGES, ROOT, Block, blocks, read

# Every block of code on these pages must be checked.
GUIDES = ("README.md", "docs/installing.md", "docs/embedding.md", "docs/languages.md")
STRICTLY = """
cc() { command cc -Wall -Wextra -Werror "$@"; }
c++() { command c++ -Wall -Wextra -Werror "$@"; }
"""


def unindented(text: str) -> str:
    return re.sub(r"(?m)^ +", "", text)


class Examples(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DESTDIR", "LD_LIBRARY_PATH", "SCAV_OPTIONS")
        }

    def shell(self, commands: str, folder: Path) -> str:
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", STRICTLY + commands],
            cwd=folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode, 0, commands + result.stdout)
        return result.stdout

    def follow(self, block: Block, folder: Path) -> None:
        if block.action == "file":
            with (folder / block.argument).open("a", encoding="utf-8") as file:
                file.write(block.text)
        elif block.action == "from":
            self.assertIn(unindented(block.text), unindented(read(ROOT / block.argument)))
        elif block.action == "run":
            lines = re.findall(r"(?m)^#> (.*)", block.text)
            self.assertTrue(lines, f"no output is expected of {block.text}")
            patterns = (re.escape(line).replace(re.escape("..."), ".*") for line in lines)
            expected = "(?m)^" + r"$(?s:.*)^".join(patterns) + "$"
            self.assertRegex(self.shell(block.text, folder), expected)
        else:
            self.assertEqual(block.action, "")

    def test_each_page_works_as_written(self) -> None:
        prefix = self.work / "prefix"
        self.shell(
            'cmake --install "$SCAV_BUILD" --component scav --prefix "$PWD/prefix"', self.work
        )
        self.environment |= {
            "CMAKE_GENERATOR": "Ninja",
            "CMAKE_PREFIX_PATH": str(prefix),
            "PKG_CONFIG_PATH": str(next(prefix.rglob("scav.pc")).parent),
        }
        for page in PAGES:
            with self.subTest(page.name):
                folder = self.work / page.stem
                folder.mkdir()
                shutil.copy(ROOT / "examples" / "hello.c", folder)
                for block in blocks(page):
                    self.follow(block, folder)

    def test_no_code_of_a_guide_is_left_out(self) -> None:
        for guide in GUIDES:
            found = blocks(ROOT / guide)
            commands = "".join(block.text for block in found if block.action == "run")
            self.assertTrue(commands, guide)
            for block in found:
                if block.language in ("c", "cpp", "cmake"):
                    self.assertIn(block.action, ("file", "from"), f"{guide}: {block.text}")
                if block.action == "file" and block.language != "cmake":
                    self.assertIn(block.argument, commands)

    def test_hello_fits_one_screen(self) -> None:
        self.assertLessEqual(len(read(ROOT / "examples" / "hello.c").splitlines()), 40)
