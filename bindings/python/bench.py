"""Times milu's integer functions against int, and against gmpy2 if it is installed.

    python bench.py short        nanoseconds that a short operand costs more than plain Python
    python bench.py ratios       how many times as fast as the plain operation, on one thread
    python bench.py crossovers   the same for the library alone, to choose milu/_crossovers.py

Each figure comes from the best of several runs, in which the statements take turns.
"""

from __future__ import annotations

import importlib
import math
import random
import sys
import timeit
from collections.abc import Iterable
from typing import Any

import milu
from milu import _crossovers, _kinds

# The plain operation, then the name of milu's function and its arguments.
OPERATIONS = {
    "mul": ("a * b", "mul", "a, b"),
    "divmod": ("divmod(wide, b)", "divmod", "wide, b"),
    "isqrt": ("isqrt(a)", "isqrt", "a"),
    "prod": ("prod(factors)", "prod", "factors"),
    "to_str": ("str(a)", "to_str", "a"),
    "from_str": ("kind(decimal)", "from_str", "decimal, type=kind"),
    "to_hex": ("format(a, 'x')", "to_str", "a, 16"),
    "from_hex": ("kind(hexadecimal, 16)", "from_str", "hexadecimal, 16, type=kind"),
}
NARROW_OPERATIONS = {
    "mul": ("long * b", "mul", "long, b"),
    "div by": ("divmod(long, b)", "divmod", "long, b"),
    "quotient": ("divmod(long, near)", "divmod", "long, near"),
}
FACTORS = 4
LONG_BITS = 4_000_000
INT_DIGITS_MAX = 10**6  # past it, Python takes minutes


def operands(kind: Any, digits: int) -> dict[str, Any]:
    """a and b have that many digits, and `wide` and the product of `factors` twice as many."""
    generator, bits = random.Random(digits), round(digits * math.log2(10))

    def number(length: int) -> Any:
        return kind(generator.getrandbits(length) | 1 << (length - 1))

    a = number(bits)
    return {
        "milu": milu,
        "context": milu.Context(threads=1),
        "kind": kind,
        "isqrt": math.isqrt if kind is int else sys.modules["gmpy2"].isqrt,
        "prod": math.prod,
        "a": a,
        "b": number(bits),
        "wide": number(2 * bits),
        "long": number(LONG_BITS),
        "near": number(max(1, LONG_BITS - bits)),
        "factors": [number(2 * bits // FACTORS) for _ in range(FACTORS)],
        "decimal": milu.to_str(a),
        "hexadecimal": milu.to_str(a, 16),
    }


def seconds(statements: list[str], names: dict[str, Any], rounds: int = 9) -> list[float]:
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    best = [timer.timeit(1) for timer in timers]
    for _ in range(rounds if max(best) < 0.1 else 2):
        for index, timer in enumerate(timers):
            if best[index] < 2:
                count = 1 + int(0.002 / best[index])
                best[index] = min(best[index], timer.timeit(count) / count)
    return best


def print_row(title: str, cells: Iterable[object]) -> None:
    print(f"{title:>24}", *(f"{cell:>9}" for cell in cells), flush=True)


def show_short(kind: Any) -> None:
    names = operands(kind, 18)
    calls = ("context.{}({})", "milu.{}({})", "milu.{}({}, threads=1)")
    statements = [plain for plain, *_ in OPERATIONS.values()]
    statements += [call.format(*ours) for call in calls for _, *ours in OPERATIONS.values()]
    best = dict(zip(statements, seconds(statements, names, rounds=60)))
    print_row(f"{kind.__name__}, ns more", OPERATIONS)
    for call in calls:
        extra = (best[call.format(*ours)] - best[plain] for plain, *ours in OPERATIONS.values())
        print_row(call.format("f", "…"), (round(time * 1e9) for time in extra))


def show_ratios(kind: Any, sizes: list[int], operations: dict[str, tuple[str, str, str]]) -> None:
    print_row(f"{kind.__name__}, digits", operations)
    for digits in sizes:
        names = operands(kind, digits)
        pairs = ([p, f"milu.{name}({given}, threads=1)"] for p, name, given in operations.values())
        times = (seconds(pair, names) for pair in pairs)
        print_row(f"{digits:,}", (f"{plain / ours:.2f}" for plain, ours in times))


def show_all_ratios(kind: Any) -> None:
    sizes = [10**power for power in range(3, 8)]
    show_ratios(kind, [n for n in sizes if kind is not int or n <= INT_DIGITS_MAX], OPERATIONS)


def show_crossovers(kind: Any) -> None:
    found = _kinds.find_kind(kind)
    assert found
    found.crossovers = _crossovers.ALWAYS
    first, narrowest = (400, 20) if kind is int else (3000, 300)
    show_ratios(kind, [round(first * 1.5**step) for step in range(12)], OPERATIONS)
    show_ratios(kind, [round(narrowest * 1.5**step) for step in range(10)], NARROW_OPERATIONS)


def main() -> None:
    parts = {"short": show_short, "ratios": show_all_ratios, "crossovers": show_crossovers}
    chosen = sys.argv[1:] or ["short", "ratios"]
    if not parts.keys() >= set(chosen):
        sys.exit(__doc__)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    kinds = [int]
    try:
        kinds.append(importlib.import_module("gmpy2").mpz)
    except ImportError:
        print("gmpy2 is not installed", file=sys.stderr)
    for part in chosen:
        for kind in kinds:
            parts[part](kind)
            print()


if __name__ == "__main__":
    main()
