#!/usr/bin/env python3
"""Lists the hot loops of the NEON kernels in an ARM64 build, with a model of their speed.

Exits with 1 if a loop is missing, is not vector code, or uses the stack more than it may.
MILU_BINUTILS (default aarch64-linux-gnu-) is the prefix of objdump and addr2line, and
MILU_LLVM_MCA (llvm-mca-19) names an llvm-mca of version 19 or later.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from neon_loops import CALL, FMA, SCALAR_FLOAT, Loop, find_loops

# llvm-mca's name for each core, and its 128-bit pipes.
CORES = {"N1": ("neoverse-n1", 2), "V1": ("neoverse-v1", 4), "V2": ("neoverse-v2", 4)}
ITERATIONS = 100
LANES = 2

FFT, NTT = "mul/cpu/fft/kernel", "mul/cpu/ntt/kernels"
LEAF, SUM, RESIDUE = "engine/cpu/leaf/kernel", "sum/cpu/kernel", "mul/cpu/residue54/kernel"


@dataclass(frozen=True)
class Kernel:
    """The loops that the compiler made of one in the source. The longest is modelled."""

    name: str
    source: str
    function: str
    work: int  # units in one lane of one iteration
    unit: str
    picks: Callable[[Loop], bool] = lambda loop: True
    fused: bool = True

    # What it may have.
    scalars: int = 0
    reloads: int = 0


def stores(vectors: int) -> Callable[[Loop], bool]:
    return lambda loop: loop.vectors_stored == vectors


def fmas(*counts: int) -> Callable[[Loop], bool]:
    return lambda loop: loop.count(FMA) in counts


def lacks_division(loop: Loop) -> bool:
    return loop.count("fdiv") == 0


# A butterfly has radix 2, so a pass of radix 8 makes 12 at a time, and one of radix 4 makes 4.
KERNELS = (
    Kernel("FFT radix 8, forward", FFT, "pass_forward", 12, "butterfly", stores(16)),
    Kernel("FFT radix 8, inverse", FFT, "pass_inverse", 12, "butterfly", stores(16)),
    Kernel("FFT radix 4", FFT, "pass_at_radix", 4, "butterfly", stores(8)),
    Kernel("FFT radix 2", FFT, "pass_at_radix", 1, "butterfly", stores(4)),
    Kernel("FFT last levels", FFT, "leaves_forward", 16, "butterfly"),
    Kernel("FFT products", FFT, "leaves_multiply", 8, "point"),
    Kernel("FFT radix 3 to 11", FFT, "odd_radix_rows", 11, "point"),
    # It reads where the operand ends into general registers.
    Kernel("FFT split", FFT, "split_blocks", 8, "point", stores(16), reloads=3),
    Kernel("FFT carry", FFT, "carry_blocks", 8, "point"),
    Kernel("NTT radix 4, forward", NTT, "forward4", 4, "butterfly"),
    Kernel("NTT radix 4, inverse", NTT, "inverse4", 4, "butterfly"),
    Kernel("NTT radix 2, forward", NTT, "forward2", 1, "butterfly"),
    Kernel("NTT radix 2, inverse", NTT, "inverse2", 1, "butterfly"),
    # The scalar is the twiddle's sign.
    Kernel("NTT products", NTT, "polys_of_degree", 9, "point", scalars=1),
    Kernel("NTT split", NTT, "split_fields", 4, "point"),
    Kernel("NTT remainders", NTT, "crt_accumulate", 1, "digit", stores(1)),
    Kernel("Leaves, products", LEAF, "columns_add_tiles", 32, "product"),
    Kernel("Leaves, carries", LEAF, "columns_carry", 1, "digit"),
    Kernel("Leaves, terms", LEAF, "digits_scale", 1, "digit", stores(1), scalars=1),
    Kernel("Residues", RESIDUE, "add_block", 4, "limb", fused=False),
    # An iteration is a window of four steps. A step squares 7 fractions, or 4 when paired.
    Kernel("BBP, paired moduli", SUM, "batch_raise_paired", 16, "squaring"),
    Kernel("BBP, narrow moduli", SUM, "ladder_raise", 28, "squaring", fmas(56)),
    Kernel("BBP, wide moduli", SUM, "ladder_raise", 28, "squaring", fmas(76, 84)),
    Kernel("BBP, division", SUM, "batch_divide", 7, "limb"),
    # The estimators round every operation, so that all devices give the same bits.
    Kernel("Leibniz", SUM, "real_leibniz_group", 16, "term", fused=False),
    Kernel("Midpoint, trapezoid", SUM, "real_quadrature_group", 8, "term", fused=False),
    Kernel("Integral", SUM, "real_whole", 8, "term", lacks_division, fused=False),
    # The scalars give the height that 27 points start from.
    Kernel("Halton", SUM, "halton_whole", 27, "term", fused=False, scalars=2),
    # The reload is two of Philox's 20 round keys.
    Kernel("Monte Carlo", SUM, "montecarlo_pair", 4, "term", fused=False, reloads=1),
)


def loops_of(kernel: Kernel, loops: list[Loop]) -> list[Loop]:
    """The longest comes first. Loops that only copy or count are left out."""
    own = [
        loop
        for loop in loops
        if kernel.function in loop.frames
        and (loop.vector_arithmetic > 1 or loop.count(SCALAR_FLOAT) > 1)
        and kernel.picks(loop)
    ]
    return sorted(own, key=lambda loop: -len(loop.body))


def faults_of(kernel: Kernel, loops: list[Loop]) -> list[str]:
    if not loops:
        return [f"has no vector loop in {kernel.function}"]
    faults = []
    if kernel.fused and not loops[0].count(FMA):
        faults.append("has no vector FMA")
    for what, found, allowed in (
        ("scalar operations", max(loop.count(SCALAR_FLOAT) for loop in loops), kernel.scalars),
        ("spills", max(loop.spills for loop in loops), 0),
        ("reloads", max(loop.reloads for loop in loops), kernel.reloads),
        ("calls", max(loop.count(CALL) for loop in loops), 0),
    ):
        if found > allowed:
            faults.append(f"has {found} {what}, where {allowed} are allowed")
    return faults


def model_cycles(loop: Loop, cpu: str) -> float:
    """Of one iteration. llvm-mca runs straight through, so both sides of a branch count."""
    assembly = "".join(re.sub(r"[0-9a-f]+ <.*>", ".", each.text) + "\n" for each in loop.body)
    mca = os.environ.get("MILU_LLVM_MCA", "llvm-mca-19")
    command = [mca, "-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
    report = subprocess.run(command, input=assembly, stdout=subprocess.PIPE, text=True, check=True)
    return int(re.findall(r"Total Cycles: +(\d+)", report.stdout)[0]) / ITERATIONS


def count_cells(kernel: Kernel, loops: list[Loop]) -> dict[str, str]:
    return {
        "Loop": kernel.name,
        "Vector": str(loops[0].vector_arithmetic),
        "FMA": str(loops[0].count(FMA)),
        "Scalar": str(max(loop.count(SCALAR_FLOAT) for loop in loops)),
        "Spills": str(max(loop.spills for loop in loops)),
        "Reloads": str(max(loop.reloads for loop in loops)),
    }


def model_cells(kernel: Kernel, loop: Loop) -> dict[str, str]:
    units = kernel.work * LANES
    cells = {"Cycles for a": kernel.unit}
    for core, (cpu, pipes) in CORES.items():
        ceiling = loop.vector_arithmetic / pipes
        cells[f"{core} model"] = f"{model_cycles(loop, cpu) / units:.2f} ({ceiling / units:.2f})"
    return cells


def print_table(rows: list[dict[str, str]]) -> None:
    widths = {title: max(len(title), *(len(row[title]) for row in rows)) for title in rows[0]}
    titles = {title: title for title in widths}
    rules = {title: "-" * width for title, width in widths.items()}
    for row in (titles, rules, *rows):
        print("|", " | ".join(row[title].ljust(width) for title, width in widths.items()), "|")


def report(build: Path, with_model: bool) -> int:
    loops = {}
    for source in {kernel.source for kernel in KERNELS}:
        path = build / f"CMakeFiles/milu_core.dir/src/{source}_neon.c.o"
        if not path.is_file():
            print(f"{path} is missing; name the folder of an ARM64 build", file=sys.stderr)
            return 2
        loops[source] = find_loops(path)

    rows, faults = [], []
    for kernel in KERNELS:
        own = loops_of(kernel, loops[kernel.source])
        faults += [f"{kernel.name}: {fault}" for fault in faults_of(kernel, own)]
        if own:
            model = model_cells(kernel, own[0]) if with_model else {}
            rows.append(count_cells(kernel, own) | model)
    if rows:
        print_table(rows)
    if with_model:
        print("\nThe cycles are llvm-mca's model, and no measurement.")
        print("In brackets is the pipes' ceiling: one vector operation a cycle in each.")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the folder of a release build for ARM64")
    parser.add_argument("--check", action="store_true", help="leave out the model and llvm-mca")
    arguments = parser.parse_args()
    try:
        return report(arguments.build, not arguments.check)
    except FileNotFoundError as error:
        print(f"{error.filename} is not installed; --help says how to name it", file=sys.stderr)
    except subprocess.CalledProcessError as error:
        print(f"{error.cmd[0]} failed; --help says which tools are needed", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
