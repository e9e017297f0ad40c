"""`python -m milu`, in a copy of the package whose program is a script that reports its state."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import milu

PROGRAM = """#!/bin/sh
echo "$#|$1|$2|${LC_CTYPE-unset}"
grep SigIgn /proc/self/status
exit 42
"""


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.program = self.folder / "milu/milu"
        self.program.parent.mkdir()
        for file in Path(milu.__file__).parent.glob("*.*"):
            (self.program.parent / file.name).symlink_to(file)

    def run_milu(self, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        kept = {name: text for name, text in os.environ.items() if name[:3] not in ("LC_", "LAN")}
        return subprocess.run(
            [sys.executable, "-m", "milu", *arguments],
            cwd=self.folder,
            env=kept | variables,
            capture_output=True,
            text=True,
        )

    def test_the_program_finds_no_trace_of_python(self) -> None:
        self.program.write_text(PROGRAM)
        self.program.chmod(0o755)
        for variables, locale in [({}, "unset"), ({"LC_CTYPE": "C"}, "C")]:
            done = self.run_milu("a b", "--help", **variables)
            state, ignored = done.stdout.splitlines()
            self.assertEqual((done.returncode, state), (42, f"2|a b|--help|{locale}"))
            for number in (signal.SIGPIPE, signal.SIGXFSZ):
                self.assertFalse(int(ignored.split()[1], 16) >> (number - 1) & 1)

    def test_no_program(self) -> None:
        done = self.run_milu()
        self.assertEqual(done.returncode, 127)
        self.assertIn("reinstall milu-pi", done.stderr)
