"""The integer functions against Python's own operators, for int and for gmpy2.mpz."""

import itertools
import math
import random
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from typing import Any
from unittest import mock

import milu
from milu import _context, _crossovers, _kinds, _shared

try:
    import gmpy2
except ImportError:
    gmpy2 = None

B = 2**64
SIGNS = list(itertools.product((1, -1), repeat=2))


def around(*numbers: int) -> list[int]:
    return [number + step for number in numbers for step in (-1, 0, 1)]


def decimal_text(number: int) -> str:
    """str(number), in pieces that are under any limit on its length."""
    if number < 0:
        return "-" + decimal_text(-number)
    digits = number.bit_length() // 7
    if digits < 250:
        return str(number)
    high, low = divmod(number, 10**digits)
    return decimal_text(high) + decimal_text(low).zfill(digits)


class Index:
    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


class Ints(unittest.TestCase):
    type: Any = int

    def setUp(self) -> None:
        self.random = random.Random(1)
        self.kind = _kinds.find_kind(self.type)
        self.crossovers = self.kind.crossovers

    def number(self, bits: int) -> int:
        return self.random.getrandbits(bits) | 1 << (bits - 1)

    def always_by_library(self) -> Any:
        return mock.patch.object(self.kind, "crossovers", _crossovers.ALWAYS)

    def assert_number(self, found: Any, wanted: int) -> None:
        self.assertIs(type(found), self.type)
        self.assertTrue(found == wanted, f"a result of {wanted.bit_length()} bits is wrong")

    def check_mul(self, a: int, b: int) -> None:
        product = a * b
        for a_sign, b_sign in SIGNS:
            found = milu.mul(self.type(a_sign * a), self.type(b_sign * b))
            self.assert_number(found, a_sign * b_sign * product)

    def check_divmod(self, a: int, b: int) -> None:
        for a_sign, b_sign in SIGNS:
            found = milu.divmod(self.type(a_sign * a), self.type(b_sign * b))
            self.assertIs(type(found), tuple)
            for part, wanted in zip(found, divmod(a_sign * a, b_sign * b)):
                self.assert_number(part, wanted)

    def check_text(self, a: int) -> None:
        for base, digits in ((10, decimal_text(a)), (16, format(a, "x"))):
            for number, text in ((a, digits), (-a, "-" + digits if a else digits)):
                self.assertTrue(milu.to_str(self.type(number), base) == text, text[:50])
                self.assert_number(milu.from_str(text, base, type=self.type), number)

    def check_prod(self, factors: list[int]) -> None:
        wanted, typed = math.prod(factors), [self.type(factor) for factor in factors]
        self.assert_number(milu.prod(typed), wanted)
        self.assert_number(milu.prod(iter(typed), start=-3), -3 * wanted)

    def test_all_pairs_of_short_hard_numbers(self) -> None:
        numbers = [*around(1, B, B**2, B**5, 10**19, 10**38), self.number(700)]
        for lowered in (mock.patch.dict({}), self.always_by_library()):
            with lowered:
                for a in numbers:
                    self.check_text(a)
                    self.assert_number(milu.isqrt(self.type(a)), math.isqrt(a))
                    for b in numbers:
                        self.check_mul(a, b)
                        if b:
                            self.check_divmod(a, b)

    def shapes(self, area: int, narrow: int) -> list[tuple[int, int]]:
        square = [(bits, bits) for bits in around(math.isqrt(area))]
        return square + [(4 * area // narrow, bits) for bits in around(narrow)] + [(10**6, 3)]

    def test_mul_at_the_crossovers(self) -> None:
        for long, short in self.shapes(self.crossovers.mul_area, self.crossovers.mul_narrow):
            a, b = self.number(long), self.number(short)
            self.check_mul(a, b)
            self.check_mul(b, a)
        self.check_mul(B**1000 - 1, B**1000 - 1)

    def test_divmod_at_the_crossovers(self) -> None:
        for long, short in self.shapes(self.crossovers.div_area, self.crossovers.div_narrow):
            a = self.number(long + short)
            self.check_divmod(a, self.number(short))
            self.check_divmod(a, self.number(long))
            self.check_divmod(self.number(short), a)

    def test_hard_divisors(self) -> None:
        for divisor in around(B**400):
            for a in around(divisor * self.number(30_000), B**800):
                self.check_divmod(a, divisor)

    def test_isqrt(self) -> None:
        roots = [self.number(bits) for bits in around(self.crossovers.isqrt // 2)]
        for root in [*roots, B**1000, B**1000 - 1]:
            square = root * root
            for a, wanted in [(square - 1, root - 1), (square, root), (square + 1, root)]:
                self.assert_number(milu.isqrt(self.type(a)), wanted)

    def test_text_at_the_crossovers(self) -> None:
        for base in (10, 16):
            lengths = [self.crossovers.to_text[base], self.crossovers.from_text[base]]
            if _crossovers.NEVER not in lengths:
                for bits in around(lengths[0]):
                    self.check_text(self.number(bits))
                for a in around(base ** (lengths[1] - 2), base ** (lengths[1] - 1)):
                    self.check_text(a)
        for a in around(10**20_000, B**1000):
            self.check_text(a)

    def test_on_a_thread_of_its_own(self) -> None:
        with mock.patch.object(_context, "BRIEF_LIMBS", 0):
            a, b = self.number(120_000), self.number(30_000)
            self.check_mul(a, b)
            self.check_divmod(a, b)
            self.check_text(b)
            self.check_prod([a, -b, b])
            self.assert_number(milu.isqrt(self.type(a)), math.isqrt(a))
            self.assertRaises(ValueError, milu.from_str, "1" * 20_000 + "x", type=self.type)

    def test_prod(self) -> None:
        for count in (1, 2, 3, 1000, 1500, 5000):
            self.check_prod(list(range(1, count + 1)))
        for bits in around(self.crossovers.prod):
            self.check_prod([self.number(bits - 4000), -self.number(2000), self.number(2000)])
        uneven = [self.random.choice((1, -1)) * self.number(2 ** (n % 15)) for n in range(100)]
        self.check_prod(uneven)
        self.check_prod([*uneven, 0])
        self.check_prod([self.number(200_000), 3])
        self.check_prod([1] * 5000 + [B**700 - 1] * 2 + [-1] * 5001)
        with self.always_by_library():
            self.check_prod(list(range(-1999, 0)))

    def test_errors(self) -> None:
        for a in (self.type(5), self.type(B**3000)):
            self.assertRaises(ZeroDivisionError, milu.divmod, a, self.type(0))
            self.assertRaises(ValueError, milu.isqrt, -a)
            for bad in (1.0, "1", None):
                self.assertRaises(TypeError, milu.mul, a, bad)
                self.assertRaises(TypeError, milu.divmod, bad, a)
                self.assertRaises(TypeError, milu.isqrt, bad)
                self.assertRaises(TypeError, milu.to_str, bad)
            self.assertRaises(TypeError, milu.to_str, a, 10.0)
            self.assertRaisesRegex(ValueError, "10 or 16", milu.to_str, a, 8)
        self.assertRaises(TypeError, milu.from_str, 1, type=self.type)
        self.assertRaises(TypeError, milu.from_str, "1", 10.0, type=self.type)
        self.assertRaises(TypeError, milu.from_str, "1", type=float)
        self.assertRaisesRegex(ValueError, "10 or 16", milu.from_str, "1", 0, type=self.type)

    def check_literal(self, text: Any, base: int) -> None:
        try:
            wanted = int(text, base)
        except ValueError:
            with self.assertRaisesRegex(ValueError, "invalid literal", msg=ascii(text)):
                milu.from_str(text, base, type=self.type)
        else:
            self.assert_number(milu.from_str(text, base, type=self.type), wanted)

    def test_from_str_takes_what_int_takes(self) -> None:
        pieces = [*"+-_ \n\0\x1c\xa0\u2003\ud800٣５²07aFgx.", "0x", "0X", "0b", "12", "9" * 120]
        texts = [
            "".join(self.random.choices(pieces, k=self.random.randrange(5))) for _ in range(1200)
        ]
        texts += ["0x_f", "0x__f", "-0x_f_F\n", "0_xf", "0x0x1", "0x-1", " +0_0 ", "1__2", "-0"]
        for lowered in (mock.patch.dict({}), self.always_by_library()):
            with lowered:
                for text, base in itertools.product(texts, (10, 16)):
                    self.check_literal(text, base)
                    encoded = text.encode(errors="replace")
                    self.check_literal(self.random.choice((bytes, bytearray))(encoded), base)

    def test_long_literals(self) -> None:
        for text in ["\t+" + "9" * 12_000 + "\n", "0" * 50_000 + "_999" * 4000, "９" * 12_000]:
            self.assert_number(milu.from_str(text, type=self.type), 10**12_000 - 1)
        self.assert_number(milu.from_str("-" + "0" * 50_000, type=self.type), 0)
        for base, place in itertools.product((10, 16), (0, 25_000, 50_000)):
            with self.assertRaisesRegex(ValueError, "invalid literal") as caught:
                milu.from_str("1" * place + "g" + "1" * (50_000 - place), base, type=self.type)
            self.assertLess(len(str(caught.exception)), 300)

    if hasattr(sys, "set_int_max_str_digits"):

        def test_under_the_lowest_limit_on_digits(self) -> None:
            self.addCleanup(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
            sys.set_int_max_str_digits(640)
            for a in around(10**640, 10**900, 10**1300):
                self.check_text(a)
            self.assert_number(milu.from_str("1_0" * 400, type=self.type), 10**801 // 99)


@unittest.skipUnless(gmpy2, "gmpy2 is not installed")
class Mpzs(Ints):
    type = gmpy2 and gmpy2.mpz

    def test_mixed_with_int_and_xmpz(self) -> None:
        for bits in (10, 50_000):
            a, b = -self.number(2 * bits), self.number(bits)
            for one, other in [(int, gmpy2.mpz), (gmpy2.mpz, int), (gmpy2.xmpz, Index)]:
                self.assert_number(milu.mul(one(a), other(b)), a * b)
                for part, wanted in zip(milu.divmod(one(a), other(b)), divmod(a, b)):
                    self.assert_number(part, wanted)
            self.assert_number(milu.prod([a, b, gmpy2.mpz(1), a]), a * b * a)
            self.assert_number(milu.prod([a, b], start=gmpy2.mpz(2)), 2 * a * b)

    def test_results_hash_as_ints(self) -> None:
        a = self.number(50_000)
        self.assertEqual(hash(milu.mul(gmpy2.mpz(a), -a)), hash(-a * a))

    def test_operands_are_read_in_place_or_from_a_copy(self) -> None:
        self.assertTrue(self.kind.reads_in_place)
        with mock.patch.object(self.kind, "reads_in_place", False):
            self.check_divmod(self.number(60_000), self.number(30_000))

    def test_gmpy2_is_left_to_the_caller(self) -> None:
        program = "import milu, sys; milu.prod([9**9999, 7**9999]); print(*sys.modules)"
        modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
        self.assertIn("milu", modules)
        self.assertNotIn("gmpy2", modules)


class OtherTypes(unittest.TestCase):
    def test_bool_index_and_subclasses(self) -> None:
        class Child(int):
            pass

        for make in (Index, Child):
            for a in (7, 7**5000):
                self.assertTrue(milu.mul(make(a), make(-a)) == -a * a)
                self.assertTrue(milu.divmod(make(a * a + 1), make(a)) == (a, 1))
                self.assertTrue(milu.isqrt(make(a * a)) == a)
                self.assertTrue(milu.to_str(make(a), make(16)) == format(a, "x"))
        results = [milu.mul(True, True), milu.isqrt(True), milu.prod([True]), milu.to_str(True)]
        self.assertEqual(repr(results), "[1, 1, 1, '1']")

    def test_prod_of_other_types(self) -> None:
        long = 3**9000
        for values, start in [
            ([], 1),
            ([], 2.5),
            ([0.1, 3, 7, 0.3], 1),
            ([*range(1, 100), 0.1, 3, 7], 1),
            ([long, long, Fraction(1, 3), long], 1),
            ([long, long], Fraction(1, 3)),
            ([2, Decimal("1.5"), 1], 3),
            ([2, 3], "ab"),
            ([2, [1], 2], 1),
        ]:
            wanted = math.prod(values, start=start)
            for given in (values, iter(values)):
                found = milu.prod(given, start=start)
                self.assertTrue(found == wanted and type(found) is type(wanted))
        self.assertRaises(OverflowError, milu.prod, [long, long, 1.0])
        self.assertRaises(TypeError, milu.prod, [long, long, None])
        self.assertRaises(TypeError, milu.prod, 5)

    def test_import_star_keeps_pythons_divmod(self) -> None:
        names: dict[str, Any] = {}
        exec("from milu import *; result = divmod(7.5, 2), mul(2, 3)", names)
        self.assertEqual(names["result"], ((3.0, 1.5), 6))


class KeptContexts(unittest.TestCase):
    def test_threads(self) -> None:
        def square(power: int) -> bool:
            return milu.mul(3**power, 3**power, threads=1 + power % 2) == 9**power

        with ThreadPoolExecutor(8) as pool:
            self.assertTrue(all(pool.map(square, range(9000, 9200))))
        self.assertLessEqual(len(_context.idle_contexts), _shared.IDLE_CONTEXTS_MAX)

    def test_one_is_kept_unless_its_operands_were_huge(self) -> None:
        a = B**100 - 1
        _context.idle_contexts.clear()
        milu.mul(a, a)
        kept = list(_context.idle_contexts)
        milu.mul(a, a)
        self.assertEqual((len(kept), _context.idle_contexts), (1, kept))
        with mock.patch.object(_shared, "KEPT_LIMBS_MAX", 199):
            milu.mul(a, a)
        self.assertEqual(_context.idle_contexts, [])
        self.assertRaisesRegex(milu.InvalidError, "closed", kept[0][1].digits, 1)

    def test_a_cap_on_memory_frees_them(self) -> None:
        milu.mul(B**100, B**100)
        self.assertTrue(_context.idle_contexts)
        milu.digits(1, memory="100GB")
        self.assertEqual(_context.idle_contexts, [])
