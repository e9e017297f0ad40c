"""Find the RSA moduli that share a prime with another, by a product tree and a remainder tree.

The method is Bernstein's. Heninger, Durumeric, Wustrow and Halderman used it on real keys in 2012.

    python batch_gcd.py COUNT [gmpy2]

It makes COUNT toy moduli of 256 bits, of which the first and the last share a prime. With `gmpy2`
it leaves milu out.
"""

from __future__ import annotations

import operator
import random
import sys
import time
from collections.abc import Callable
from typing import Any

import gmpy2

import milu

Operation = Callable[[Any, Any], Any]


def shared_factors(moduli: list[Any], mul: Operation, divide: Operation) -> list[Any]:
    """Return the gcd of each modulus with the product of all the others."""
    tree = [moduli]
    while len(tree[-1]) > 1:
        level = tree[-1]
        odd_one = level[len(level) // 2 * 2 :]
        tree.append([mul(a, b) for a, b in zip(level[::2], level[1::2])] + odd_one)
    remainders = tree.pop()
    for level in reversed(tree):
        remainders = [divide(remainders[i // 2], mul(n, n))[1] for i, n in enumerate(level)]
    return [gmpy2.gcd(remainder // n, n) for remainder, n in zip(remainders, moduli)]


def main() -> None:
    count = int(sys.argv[1])
    generator = random.Random(1)
    primes = [gmpy2.next_prime(generator.getrandbits(127) | 1 << 127) for _ in range(2 * count)]
    primes[-1] = primes[0]
    moduli = [p * q for p, q in zip(primes[::2], primes[1::2])]

    started = time.perf_counter()
    if sys.argv[2:] == ["gmpy2"]:
        factors = shared_factors(moduli, operator.mul, divmod)
    else:
        factors = shared_factors(moduli, milu.mul, milu.divmod)
    print(f"{time.perf_counter() - started:.2f} s", file=sys.stderr)
    for index, factor in enumerate(factors):
        if factor != 1:
            print(f"modulus {index} has the factor {factor}")


if __name__ == "__main__":
    main()
