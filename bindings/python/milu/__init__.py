"""Checked digits of pi, on CPU and GPU.

>>> import milu
>>> milu.digits(20)
'3.14159265358979323846'

Each function makes a Context for one call, and passes its keyword arguments to that.
"""

from __future__ import annotations

from typing import Any

from ._context import Context, Device, Path, Writer
from ._errors import (
    CancelledError,
    CheckError,
    DeviceError,
    Error,
    FileError,
    InvalidError,
    NoMemoryError,
)
from ._library import library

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
    "at",
    "devices",
    "digits",
    "estimate",
    "mul",
    "stream_digits",
    "write_digits",
]

__version__: str = library.milu_version().decode()


def digits(count: int, **options: Any) -> str:
    """Return the integer part, a point and `count` digits."""
    with Context(**options) as context:
        return context.digits(count)


def write_digits(path: Path, count: int, **options: Any) -> None:
    """Write the same text as digits() to a file, which appears only when it is whole."""
    with Context(**options) as context:
        context.write_digits(path, count)


def stream_digits(write: Writer, count: int, **options: Any) -> None:
    """Pass the same text as digits() to `write`, piece by piece."""
    with Context(**options) as context:
        context.stream_digits(write, count)


def at(position: int, count: int = 16, **options: Any) -> str:
    """Return hex digits from a position, where 1 is the first after the point."""
    with Context(**options) as context:
        return context.at(position, count)


def estimate(method: str, terms: int, **options: Any) -> float:
    """Estimate pi by leibniz, midpoint, trapezoid, montecarlo or halton."""
    with Context(**options) as context:
        return context.estimate(method, terms)


def mul(a: int, b: int, **options: Any) -> int:
    """Return a * b."""
    with Context(**options) as context:
        return context.mul(a, b)


def devices() -> list[Device]:
    """List the CPU, then CUDA cards, then OpenCL devices."""
    with Context() as context:
        return context.devices()
