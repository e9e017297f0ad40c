"""Runs a page's commands in one shell, in a folder that looks like a clone after a build."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from page import Block, Command, Page

COMMAND_SECONDS = 120  # far more than a quick command takes, so that only a hang meets it
COPIED = ("bench", "bindings", "cluster", "docs", "examples", "include", "tests")

# What a command needs if it matches: a program on PATH, or a file of the build.
NEEDS = {
    r"\b(mpirun|mpiexec|mpicc|gp|gnuplot|go|mkoctfile|octave-cli|pkg-config|jq)\s": r"\1",
    r"\bmilu-mpi\b|\bsweep\b.*--ranks": "build/milu-mpi",
    r"\bbuild/(bench_\w+|tests/[\w/]+)": r"build/\1",
    r"\bcmake --install\b": "build/package/milu.pc",
}


def lay_out(folder: Path, page: Page, programs: Path) -> None:
    """Copies, where links would let a command write into the repository."""
    (folder / "build").mkdir(parents=True)
    for path in programs.iterdir():
        if not path.name.startswith(("CMake", "build.", "Makefile")):
            (folder / "build" / path.name).symlink_to(path)
    (folder / "scripts").mkdir()
    (folder / "scripts/run").symlink_to(programs / "milu")
    (folder / "scripts/build").symlink_to(shutil.which("true") or "")  # all is built already
    run = [block for block in page.blocks if "not run" not in block.marks]
    text = "\n".join(command.text for block in run for command in block.commands)
    for name in COPIED:
        if re.search(rf"\b{name}/", text) and (page.root / name).is_dir():
            shutil.copytree(page.root / name, folder / name)


class Shell:
    def __init__(self, scratch: Path) -> None:
        self.folder, self.output = scratch / "milu", scratch / "output"
        (scratch / "home").mkdir()
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("MILU", "OMP_", "DESTDIR"))
        }
        environment.update(
            HOME=str(scratch / "home"),
            PATH=f"{self.folder}/build:{os.environ['PATH']}",
            # With no GPU and no OpenCL, a page prints the same everywhere, and compiles no kernel.
            CUDA_VISIBLE_DEVICES="",
            OCL_ICD_VENDORS=str(scratch / "home"),
        )
        self.process = subprocess.Popen(
            ["bash"],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self.run(f"source {shlex.quote(str(Path(__file__).parents[1] / 'support/local_mpi.sh'))}")

    def run(self, command: str) -> tuple[int | None, str]:
        """The exit code, or None if the command hung or ended the shell, and the output."""
        assert self.process.stdin and self.process.stdout
        redirections = f"</dev/null >{shlex.quote(str(self.output))} 2>&1"
        self.process.stdin.write(f"eval {shlex.quote(command)} {redirections}; echo $?\n".encode())
        ready, _, _ = select.select([self.process.stdout], [], [], COMMAND_SECONDS)
        code = self.process.stdout.readline() if ready else b""
        return int(code) if code else None, self.output.read_text("utf-8", "replace")

    def close(self) -> None:
        """Also ends whatever the page has left running."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def lacking(block: Block, folder: Path) -> str | None:
    needs = block.marks.get("needs", "").split()
    for command in block.commands:
        code = re.sub(r"\s#.*", "", command.text)
        for pattern, need in NEEDS.items():
            needs += [match.expand(need) for match in re.finditer(pattern, code)]
    for need in needs:
        if not ((folder / need).exists() if "/" in need else shutil.which(need)):
            return need
    return None


def difference(shown: list[str], output: str) -> str:
    """Empty if the output is what the page shows. Space at the end of either does not count."""
    shown = [line.rstrip() for line in "\n".join(shown).rstrip().splitlines()]
    lines = [line.rstrip() for line in output.rstrip().splitlines()]
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in shown
    )
    if re.fullmatch(pattern, "".join(line + "\n" for line in lines)):
        return ""
    changes = list(difflib.unified_diff(shown, lines, lineterm=""))[2:]
    return "\n".join(f"    {line[:200]}" for line in changes[:60])


def run_block(page: Page, block: Block, shell: Shell) -> bool:
    """Says whether the page can go on, which it cannot after a command that failed."""
    wanted, codes = int(block.marks.get("exits", 0)), {0}
    for command in block.commands:
        code, output = timed(page, command, shell)
        if code is None or code not in (0, wanted):
            end = "hung, or ended the shell" if code is None else f"exits {code}"
            page.fail(command.line, f"'{command.text}' {end}\n{output[-2000:].rstrip()}")
            return False
        codes.add(code)
        if block.kind == "console" and "output varies" not in block.marks:
            if changes := difference(command.output, output):
                page.fail(command.line, f"'{command.text}' prints + and not -\n{changes}")
    if wanted not in codes:
        page.fail(block.line, f"no command exits {wanted}")
    return True


def timed(page: Page, command: Command, shell: Shell) -> tuple[int | None, str]:
    started = time.monotonic()
    result = shell.run(command.text)
    seconds = time.monotonic() - started
    page.log.append(f"{seconds:6.2f} s  {page.place(command.line)}: {command.text.splitlines()[0]}")
    return result


def run_page(page: Page, programs: Path) -> None:
    blocks = [block for block in page.blocks if "not run" not in block.marks]
    if not any(block.commands for block in blocks):
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "milu")
        lay_out(folder, page, programs)
        with contextlib.closing(Shell(Path(scratch))) as shell:
            for block in blocks:
                if need := lacking(block, folder):
                    page.skipped = f"from {page.place(block.line)} on, for want of {need}"
                    return
                if "file" in block.marks:
                    text, name = "\n".join(block.lines), block.marks["file"]
                    shell.run(f"printf '%s\\n' {shlex.quote(text)} >{shlex.quote(name)}")
                if not run_block(page, block, shell):
                    return
