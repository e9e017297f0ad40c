#!/usr/bin/env python3
"""Usage: tests/manual/check.py [-v] PROGRAMS [PAGE.md]...

Runs the manual's commands as pasted, and checks its links and the names in it. PROGRAMS is a build
folder, or any folder that holds milu. With no PAGE, every page is checked, and the index too.
-v prints each command with its time.

Each block fenced as `sh` or `console` is run, in page order, by one shell in a fresh folder, and
each command must exit 0. In `console`, commands start with "$ ", and the other lines are compared
with their stdout and stderr. There "…" stands for any lines, or within a line for any text.
A `pycon` block is run by Python's doctest. Comments on the lines before a fence change that:

    <!-- not run: REASON -->    only check the commands, options, files and targets that it names
    <!-- output varies -->      do not compare the output
    <!-- exits 3 -->            a command of the block exits 3, and the others 3 or 0
    <!-- needs gnuplot -->      skip from here on without that program; see also shell.NEEDS
    <!-- file: pi.c -->         save the block, of any kind, under that name

The fresh folder looks like a clone after a build: build/ has the programs, milu is on PATH,
scripts/run is milu, and examples/, bindings/, cluster/ and the like are copies. ~ is empty.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import links
import names
import shell
from page import Page

TESTS = Path(__file__).resolve().parents[1]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage=__doc__.removeprefix("Usage: "))
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--root", type=Path, default=TESTS.parent, help="another repository")
    parser.add_argument("programs", type=Path)
    parser.add_argument("pages", type=Path, nargs="*")
    arguments = parser.parse_intermixed_args()
    for path in [arguments.programs / "milu", *arguments.pages]:
        if not path.is_file():
            parser.exit(2, f"{path} is not a file; see --help\n")
    return arguments


def skip(reason: str) -> bool:
    """Reports a skip by the suite's own rules, and says whether they allow it."""
    script = 'source "$1"; (skip "$2"); (($? == SKIPPED))'
    sys.stdout.flush()
    return subprocess.call(["bash", "-c", script, "manual", TESTS / "support/skip.sh", reason]) == 0


def main() -> int:
    arguments = parse_arguments()
    root, programs = arguments.root.resolve(), arguments.programs.resolve()
    patterns = ("README*.md", "CONTRIBUTING.md", "docs/**/*.md")
    paths = arguments.pages or sorted(path for pattern in patterns for path in root.glob(pattern))
    pages = [Page(path.resolve(), root) for path in paths]
    known = names.Names(root, programs)

    def check(page: Page) -> None:
        links.check_page(page)
        known.check_page(page)
        shell.run_page(page, programs)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(check, pages))

    faults = 0
    for page in pages:
        for line in (page.log if arguments.verbose else []) + page.faults:
            print(line)
        faults += len(page.faults)
        faults += page.skipped is not None and not skip(page.skipped)
    if not arguments.pages:
        for fault in [*links.unlisted_pages(root, pages), *links.broken_mentions(root)]:
            print(fault)
            faults += 1
    commands = sum(len(page.log) for page in pages)
    print(f"{len(pages)} pages, {commands} commands run, {faults} faults")
    return 1 if faults or not pages else 0


if __name__ == "__main__":
    sys.exit(main())
