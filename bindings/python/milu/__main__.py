"""The `milu` command: becomes the program that the wheel bundles."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path


def _callers_environment() -> dict[bytes, bytes]:
    """In the C locale Python sets LC_CTYPE, which `milu accelerate` would pass to its command."""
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


def main() -> int:
    program = Path(__file__).with_name("milu")
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and exec would keep that
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(program, [str(program), *sys.argv[1:]], _callers_environment())
    except OSError as error:
        print(f"milu: cannot run {program}: {error.strerror}; reinstall milu-pi", file=sys.stderr)
        return 127


if __name__ == "__main__":
    sys.exit(main())
