"""The integer operations, each of which chooses between the number's own operator and the library.

A call of a Python function costs a short operation much of its time, so the tests for short
operands stand in the methods themselves.
"""

# gmpy2 declares no types, so an operand is Any, and typing.cast would be one more call.
# mypy: warn-return-any=False

from __future__ import annotations

import builtins
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, SupportsIndex, TypeVar

from . import _long
from ._crossovers import is_narrow
from ._errors import InvalidError
from ._handle import Result
from ._kinds import INT, KINDS, PAIR_KINDS, as_integer, find_kind
from ._literal import Text
from ._product_tree import ProductTree

Factor = TypeVar("Factor")

_TEXTS = (str, bytes, bytearray)


def _as_base(value: SupportsIndex) -> int:
    base = int(operator.index(value))
    if base not in (10, 16):
        raise InvalidError("base must be 10 or 16")
    return base


class Integers:
    """Arithmetic on int and gmpy2.mpz. If an operand is an mpz, so is the result."""

    _options_tried = False

    def _perform(self, limbs: int, job: Callable[..., Result], *arguments: object) -> Result:
        """Run a job of Handle.perform, whose operands have about that many limbs."""
        raise NotImplementedError

    def _try_options(self) -> None:
        """A missing device shows only in use, and must be an error for short operands too."""
        self._perform(2, _long.multiply, INT, 1, 1)
        self._options_tried = True

    def mul(self, a: SupportsIndex, b: SupportsIndex) -> int:
        """Return a * b."""
        if not self._options_tried:
            self._try_options()
        x: Any = a
        y: Any = b
        kind = PAIR_KINDS.get((type(x), type(y)))
        if kind is None:
            return self.mul(as_integer(x), as_integer(y))
        x_bits, y_bits, limits = x.bit_length(), y.bit_length(), kind.crossovers
        if x_bits * y_bits < limits.mul_area or is_narrow(x_bits, y_bits, limits.mul_narrow):
            return x * y
        return self._perform((x_bits + y_bits) // 64, _long.multiply, kind, x, y)

    def divmod(self, a: SupportsIndex, b: SupportsIndex) -> tuple[int, int]:
        """Return a // b and a % b."""
        if not self._options_tried:
            self._try_options()
        x: Any = a
        y: Any = b
        kind = PAIR_KINDS.get((type(x), type(y)))
        if kind is None:
            return self.divmod(as_integer(x), as_integer(y))
        y_bits, limits = y.bit_length(), kind.crossovers
        q_bits = x.bit_length() - y_bits
        if q_bits * y_bits < limits.div_area or is_narrow(q_bits, y_bits, limits.div_narrow):
            return divmod(x, y)
        return self._perform((q_bits + y_bits) // 64, _long.divide, kind, x, y)

    def isqrt(self, a: SupportsIndex) -> int:
        """Return the square root of a, rounded down."""
        if not self._options_tried:
            self._try_options()
        x: Any = a
        kind = KINDS.get(type(x))
        if kind is None:
            return self.isqrt(as_integer(x))
        if x.bit_length() < kind.crossovers.isqrt or x < 0:
            return kind.isqrt(x)
        return self._perform(x.bit_length() // 64, _long.square_root, kind, x)

    def prod(self, values: Iterable[Factor], *, start: Factor | int = 1) -> Factor | int:
        """Return the product of `start` and the values, as math.prod does."""
        if not self._options_tried:
            self._try_options()
        factors: Iterator[Any] = iter(values)
        product: Any = start
        bits = product.bit_length() if type(product) is int else 0
        limit = INT.crossovers.prod
        for factor in factors:  # in math.prod's order, while that is the fastest
            try:
                bits += factor.bit_length()
            except (AttributeError, TypeError):
                return math.prod(factors, start=product * factor)
            if bits >= limit:
                limit = KINDS.get(type(factor), INT).crossovers.prod  # an mpz's is higher
                if bits >= limit:
                    return self._prod_by_tree(itertools.chain([factor], factors), product)
            product = product * factor
        return product

    def _prod_by_tree(self, values: Iterator[Any], start: Any) -> Any:
        """Only the integers at the front are regrouped. The rest are multiplied in their order."""
        if not find_kind(type(start)):
            return math.prod(values, start=start)
        tree = ProductTree(start)
        others = tree.gather(values)
        if tree.is_long():
            product = self._perform(tree.bits // 64, tree.multiply_long)
        else:
            product = tree.multiply_short()
        return math.prod(itertools.chain(others, values), start=product) if others else product

    def to_str(self, a: SupportsIndex, base: int = 10) -> str:
        """Return str(a), or format(a, "x") in base 16, however long it is."""
        if not self._options_tried:
            self._try_options()
        x: Any = a
        kind = KINDS.get(type(x))
        if kind is None or type(base) is not int or (base != 10 and base != 16):
            return self.to_str(as_integer(x), _as_base(base))
        if x.bit_length() < kind.crossovers.to_text[base]:
            try:
                return str(+x) if base == 10 else f"{x:x}"  # +True is 1
            except ValueError:  # past sys.set_int_max_str_digits
                pass
        return self._perform(x.bit_length() // 64, _long.to_text, kind, x, base)

    def from_str(self, text: Text, base: int = 10, *, type: builtins.type = int) -> int:
        """Return int(text, base), however long it is. `type` may be gmpy2.mpz."""
        if not self._options_tried:
            self._try_options()
        kind = INT if type is int else KINDS.get(type) or find_kind(type)
        if kind is None or type is bool:
            raise TypeError("type must be int or gmpy2.mpz")
        if base.__class__ is not int or (base != 10 and base != 16):
            base = _as_base(base)
        if not isinstance(text, _TEXTS):
            raise TypeError(f"text must be str, bytes or bytearray, not {text.__class__.__name__}")
        if len(text) < kind.crossovers.from_text[base]:
            try:
                return kind.from_text(text, base)
            except ValueError:  # bad text, or only past sys.set_int_max_str_digits
                pass
        return self._perform(len(text) // 16, _long.from_text, kind, text, base)
