from __future__ import annotations

import ctypes
import mmap
import operator
import os
from collections.abc import Callable
from typing import Any, NamedTuple, Union

from ._errors import NoMemoryError
from ._handle import Handle, c_count, c_text
from ._library import AT_MAX, DeviceRecord, ProgressFunction, WriterFunction, library

Path = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
Option = Union[int, Path, None]
Progress = Callable[[str, float], object]
Writer = Callable[[str], object]


class Device(NamedTuple):
    id: str  # a value for the device option
    name: str
    memory_bytes: int
    processors: int


def _limbs(number: int) -> bytes:
    return abs(number).to_bytes((number.bit_length() + 63) // 64 * 8, "little")


class Context:
    """Options and cached tables, for one call at a time.

    The options are the command line's flags, with _ for -: device, threads, isa, memory,
    gpu_memory, grid, block, constant, base, scratch, seed and inject_fault. `progress` is called
    with the phase and the share done. Callbacks run on another thread, and an exception in one
    ends the call and is raised from it.
    """

    def __init__(self, *, progress: Progress | None = None, **options: Option) -> None:
        self._handle = handle = Handle()
        for name, value in options.items():
            self.set(name, value)
        if progress is not None:

            def report(_user: int, phase: bytes, done: float) -> None:
                handle.shield(lambda: progress(phase.decode(), done))

            self._report = ProgressFunction(report)
            handle.ask(library.milu_on_progress, self._report, None)

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the context's memory now."""
        self._handle.close()

    def cancel(self) -> None:
        """From any thread, make the running call raise CancelledError."""
        self._handle.cancel()

    def set(self, name: str, value: Option) -> None:
        """Set an option. None restores its default."""
        text = None
        if value is not None:
            is_text = isinstance(value, (str, bytes, os.PathLike))
            text = c_text(value if is_text else str(value), name)
        flag = c_text(name.replace("_", "-"), "the option's name")
        self._handle.run(library.milu_set, flag, text)

    def fact(self, name: str) -> str | None:
        """Return a fact about the latest computation, such as "hash61", if it has that one."""
        text = self._handle.ask(library.milu_fact, c_text(name, "name"))
        return None if text is None else str(text, "ascii")

    def digits(self, count: int) -> str:
        """Return the integer part, a point and `count` digits."""
        size = c_count(count, "count") + 3
        try:  # mapped pages cost nothing until written, so a refusal comes at once
            text = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        except (OSError, OverflowError) as error:
            raise NoMemoryError(f"no room for {count:,} digits; use write_digits") from error
        start = ctypes.byref(ctypes.c_char.from_buffer(text))
        self._handle.run(library.milu_digits, start, size, size - 3)
        return str(memoryview(text)[:-1], "ascii")

    def write_digits(self, path: Path, count: int) -> None:
        """Write the same text as digits() to a file, which appears only when it is whole."""
        self._handle.run(library.milu_digits_to_file, c_text(path, "path"), c_count(count, "count"))

    def stream_digits(self, write: Writer, count: int) -> None:
        """Pass the text to `write` in pieces. They are checked only once this has returned."""

        def put(_user: int, text: Any, length: int) -> int:
            return not self._handle.shield(lambda: write(str(text[:length], "ascii")))

        self._handle.run(
            library.milu_digits_to_callback, WriterFunction(put), None, c_count(count, "count")
        )

    def at(self, position: int, count: int = 16) -> str:
        """Return hex digits from a position, where 1 is the first after the point."""
        text = ctypes.create_string_buffer(AT_MAX + 1)
        self._handle.run(
            library.milu_at, text, len(text), c_count(position, "position"), c_count(count, "count")
        )
        return text.value.decode()

    def estimate(self, method: str, terms: int) -> float:
        """Estimate pi by leibniz, midpoint, trapezoid, montecarlo or halton."""
        value = ctypes.c_double()
        self._handle.run(
            library.milu_estimate, value, c_text(method, "method"), c_count(terms, "terms")
        )
        return value.value

    def mul(self, a: int, b: int) -> int:
        """Return a * b."""
        a, b = operator.index(a), operator.index(b)
        left = _limbs(a)
        right = left if a == b else _limbs(b)
        product = ctypes.create_string_buffer(len(left) + len(right))
        self._handle.run(library.milu_mul, product, left, len(left) // 8, right, len(right) // 8)
        magnitude = int.from_bytes(product, "little")
        return -magnitude if (a < 0) != (b < 0) else magnitude

    def devices(self) -> list[Device]:
        """List the CPU, then CUDA cards, then OpenCL devices."""
        count = ctypes.c_size_t()
        self._handle.run(library.milu_devices, None, 0, count)
        records = (DeviceRecord * count.value)()
        self._handle.run(library.milu_devices, records, len(records), count)
        return [
            Device(r.id.decode(), r.name.decode(errors="replace"), r.memory_bytes, r.processors)
            for r in records[: count.value]
        ]
