"""Checks that the commands, options, files and build targets which a page names exist."""

import re
import shlex
import subprocess
from pathlib import Path

from links import SOURCE_FOLDERS
from page import Page

REPOSITORY_PATH = re.compile(rf"(?<![\w./~$-])(?:{'|'.join(SOURCE_FOLDERS)}|docs|\.ci)/[^\s'\";)]*")
PLACEHOLDER = re.compile(r"[A-Z]{2}|[*{$…]|\.\.\.")
BUILDS = re.compile(r"(?:--target|scripts/build)((?: +[a-z][\w-]*)+)")
MILU = re.compile(r"(\S*(build|bin)/)?milu(-mpi)?|scripts/run")
LAUNCHERS = ("mpirun", "mpiexec", "srun", "taskset", "numactl", "time", "env", "sudo", "nohup")


def simple_commands(text: str) -> list[list[str]]:
    """The words of each command in a pipeline or a list."""
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    for word in lexer:
        if word and set(word) <= set("();|&:"):
            commands.append([])
        else:
            commands[-1].append(word)
    return [words for words in commands if words]


def build_targets(root: Path) -> set[str]:
    """Read from the sources, since a build folder lacks those that its options leave out."""
    targets = {f"bench_{path.stem}" for path in root.glob("bench/*.c")}
    targets |= {
        path.stem for path in root.glob("tests/**/*.c") if re.match("test_|fuzz_", path.stem)
    }
    for path in root.glob("cmake/**/*.cmake"):
        text = path.read_text(encoding="utf-8")
        targets.update(re.findall(r"add_(?:executable|library|custom_target)\(([\w-]+)", text))
    return targets


class Names:
    def __init__(self, root: Path, programs: Path) -> None:
        self.root, self.milu = root, programs / "milu"
        self.targets = build_targets(root)

    def check_page(self, page: Page) -> None:
        page.read_commands()
        built = {"milu", *" ".join(BUILDS.findall(page.text)).split()}
        for number, line in page.prose:
            for code in re.findall(r"`([^`]+)`", line):
                self._check_files(page, number, code, built)
        for block in page.blocks:
            for command in block.commands:
                self._check_files(page, command.line, command.text, built)
                if "not run" in block.marks and "<<" not in command.text:
                    for words in simple_commands(command.text):
                        self._check_milu(page, command.line, words)

    def _check_files(self, page: Page, line: int, text: str, built: set[str]) -> None:
        shown = {block.marks.get("file") for block in page.blocks}
        for name in REPOSITORY_PATH.findall(re.sub(r"> *\S+", "", text)):
            if not (PLACEHOLDER.search(name) or name in shown or self._exists(name)):
                page.fail(line, f"{name} is not in the repository")
        for target in " ".join(BUILDS.findall(text)).split():
            if target not in self.targets and not PLACEHOLDER.search(target):
                page.fail(line, f"{target} is not a build target")
        for name in re.findall(r"(?<![\w-])build/(?:[\w/]+/)?([\w-]+)(?![\w./-])", text):
            if PLACEHOLDER.search(name) or not re.match(r"(bench|test|fuzz)_|milu", name):
                continue
            if name not in self.targets:
                page.fail(line, f"{name} is not a build target")
            elif name not in built:
                page.fail(line, f"the page does not build {name}; add 'scripts/build {name}'")

    def _exists(self, name: str) -> bool:
        """A page may name a source file from src/, as an #include does."""
        return (self.root / name).exists() or (self.root / "src" / name).exists()

    def _check_milu(self, page: Page, line: int, words: list[str]) -> None:
        words = [word for word in words if not re.match(r"\w+=", word)] or [""]
        reach = len(words) if words[0] in LAUNCHERS or words[0].startswith("-n") else 1
        at = next((i for i in range(reach) if MILU.fullmatch(words[i])), None)
        if at is None:
            return
        arguments = words[at + 1 : words.index("--") if "--" in words[at:] else None]
        if not arguments or PLACEHOLDER.search(arguments[0]):
            return
        usage = self._help(arguments)
        if usage.returncode != 0:
            page.fail(line, usage.stderr.strip())
            return
        options = usage.stdout + (" --expect-ranks " if words[at].endswith("-mpi") else "")
        if arguments[0] in ("sweep", "split"):  # which also take their workload's options
            options += self._help(arguments[1:2]).stdout
        for word in arguments:
            option = word.partition("=")[0]
            if re.match(r"--?[a-zA-Z]", option) and option not in re.split(r"[\s,]+", options):
                page.fail(line, f"'milu {arguments[0]}' has no option {option}")

    def _help(self, arguments: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.milu, "--help", *arguments], capture_output=True, text=True)
