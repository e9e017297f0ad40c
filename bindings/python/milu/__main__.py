"""The `milu` command: runs the program that the wheel bundles."""

from __future__ import annotations

import sys
from pathlib import Path

from ._system import PROGRAM, run_instead


def main() -> int:
    program = Path(__file__).with_name(PROGRAM)
    try:
        return run_instead([str(program), *sys.argv[1:]])
    except OSError as error:
        print(f"milu: cannot run {program}: {error.strerror}; reinstall milu-pi", file=sys.stderr)
        return 127


if __name__ == "__main__":
    sys.exit(main())
