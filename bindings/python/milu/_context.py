from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from ._errors import NoMemoryError
from ._handle import Handle, Result, c_count, check
from ._integers import Integers
from ._library import AT_MAX, DeviceRecord, ProgressFunction, WriterFunction, library
from ._options import Option, Options, Path, Unpack, c_setting, c_text
from ._system import map_memory

Writer = Callable[[str], object]

# MILU_DIGITS_EXTRA: room for a constant's integer part, the point and the NUL.
_TEXT_EXTRA = 32

# Any operation on this many limbs ends within tens of milliseconds, so it needs no thread.
BRIEF_LIMBS = 2**16

# The contexts that the module's functions keep between calls, each with its owner.
idle_contexts: list[tuple[Integers, Context]] = []


class Device(NamedTuple):
    id: str  # a value for the device option
    name: str
    memory_bytes: int
    processors: int


def _digits(pointer: int, count: int) -> str:
    try:  # mapped pages cost nothing until written, so a refusal comes at once
        text = map_memory(count + _TEXT_EXTRA)
    except (OSError, OverflowError) as error:
        raise NoMemoryError(f"no room for {count:,} digits; use write_digits") from error
    start = ctypes.byref(ctypes.c_char.from_buffer(text))
    check(pointer, library.milu_digits(pointer, start, len(text), count))
    return str(memoryview(text)[: text.find(b"\0", count)], "ascii")


class Context(Integers):
    """Options and cached tables, for one call at a time.

    The options are the command line's flags, with _ for -: device, threads, isa, memory,
    gpu_memory, grid, block, constant, formula, base, scratch, seed and inject_fault. `progress` is
    called with the phase and the share done. Callbacks run on another thread, and an exception in
    one ends the call and is raised from it.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._handle = handle = Handle()
        self._settings: dict[bytes, bytes | None] = {}
        self._report: object = None
        progress = options.pop("progress", None)
        for name, value in options.items():
            self._set(*c_setting(name, value))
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
        self._options_tried = False  # so that short operands, too, find it closed
        self._handle.close()

    def cancel(self) -> None:
        """From any thread, make the running call raise CancelledError."""
        self._handle.cancel()

    def set(self, name: str, value: Option) -> None:
        """Set an option. None restores its default."""
        self._set(*c_setting(name, value))

    def _set(self, flag: bytes, text: bytes | None) -> None:
        def job(pointer: int) -> None:
            check(pointer, library.milu_set(pointer, flag, text))
            self._settings[flag] = text
            self._options_tried = False

        if flag == b"memory":  # which caps the whole process, with their workspace
            idle_contexts.clear()
        self._handle.perform(job)

    def _perform(self, limbs: int, job: Callable[..., Result], *arguments: object) -> Result:
        if limbs <= BRIEF_LIMBS and self._report is None:
            return self._handle.perform_briefly(job, *arguments)
        return self._handle.perform(job, *arguments)

    def fact(self, name: str) -> str | None:
        """Return a fact about the latest computation, such as "hash61", if it has that one."""
        text = self._handle.ask(library.milu_fact, c_text(name, "name"))
        return None if text is None else str(text, "ascii")

    def digits(self, count: int) -> str:
        """Return the integer part, a point and `count` digits."""
        return self._handle.perform(_digits, c_count(count, "count"))

    def scaled(self, bits: int, constant: str | None = None) -> int:
        """Return floor(x * 2**bits). Unless it is named, x is the context's constant."""
        bits = operator.index(bits)
        count = max(1, (bits + 3) // 4)
        changes = dict([c_setting("base", 16)])
        if constant is not None:
            changes.update([c_setting("constant", constant)])

        def hex_digits(pointer: int) -> str:
            try:
                for flag, text in changes.items():
                    check(pointer, library.milu_set(pointer, flag, text))
                return _digits(pointer, count)
            finally:
                for flag in changes:
                    check(pointer, library.milu_set(pointer, flag, self._settings.get(flag)))

        return int(self._handle.perform(hex_digits).replace(".", ""), 16) >> (4 * count - bits)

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
