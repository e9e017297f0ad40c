"""The innermost loops of an ARM64 object file, from its disassembly and its line tables."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

TOOL_PREFIX = os.environ.get("MILU_BINUTILS", "aarch64-linux-gnu-")

BRANCH = r"(b|b\.\w+|cbn?z|tbn?z) "
CALL = r"blr? "
FMA = r"fml[as] v"
VECTOR_MOVE = r"mov v\d+\.16b, v"
VECTOR_OPERATION = r"(?!ld|st)\w+ v\d"
SCALAR_FLOAT = r"(f(?!mov)\w+|[su]cvtf) ([wx]\d+, )?[ds]\d"


@dataclass(frozen=True)
class Instruction:
    address: int
    text: str
    frames: tuple[str, ...]  # its function and those inlined into it, the outermost first

    def matches(self, pattern: str) -> bool:
        return re.match(pattern, self.text) is not None

    @property
    def target(self) -> int | None:
        found = re.search(r"([0-9a-f]+) <", self.text) if self.matches(BRANCH) else None
        return int(found[1], 16) if found else None

    @property
    def vectors_moved(self) -> int:
        """The whole vector registers that a load or store names."""
        return len(re.findall(r"\b[qv]\d+", self.text))


@dataclass(frozen=True)
class Loop:
    body: tuple[Instruction, ...]

    def count(self, pattern: str) -> int:
        return sum(each.matches(pattern) for each in self.body)

    @cached_property
    def frames(self) -> tuple[str, ...]:
        """The functions that hold nearly all of the loop. A few instructions stray from others."""
        chains = Counter(
            each.frames[: depth + 1] for each in self.body for depth in range(len(each.frames))
        )
        common = (chain for chain, count in chains.items() if count >= 0.8 * len(self.body))
        return max(common, key=len, default=())

    @property
    def vector_arithmetic(self) -> int:
        return self.count(VECTOR_OPERATION) - self.count(VECTOR_MOVE)

    @property
    def vectors_stored(self) -> int:
        return sum(each.vectors_moved for each in self.body if each.matches("st"))

    @property
    def spills(self) -> int:
        return self.stack_accesses("st")

    @property
    def reloads(self) -> int:
        return self.stack_accesses("ld")

    def stack_accesses(self, kind: str) -> int:
        """Counts those at a fixed place in the frame, for registers of any kind. A spill cannot be
        told from a local array's element, so both count."""
        bases, count = {"sp"}, 0
        for each in self.body:
            address = re.search(r"\[(\w+)(, #-?\d+)?\]", each.text)
            count += bool(address and address[1] in bases and each.matches(kind))
            if written := re.match(r"(?!st|cmp|cb|tb)\w+ (x\d+), (sp, #)?", each.text):
                (bases.add if written[2] else bases.discard)(written[1])
        return count


def run_tool(name: str, *arguments: str | Path, text: str = "") -> str:
    command = [TOOL_PREFIX + name, *arguments]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def disassemble(path: Path) -> list[list[Instruction]]:
    """The instructions of each function."""
    listing = run_tool("objdump", "-d", "-j", ".text", "--no-show-raw-insn", path)
    functions = [
        re.findall(r"^ *([0-9a-f]+):\t(.*?)(?: *\t*//.*)?$", function, re.MULTILINE)
        for function in listing.split("\n\n")
    ]
    addresses = "".join(f"{address}\n" for function in functions for address, _ in function)
    places = run_tool("addr2line", "-afi", "-j", ".text", "-e", path, text=addresses)
    frames = {}
    for place in re.split(r"^0x", places, flags=re.MULTILINE)[1:]:
        address, *lines = place.splitlines()
        frames[int(address, 16)] = tuple(reversed(lines[::2]))
    return [
        [Instruction(int(at, 16), " ".join(text.split()), frames[int(at, 16)]) for at, text in code]
        for code in functions
        if code
    ]


def successors(code: list[Instruction]) -> list[list[int]]:
    """Where each instruction may lead, as indices. A tail call leads nowhere."""
    index = {each.address: i for i, each in enumerate(code)}
    graph = []
    for i, each in enumerate(code):
        falls = i + 1 < len(code) and not each.matches(r"(b|br|ret)( |$)")
        is_local = each.target in index and each.target != code[0].address
        graph.append([i + 1] * falls + ([index[each.target]] if each.target and is_local else []))
    return graph


def natural_loops(graph: list[list[int]]) -> list[set[int]]:
    """For each header, all that reaches one of its back edges without passing through it."""
    predecessors: list[list[int]] = [[] for _ in graph]
    back_edges, seen, on_path = [], {0}, {0}
    path = [(0, iter(graph[0]))]
    while path:
        node, later = path[-1]
        following = next(later, None)
        if following is None:
            on_path.remove(path.pop()[0])
            continue
        predecessors[following].append(node)
        if following in on_path:
            back_edges.append((node, following))
        elif following not in seen:
            seen.add(following)
            on_path.add(following)
            path.append((following, iter(graph[following])))
    loops: dict[int, set[int]] = {}
    for tail, header in back_edges:
        members, pending = loops.setdefault(header, {header}), [tail]
        while pending:
            if (node := pending.pop()) not in members:
                members.add(node)
                pending += predecessors[node]
    return list(loops.values())


def find_loops(path: Path) -> list[Loop]:
    found = []
    for code in disassemble(path):
        loops = natural_loops(successors(code))
        for members in sorted(loops, key=min):
            if not any(other < members for other in loops):
                found.append(Loop(tuple(code[i] for i in sorted(members))))
    return found
