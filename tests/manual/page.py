"""A Markdown page, taken apart into its prose, its fenced blocks and their commands."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

MARK = re.compile(r"(not run|file): (\S.*)|(output varies)()|(exits) (\d+)|(needs) (\S.*)")
DOCTEST = (
    "PYTHONPATH=bindings/python LD_LIBRARY_PATH=build:$LD_LIBRARY_PATH"
    " python3 -m doctest /dev/stdin"
)


@dataclass
class Command:
    line: int
    text: str
    output: list[str] = field(default_factory=list)


@dataclass
class Block:
    line: int  # of its opening fence
    kind: str
    marks: dict[str, str]
    lines: list[str] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)


def is_whole(command: str) -> bool:
    """Whether a shell would run this, and not ask for another line."""
    if command.endswith("\\"):
        return False
    if re.fullmatch(r"[^'\"`(){}<;]*[^'\"`(){}<;|&]", command) and not re.match(
        r"(for|if|while|until|case)\b", command
    ):
        return True  # most commands are this plain, and so need no shell to parse them
    return not subprocess.run(["bash", "-nc", command], capture_output=True).stderr


class Page:
    def __init__(self, path: Path, root: Path) -> None:
        self.path, self.root = path, root
        self.text = path.read_text(encoding="utf-8")
        self.prose: list[tuple[int, str]] = []  # the lines outside blocks, with their numbers
        self.blocks: list[Block] = []
        self.faults: list[str] = []
        self.log: list[str] = []  # a line for each command that was run
        self.skipped: str | None = None
        self._read_blocks()

    def place(self, line: int) -> str:
        name = self.path.relative_to(self.root) if self.root in self.path.parents else self.path
        return f"{name}:{line}"

    def fail(self, line: int, message: str) -> None:
        self.faults.append(f"{self.place(line)}: {message}")

    def _read_blocks(self) -> None:
        block, indent = None, ""
        for number, line in enumerate(self.text.splitlines(), 1):
            if block and line.strip() == "```":
                block = None
            elif block:
                block.lines.append(line.removeprefix(indent))
            elif fence := re.fullmatch(r"( *)```(\w*)", line.rstrip()):
                indent, block = fence[1], Block(number, fence[2], self._take_marks(number))
                self.blocks.append(block)
            else:
                self.prose.append((number, line))
        if block:
            self.fail(block.line, "this block is not closed")

    def _take_marks(self, fence: int) -> dict[str, str]:
        marks = {}
        for above, (number, line) in enumerate(reversed(self.prose), 1):
            comments = re.findall(r"<!-- *(.*?) *-->", line)
            if not comments or number != fence - above:
                break
            for comment in comments:
                if mark := MARK.fullmatch(comment):
                    name, value = (group for group in mark.groups() if group is not None)
                    marks[name] = value
                else:
                    self.fail(
                        number, f"'{comment}' is not a mark; see tests/manual/check.py --help"
                    )
        return marks

    def read_commands(self) -> None:
        for block in self.blocks:
            if block.kind in ("bash", "shell"):
                self.fail(block.line, "fence commands as sh or console")
            elif block.kind in ("sh", "console") and "file" not in block.marks:
                self._split(block)
            elif block.kind == "pycon":
                session = "\n".join(block.lines)
                block.commands.append(Command(block.line, f"{DOCTEST} <<'END'\n{session}\nEND"))

    def _split(self, block: Block) -> None:
        commands, whole = block.commands, True
        for number, line in enumerate(block.lines, block.line + 1):
            if not whole:
                commands[-1].text += "\n" + line
            elif block.kind == "console" and line.startswith("$ "):
                commands.append(Command(number, line[2:]))
            elif block.kind == "sh" and line.strip() and not line.lstrip().startswith("#"):
                commands.append(Command(number, line))
            else:
                if commands:
                    commands[-1].output.append(line)
                elif block.kind == "console":
                    self.fail(number, "this output follows no command; fence it as text")
                continue
            whole = is_whole(commands[-1].text)
        if not whole:
            self.fail(commands.pop().line, "a shell cannot parse this command")
