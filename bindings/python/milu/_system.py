"""What differs between Linux and Windows."""

from __future__ import annotations

import mmap
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

if sys.platform == "win32":
    LIBRARY, PROGRAM = "libmilu.dll", "milu.exe"

    def map_memory(size: int) -> mmap.mmap:
        return mmap.mmap(-1, size)

    def before_fork(action: Callable[[], object]) -> None:
        """Windows has no fork."""

    def run_instead(command: list[str]) -> int:
        """Windows has no exec, so this waits. The console sends Ctrl-C to the program as well."""
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: None)
        return subprocess.call(command)

else:
    LIBRARY, PROGRAM = "libmilu.so.0", "milu"

    def map_memory(size: int) -> mmap.mmap:
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)

    def before_fork(action: Callable[[], object]) -> None:
        os.register_at_fork(before=action)

    def _callers_environment() -> dict[bytes, bytes]:
        """In the C locale Python sets LC_CTYPE, which `milu accelerate` would pass on."""
        environment = dict(os.environb)
        try:
            at_start = Path("/proc/self/environ").read_bytes().split(b"\0")
        except OSError:
            return environment
        environment.pop(b"LC_CTYPE", None)
        for name, _, value in (entry.partition(b"=") for entry in at_start):
            if name == b"LC_CTYPE":
                environment[name] = value
        return environment

    def run_instead(command: list[str]) -> int:
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and exec keeps that
            signal.signal(number, signal.SIG_DFL)
        os.execve(command[0], command, _callers_environment())
