"""Signed arithmetic on long integers, by the library's functions for magnitudes.

Each function is a job for Handle.perform, so its first argument is the milu_context.
"""

from __future__ import annotations

import ctypes
from typing import Any

from ._errors import InvalidError
from ._handle import check
from ._kinds import INT, Kind, Limbs
from ._library import library
from ._literal import Text, are_digits, invalid_literal, split_literal


def multiply_limbs(pointer: int, kind: Kind, a: Limbs, b: Limbs) -> Limbs:
    product = kind.reserve(a.count + b.count)
    check(pointer, library.milu_mul(pointer, product.data, a.data, a.count, b.data, b.count))
    return product


def multiply(pointer: int, kind: Kind, a: Any, b: Any) -> Any:
    left = kind.read(a)
    is_square = a is b or (type(a) is type(b) and a == b)
    product = multiply_limbs(pointer, kind, left, left if is_square else kind.read(b))
    return kind.finish(product, (a < 0) != (b < 0))


def divide(pointer: int, kind: Kind, a: Any, b: Any) -> tuple[Any, Any]:
    top, bottom = kind.read(a), kind.read(b)
    whole, rest = kind.reserve(max(0, top.count - bottom.count + 1)), kind.reserve(bottom.count)
    status = library.milu_divrem(
        pointer, whole.data, whole.count, rest.data, top.data, top.count, bottom.data, bottom.count
    )
    check(pointer, status)
    signs_differ = (a < 0) != (b < 0)
    quotient, remainder = kind.finish(whole, signs_differ), kind.finish(rest, a < 0)
    if signs_differ and remainder:  # Python rounds down, not towards zero
        return quotient - 1, remainder + b
    return quotient, remainder


def square_root(pointer: int, kind: Kind, a: Any) -> Any:
    square = kind.read(a)
    root, unused = kind.reserve((square.count + 1) // 2), INT.reserve(square.count)
    check(pointer, library.milu_sqrtrem(pointer, root.data, unused.data, square.data, square.count))
    return kind.finish(root)


def to_text(pointer: int, kind: Kind, a: Any, base: int) -> str:
    number = kind.read(a)
    size = library.milu_text_size(number.count, base)
    text = bytearray(1 + size)
    text[0] = ord("-")
    digits, length = ctypes.byref(ctypes.c_char.from_buffer(text), 1), ctypes.c_size_t()
    status = library.milu_to_text(pointer, digits, size, length, number.data, number.count, base)
    check(pointer, status)
    return str(memoryview(text)[0 if a < 0 else 1 : 1 + length.value], "ascii")


def from_text(pointer: int, kind: Kind, text: Text, base: int) -> Any:
    negative, digits = split_literal(text, base)
    number = kind.reserve(library.milu_text_limbs(len(digits), base))
    status = library.milu_from_text(pointer, number.data, number.count, digits, len(digits), base)
    try:
        check(pointer, status)
    except InvalidError:
        if are_digits(digits, base):
            raise
        raise invalid_literal(text, base) from None
    return kind.finish(number, negative)
