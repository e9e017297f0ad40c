"""Checked digits of pi and other constants, and the arithmetic of huge integers, on CPU and GPU.

>>> import milu
>>> milu.digits(20)
'3.14159265358979323846'
>>> milu.to_str(milu.isqrt(2 * 10**40))
'141421356237309504880'

The keyword arguments of each function are the options of a Context. The integer functions take int
and gmpy2.mpz, and return an mpz if an operand is one.
"""

from __future__ import annotations

import builtins
from collections.abc import Iterable
from typing import SupportsIndex

from ._context import Context, Device, Writer
from ._errors import (
    CancelledError,
    CheckError,
    DeviceError,
    Error,
    FileError,
    InvalidError,
    NoMemoryError,
)
from ._integers import Factor
from ._library import library
from ._literal import Text
from ._options import Options, Path, RunOptions, Unpack
from ._shared import default as _default
from ._shared import with_options as _with_options

# divmod is left out, so that `from milu import *` does not hide Python's own.
__all__ = [
    "CancelledError",
    "CheckError",
    "Context",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "InvalidError",
    "NoMemoryError",
    "Options",
    "RunOptions",
    "at",
    "devices",
    "digits",
    "estimate",
    "from_str",
    "isqrt",
    "mul",
    "prod",
    "scaled",
    "stream_digits",
    "to_str",
    "write_digits",
]

__version__: str = library.milu_version().decode()


def digits(count: int, **options: Unpack[Options]) -> str:
    """Return the integer part, a point and `count` digits."""
    with Context(**options) as context:
        return context.digits(count)


def write_digits(path: Path, count: int, **options: Unpack[Options]) -> None:
    """Write the same text as digits() to a file, which appears only when it is whole."""
    with Context(**options) as context:
        context.write_digits(path, count)


def stream_digits(write: Writer, count: int, **options: Unpack[Options]) -> None:
    """Pass the same text as digits() to `write`, piece by piece."""
    with Context(**options) as context:
        context.stream_digits(write, count)


def at(position: int, count: int = 16, **options: Unpack[Options]) -> str:
    """Return hex digits from a position, where 1 is the first after the point."""
    with Context(**options) as context:
        return context.at(position, count)


def estimate(method: str, terms: int, **options: Unpack[Options]) -> float:
    """Estimate pi by leibniz, midpoint, trapezoid, montecarlo or halton."""
    with Context(**options) as context:
        return context.estimate(method, terms)


def scaled(bits: int, constant: str = "pi", **options: Unpack[RunOptions]) -> int:
    """Return floor(x * 2**bits), where x is the constant."""
    with Context(**options) as context:
        return context.scaled(bits, constant)


def mul(a: SupportsIndex, b: SupportsIndex, **options: Unpack[Options]) -> int:
    """Return a * b."""
    return (_with_options(options) if options else _default).mul(a, b)


def divmod(a: SupportsIndex, b: SupportsIndex, **options: Unpack[Options]) -> tuple[int, int]:
    """Return a // b and a % b."""
    return (_with_options(options) if options else _default).divmod(a, b)


def isqrt(a: SupportsIndex, **options: Unpack[Options]) -> int:
    """Return the square root of a, rounded down."""
    return (_with_options(options) if options else _default).isqrt(a)


def prod(
    values: Iterable[Factor], *, start: Factor | int = 1, **options: Unpack[Options]
) -> Factor | int:
    """Return the product of `start` and the values, as math.prod does."""
    return (_with_options(options) if options else _default).prod(values, start=start)


def to_str(a: SupportsIndex, base: int = 10, **options: Unpack[RunOptions]) -> str:
    """Return str(a), or format(a, "x") in base 16, however long it is."""
    return (_with_options(options) if options else _default).to_str(a, base)


def from_str(
    text: Text, base: int = 10, *, type: builtins.type = int, **options: Unpack[RunOptions]
) -> int:
    """Return int(text, base), however long it is. `type` may be gmpy2.mpz."""
    return (_with_options(options) if options else _default).from_str(text, base, type=type)


def devices() -> list[Device]:
    """List the CPU, then CUDA cards, then OpenCL devices."""
    with Context() as context:
        return context.devices()
