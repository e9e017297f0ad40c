"""The two kinds of integer, int and gmpy2.mpz, and their way to and from the library's limbs."""

from __future__ import annotations

import ctypes
import math
import operator
import sys
from collections.abc import Callable
from typing import Any

from ._crossovers import FOR_INT, FOR_MPZ

_MPZ_LIMBS_MAX = 2**31 - 1  # GMP aborts past it


class Limbs:
    """A magnitude in `count` 64-bit words. ctypes takes `data` for their address."""

    __slots__ = ("count", "data", "owner")

    def __init__(self, data: bytes | int, count: int, owner: Any = None) -> None:
        self.data = data
        self.count = count
        self.owner = owner  # of the memory, if `data` is only an address


class Kind:
    """Python's int."""

    def __init__(self) -> None:
        self.crossovers = FOR_INT
        # For short operands.
        self.isqrt: Callable[[Any], Any] = math.isqrt
        self.from_text: Callable[[Any, int], Any] = int

    def read(self, number: Any) -> Limbs:
        count = (number.bit_length() + 63) // 64
        return Limbs(abs(number).to_bytes(8 * count, "little"), count)

    def reserve(self, count: int) -> Limbs:
        """Room for a result. A new bytes object may be filled by C while nobody else has it, and
        int.from_bytes would copy any other buffer."""
        return Limbs(bytes(8 * count), count)

    def finish(self, result: Limbs, negative: bool = False) -> Any:
        """The number in limbs that came from `reserve`."""
        assert isinstance(result.data, bytes)
        magnitude = int.from_bytes(result.data, "little")
        return -magnitude if negative else magnitude


class _MpzObject(ctypes.Structure):
    """MPZ_Object of gmpy2.h, which is gmpy2's interface for C."""

    _fields_ = (
        ("head", ctypes.c_char * object.__basicsize__),
        ("allocated", ctypes.c_int),
        ("size", ctypes.c_int),
        ("limbs", ctypes.c_void_p),
        ("hash", ctypes.c_ssize_t),
    )


class MpzKind(Kind):
    """gmpy2.mpz, whose limbs are already laid out as the library's."""

    def __init__(self, gmpy2: Any) -> None:
        self.crossovers = FOR_MPZ
        self.isqrt = gmpy2.isqrt
        self.from_text = self._from_text
        self._mpz, self._xmpz = gmpy2.mpz, gmpy2.xmpz
        # Only an xmpz tells where its limbs are, and making one copies them.
        self.reads_in_place = (
            sys.implementation.name == "cpython"  # where id() is the address
            and gmpy2.mpz.__basicsize__ == ctypes.sizeof(_MpzObject)
        )

    def _from_text(self, text: Any, base: int) -> Any:
        """mpz reads faster than int, but also takes text that int refuses."""
        if base == 10 and len(text) > 100:
            plain = (text.encode() if isinstance(text, str) else bytes(text)).strip()
            if plain.removeprefix(b"-").isdigit():
                return self._mpz(plain)
        return self._mpz(int(text, base))

    def read(self, number: Any) -> Limbs:
        if isinstance(number, int):
            return super().read(number)
        if self.reads_in_place:
            fields = _MpzObject.from_address(id(number))
            return Limbs(fields.limbs, abs(fields.size), number)
        copy = self._xmpz(number)
        return Limbs(copy.limbs_read(), copy.num_limbs(), copy)

    def reserve(self, count: int) -> Limbs:
        if count > _MPZ_LIMBS_MAX:
            raise OverflowError("the result is too long for an mpz; use int")
        result = self._xmpz()
        return Limbs(result.limbs_write(count or 1), count, result)

    def finish(self, result: Limbs, negative: bool = False) -> Any:
        result.owner.limbs_finish(-result.count if negative else result.count)
        return result.owner.make_mpz()  # which takes the limbs over


INT = Kind()

# The kind of the result, for the operands' exact types. mpz is added when it is first met.
KINDS: dict[type, Kind] = {int: INT, bool: INT}
PAIR_KINDS: dict[tuple[type, type], Kind] = {(a, b): INT for a in KINDS for b in KINDS}


def find_kind(number_type: type) -> Kind | None:
    """gmpy2 is never imported here: a caller who has an mpz has done that."""
    gmpy2 = sys.modules.get("gmpy2")
    if number_type not in KINDS and number_type is getattr(gmpy2, "mpz", None):
        kind = MpzKind(gmpy2)
        for other in (int, bool, number_type):
            PAIR_KINDS[number_type, other] = PAIR_KINDS[other, number_type] = kind
        KINDS[number_type] = kind
    return KINDS.get(number_type)


def as_integer(value: Any) -> Any:
    """The same number, with a type that is in KINDS."""
    gmpy2: Any = sys.modules.get("gmpy2")
    if type(value) is getattr(gmpy2, "xmpz", None):
        value = gmpy2.mpz(value)  # a copy, since an xmpz can change during the call
    if find_kind(type(value)):
        return value
    return int.__index__(operator.index(value))  # before Python 3.10, index keeps a subclass
