"""Checks of the links between pages, and of the pages that source files name."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from page import Page

SOURCE_FOLDERS = "bench bindings cluster cmake examples include scripts src tests tools".split()


@functools.cache
def anchors(path: Path) -> set[str]:
    """The anchors that GitHub gives to a page's headings, and those that the page sets itself."""
    found: set[str] = set()
    for _, line in Page(path, path.parent).prose:
        found.update(re.findall(r'<a (?:id|name)="([^"]+)"', line))
        if heading := re.match(r"#+ +(.*)", line):
            text = re.sub(r"\]\([^)]*\)", "", heading[1].strip().lower())
            first = anchor = re.sub(r"[^\w -]", "", text).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{first}-{repeats}"
            found.add(anchor)
    return found


def relative_links(page: Page) -> Iterator[tuple[int, Path, str]]:
    """Each link's line, file and anchor."""
    for number, line in page.prose:
        for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", line)):
            if not re.match(r"\w+:", link):
                name, _, anchor = unquote(link).partition("#")
                yield number, (page.path.parent / name).resolve() if name else page.path, anchor


def fault_of(path: Path, anchor: str) -> str:
    if not path.exists():
        return f"{path.name} does not exist in {path.parent.name}/"
    if anchor and path.suffix == ".md" and anchor not in anchors(path):
        return f"{path.name} has no heading #{anchor}"
    return ""


def check_page(page: Page) -> None:
    for number, path, anchor in relative_links(page):
        if fault := fault_of(path, anchor):
            page.fail(number, fault)


def unlisted_pages(root: Path, pages: list[Page]) -> Iterator[str]:
    index = root / "docs/README.md"
    if not index.exists():
        yield "docs/README.md, the index, does not exist"
        return
    listed = {index, *(path for _, path, _ in relative_links(Page(index, root)))}
    for page in pages:
        if index.parent in page.path.parents and page.path not in listed:
            yield f"docs/README.md does not list {page.path.relative_to(root)}"


def broken_mentions(root: Path) -> Iterator[str]:
    sources = [path for folder in SOURCE_FOLDERS for path in (root / folder).rglob("*")]
    for source in sorted([*sources, *root.glob("*.toml"), *root.glob("CMakeLists.txt")]):
        if source.is_file() and source != root / "tests/tooling/manual.sh":  # its pages are made up
            text = source.read_text(encoding="utf-8", errors="replace")
            for name, anchor in re.findall(r"(docs/[\w./-]+\.md)(?:#([\w-]+))?", text):
                if fault := fault_of(root / name, anchor):
                    yield f"{source.relative_to(root)}: {fault}"
