"""The contexts that the module's integer functions keep between calls, for their tables.

A call takes its context out of the list and puts it back afterwards. So no two threads share one,
and no lock is needed that a fork or a Ctrl-C could leave held.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from ._context import Context, idle_contexts
from ._handle import Result
from ._integers import Integers
from ._system import before_fork

IDLE_CONTEXTS_MAX = 4

# A context's workspace grows with its longest operands, so it is not kept after longer ones.
KEPT_LIMBS_MAX = 2**20

# Their threads would make Python warn of a fork in a process with threads.
before_fork(idle_contexts.clear)


class _Shared(Integers):
    """One set of options, for any number of threads."""

    def __init__(self, **options: Any) -> None:
        self._options = options

    def _take(self) -> Context:
        for entry in idle_contexts[::-1]:
            if entry[0] is self:
                try:
                    idle_contexts.remove(entry)
                    return entry[1]
                except ValueError:  # another thread came first
                    pass
        return Context(**self._options)

    def _perform(self, limbs: int, job: Callable[..., Result], *arguments: object) -> Result:
        context = self._take()
        if limbs > KEPT_LIMBS_MAX:
            with context:
                return context._perform(limbs, job, *arguments)
        result = context._perform(limbs, job, *arguments)
        idle_contexts.append((self, context))
        del idle_contexts[:-IDLE_CONTEXTS_MAX]
        return result


default = _Shared()

# Typed, because threads=True is an error although it equals threads=1.
_shared_for = functools.lru_cache(maxsize=64, typed=True)(_Shared)


def with_options(options: Mapping[str, Any]) -> Integers:
    if "progress" not in options:  # which would keep the caller's objects alive
        try:
            return _shared_for(**options)
        except TypeError:  # a value cannot be hashed
            pass
    return Context(**options)
