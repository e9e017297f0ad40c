"""The product of many integers, by a tree that is balanced by length.

Each node splits its factors where their lengths add up to half, so its two operands are about
equally long. Short nodes use the numbers' own operator. Long ones use the library, and pass limbs
up to their parents, since converting an int costs about as much as multiplying it.
"""

from __future__ import annotations

import bisect
import math
import operator
from collections.abc import Iterator
from typing import Any

from ._crossovers import is_narrow
from ._kinds import INT, KINDS, Limbs, find_kind
from ._long import multiply_limbs

# Neighbours are multiplied at once up to this length, so that millions of short factors need no
# node each.
_RUN_BITS = 2048


class ProductTree:
    def __init__(self, start: Any) -> None:
        self._kind = INT
        self._factors: list[Any] = []
        self._ends = [0]  # running totals of the factors' lengths
        self._add(start)

    @property
    def bits(self) -> int:
        return self._ends[-1]

    def gather(self, values: Iterator[Any]) -> list[Any]:
        """Take the values up to the first that is no integer. Return that one, if any."""
        run, bits = 1, 0
        for value in values:
            if type(value) not in KINDS and not find_kind(type(value)):
                self._add(run)
                return [value]
            bits += value.bit_length()
            if bits < _RUN_BITS:
                run *= value
            else:
                self._add(run)
                run, bits = value, value.bit_length()
        self._add(run)
        return []

    def _add(self, factor: Any) -> None:
        if self._kind is INT:
            self._kind = KINDS[type(factor)]
        self._factors.append(factor)
        self._ends.append(self._ends[-1] + factor.bit_length())

    def is_long(self) -> bool:
        if self._is_short(0, len(self._factors)) or not all(self._factors):
            return False
        longest = max(map(operator.sub, self._ends[1:], self._ends))
        return not is_narrow(longest, self.bits - longest, self._kind.crossovers.mul_narrow)

    def multiply_short(self) -> Any:
        if not all(self._factors):
            return math.prod(self._factors, start=0)  # a zero of the right type
        return self._product(0, len(self._factors))

    def multiply_long(self, pointer: int) -> Any:
        """A job for Handle.perform."""
        negative = sum(factor < 0 for factor in self._factors) % 2 == 1
        return self._kind.finish(self._magnitude(pointer, 0, len(self._factors)), negative)

    def _is_short(self, low: int, high: int) -> bool:
        half = (self._ends[high] - self._ends[low]) // 2
        return high - low == 1 or half * half < self._kind.crossovers.mul_area

    def _middle(self, low: int, high: int) -> int:
        half = (self._ends[low] + self._ends[high]) // 2
        middle = bisect.bisect_left(self._ends, half, low + 1, high - 1)
        if middle > low + 1 and half - self._ends[middle - 1] < self._ends[middle] - half:
            return middle - 1
        return middle

    def _product(self, low: int, high: int) -> Any:
        if high - low == 1:
            return self._factors[low]
        middle = self._middle(low, high)
        return self._product(low, middle) * self._product(middle, high)

    def _magnitude(self, pointer: int, low: int, high: int) -> Limbs:
        if self._is_short(low, high):
            return self._kind.read(self._product(low, high))
        middle = self._middle(low, high)
        left, right = self._magnitude(pointer, low, middle), self._magnitude(pointer, middle, high)
        return multiply_limbs(pointer, self._kind, left, right)
