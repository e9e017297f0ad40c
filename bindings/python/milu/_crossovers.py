"""The sizes from which the library beats a number's own operators, with the call's cost counted.

From `bench.py crossovers`, on one thread with AVX-512. Sizes are in bits. The area of a product
is the length of one factor times that of the other. For a division, the factors are the divisor
and the quotient.
"""

from __future__ import annotations

from typing import NamedTuple

NEVER = 2**63

# GMP would hold the GIL for about 0.1 s, so the library is used however narrow a factor is.
LONG_AREA = 2**40

# A narrower factor makes one pass over the other, as any conversion does.
PASS_BITS = 256


class Crossovers(NamedTuple):
    mul_area: int
    mul_narrow: int  # the shorter factor, whatever the area
    div_area: int
    div_narrow: int
    isqrt: int
    prod: int  # all factors together
    to_text: dict[int, int]  # for each base
    from_text: dict[int, int]  # the same, but in characters


FOR_INT = Crossovers(
    mul_area=4000**2,
    mul_narrow=300,
    div_area=2700**2,
    div_narrow=260,
    isqrt=4000,
    prod=10_000,
    to_text={10: 3200, 16: NEVER},
    from_text={10: 1400, 16: NEVER},
)

FOR_MPZ = Crossovers(
    mul_area=18_000**2,
    mul_narrow=3400,
    div_area=22_000**2,
    div_narrow=11_000,
    isqrt=115_000,
    prod=45_000,
    to_text={10: 45_000, 16: 300_000},
    from_text={10: 9000, 16: 9000},
)


# Sends all that it can to the library, for tests and for measuring the others.
ALWAYS = Crossovers(1, 0, 1, 0, 0, 0, {10: 0, 16: 0}, {10: 0, 16: 0})


def is_narrow(x_bits: int, y_bits: int, narrow: int) -> bool:
    """Whether one factor is too short for the library to gain anything."""
    bits = x_bits if x_bits < y_bits else y_bits
    return bits < narrow and (x_bits * y_bits < LONG_AREA or bits < PASS_BITS)
