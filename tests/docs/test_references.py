"""What the manual points at exists."""

import re
import unittest
from pathlib import Path

from manual import PAGES, ROOT, prose, read

SCAV_NAME = re.compile(r"\b(?:scav|SCAV)_\w*[A-Za-z0-9]\b")
SOURCES = ("CMakeLists.txt", "include/scav/*", "core/**/*.[ch]", "tests/**/*.txt", "scripts/*")


def links(page: Path) -> list[str]:
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class References(unittest.TestCase):
    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for link in links(page):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_links_to_every_page(self) -> None:
        pages = {f"docs/{page.name}" for page in PAGES if page.parent.name == "docs"}
        self.assertEqual(pages - set(links(ROOT / "README.md")), set())

    def test_names_are_in_the_source(self) -> None:
        files = [file for pattern in SOURCES for file in ROOT.glob(pattern)]
        known = {name for file in files if file.is_file() for name in SCAV_NAME.findall(read(file))}
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(set(SCAV_NAME.findall(read(page))) - known, set())

    def test_the_api_page_has_every_header_and_macro(self) -> None:
        page = read(ROOT / "docs" / "api.md")
        for header in (ROOT / "include" / "scav").iterdir():
            self.assertIn(f"scav/{header.name}", page)
            if header.name not in ("base.h", "macros.h"):  # Their macros serve the other headers.
                for macro in re.findall(r"#define (SCAV_\w*[A-Z])\(", read(header)):
                    self.assertIn(f"`{macro}`", page)
