"""One milu_context: its lifetime, and calls on it that Ctrl-C can stop.

Python runs signal handlers only on the main thread, between any two of its steps. So each call runs
on a thread of its own, which no KeyboardInterrupt can reach, and that thread alone marks the
context busy and idle. The caller only waits, and uses no lock that is written in Python (as in
threading.Event or Thread.start), because an exception can leave one of those held.

A call of a few milliseconds needs no stopping. It runs on the caller's thread, and only a `with`
statement marks the context busy, which no exception can leave half done.
"""

from __future__ import annotations

import _thread
import operator
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import BY_STATUS, Error, InvalidError, NoMemoryError
from ._library import library
from ._options import respell

Result = TypeVar("Result")

# A signal that comes to another thread, or just before a wait, does not end the wait. Its handler
# runs when the wait times out.
_WAIT_SECONDS = 0.05


def c_count(value: int, name: str) -> int:
    """Refuse what ctypes would silently wrap."""
    count = operator.index(value)
    if not 0 <= count < 2**64:
        raise InvalidError(f"{name} must be from 0 to 2**64 - 1")
    return count


def check(pointer: int, status: int) -> None:
    """Raise the exception for a status that a call on this context has just returned."""
    if status:
        message = library.milu_message(pointer).decode(errors="replace")
        raise BY_STATUS.get(status, Error)(respell(message))


class _Call:
    def __init__(self) -> None:
        self.process = os.getpid()
        self.abandoned = False  # by its caller, so it must not start
        self.result: Any = None
        self.raised: BaseException | None = None
        self.ended = False
        self._pending = threading.Lock()
        self._pending.acquire()

    def end(self) -> None:
        self.ended = True
        self._pending.release()

    def wait(self) -> None:
        while not self.ended:
            self._pending.acquire(timeout=_WAIT_SECONDS)


# A call that was running at a fork never ends in the child. Its entry stays, which keeps the
# half-changed context from being used or destroyed there.
_running: dict[Handle, _Call] = {}


class Handle:
    def __init__(self) -> None:
        self.pointer: int = library.milu_create()
        if not self.pointer:
            raise NoMemoryError("no memory for a context")
        self._destroy = weakref.finalize(self, library.milu_destroy, self.pointer)
        self._destroy.atexit = False  # a daemon thread may still be using it
        self._cancelled = False  # until milu_resume
        self._guards: dict[int, threading.RLock] = {}
        self._in_brief_call = threading.Lock()
        self._brief_process = 0  # that made the latest brief call

    @property
    def _guard(self) -> threading.RLock:
        """One for each process, since a thread that held the parent's is not in the child."""
        process = os.getpid()
        return self._guards.get(process) or self._guards.setdefault(process, threading.RLock())

    def _is_orphan(self) -> bool:
        if self._in_brief_call.locked():
            return self._brief_process != os.getpid()
        return self in _running and _running[self].process != os.getpid()

    def _require_idle(self) -> None:
        if not self._destroy.alive:
            raise InvalidError("the context is closed")
        if self in _running or self._in_brief_call.locked():
            if self._is_orphan():
                raise Error("the context was in the middle of a call at a fork; make a new one")
            raise Error("the context is in the middle of a call; give each thread its own")

    def close(self) -> None:
        with self._guard:
            if self._is_orphan():
                self._destroy.detach()
            elif self._destroy.alive:
                self._require_idle()
                self._destroy()

    def cancel(self) -> None:
        with self._guard:
            if self in _running:
                self._cancelled = True
                library.milu_cancel(self.pointer)

    def shield(self, callback: Callable[[], object]) -> bool:
        """Run a callback for C, which no exception can cross: it stops the call and is kept."""
        call = _running[self]
        if call.raised is None:
            try:
                callback()
            except BaseException as raised:
                call.raised = raised
                self.cancel()
        return call.raised is None

    def ask(self, function: Any, *arguments: object) -> Any:
        """Make a call that returns at once and cannot fail."""
        with self._guard:
            self._require_idle()
            return function(self.pointer, *arguments)

    def run(self, function: Any, *arguments: object) -> None:
        """Make a call that returns a status. The arguments must own the memory that they name."""
        self.perform(lambda pointer: check(pointer, function(pointer, *arguments)))

    def perform_briefly(self, job: Callable[..., Result], *arguments: object) -> Result:
        """As perform, on this thread. The job cannot be cancelled, and must make no callback."""
        with self._guard:
            self._require_idle()
            if self._cancelled:
                self._resume()
            self._brief_process = os.getpid()
            with self._in_brief_call:
                return job(self.pointer, *arguments)

    def perform(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Return job(pointer, *arguments). Once cancelled, all its calls to the library fail."""
        call = _Call()
        try:
            _thread.start_new_thread(self._work, (call, job, arguments))
            call.wait()
        except BaseException:
            call.abandoned = True
            while True:
                try:
                    self._stop(call)
                    break
                except KeyboardInterrupt:  # the first one is still to be raised
                    pass
            raise
        if call.raised is not None:
            raise call.raised
        result: Result = call.result
        return result

    def _resume(self) -> None:
        library.milu_resume(self.pointer)
        self._cancelled = False

    def _stop(self, call: _Call) -> None:
        with self._guard:
            if _running.get(self) is not call:
                return
            self.cancel()
        call.wait()

    def _work(self, call: _Call, job: Callable[..., object], arguments: tuple[object, ...]) -> None:
        try:
            with self._guard:
                if call.abandoned:
                    return
                self._require_idle()
                self._resume()
                _running[self] = call
            call.result = job(self.pointer, *arguments)
        except BaseException as raised:
            if call.raised is None:  # a callback's exception is the cause of any other
                call.raised = raised
        finally:
            with self._guard:
                if _running.get(self) is call:
                    del _running[self]
            call.end()
