import hashlib
import math
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import milu

FIFTY = "3.14159265358979323846264338327950288419716939937510"


class Results(unittest.TestCase):
    def test_digits(self):
        self.assertEqual(milu.digits(50), FIFTY)
        self.assertEqual(milu.digits(8, base=16, threads=3, gpu_memory="1GB"), "3.243f6a88")

    def test_file_stream_and_facts(self):
        with tempfile.TemporaryDirectory() as folder, milu.Context() as context:
            path = Path(folder, "密率.txt")
            context.write_digits(path, 1000)
            md5 = hashlib.md5(path.read_bytes()).hexdigest()
            self.assertEqual(md5, "02ad9a191d2848e2b11b9dcb26578dc4")
            self.assertEqual(context.fact("hash61"), "989907357433747996")
            self.assertIsNone(context.fact("sum"))
            pieces = []
            milu.stream_digits(pieces.append, 1000)
            self.assertEqual("".join(pieces), path.read_text())

    def test_at_estimate_and_devices(self):
        self.assertEqual(milu.at(722), "e0b4482a48420046")
        self.assertEqual(len(milu.at(1, 256)), 256)
        self.assertEqual(milu.estimate("halton", 16000), 3.1425)
        self.assertEqual(milu.devices()[0].id, "cpu")
        self.assertGreater(milu.devices()[0].memory_bytes, 2**20)

    def test_scaled(self):
        pi = 0x3_243F6A88_85A308D3
        for bits in range(-3, 65):
            self.assertEqual(milu.scaled(bits), pi >> (64 - bits))
        self.assertEqual(milu.scaled(100_001, "sqrt2"), math.isqrt(2 << 200_002))
        self.assertRaises(TypeError, milu.scaled, 1.0)

    def test_constants(self):
        starts = {
            "e": "2.718281828459",
            "phi": "1.618033988749",
            "log2": "0.693147180559",
            "log10": "2.302585092994",
            "zeta3": "1.202056903159",
            "catalan": "0.915965594177",
            "lemniscate": "5.244115108584",
            "sqrt1000000000": "31622.776601683793",
        }
        for name, start in starts.items():
            self.assertEqual(milu.digits(12, constant=name), start)
            self.assertEqual(milu.scaled(100, name) * 10**12 >> 100, int(start.replace(".", "")))
        for k in 49, 10**6, 10**9:
            for bits in 0, 1, 999:
                self.assertEqual(milu.scaled(bits, f"sqrt{k}"), math.isqrt(k << 2 * bits))
        self.assertEqual(milu.scaled(-8, "sqrt1000000"), 3)
        self.assertEqual(milu.scaled(0, "log2"), 0)

    def test_formulas(self):
        self.assertEqual(milu.scaled(999, "e", formula="second"), milu.scaled(999, "e"))
        with milu.Context(formula="second") as context:
            self.assertEqual(context.digits(50), FIFTY)
            self.assertEqual(context.fact("formula"), "ramanujan")
            self.assertRaisesRegex(milu.InvalidError, "no second", context.scaled, 8, "phi")
        self.assertRaisesRegex(milu.InvalidError, "formula='third'", milu.Context, formula="third")

    def test_scaled_leaves_the_options_as_they_were(self):
        with milu.Context(constant="sqrt2") as context:
            self.assertEqual(context.scaled(8), 362)
            self.assertEqual(context.scaled(8, "pi"), 804)
            self.assertRaisesRegex(milu.InvalidError, "'tau' is not a", context.scaled, 8, "tau")
            self.assertRaises(milu.NoMemoryError, context.scaled, 2**70)
            self.assertEqual(context.digits(5), "1.41421")

    def test_threads(self):
        with ThreadPoolExecutor(4) as pool:
            texts = list(pool.map(milu.digits, range(1, 51)))
        self.assertEqual(texts, [FIFTY[: count + 2] for count in range(1, 51)])


class Errors(unittest.TestCase):
    def test_kinds(self):
        for kind, text, call in [
            (ValueError, "ask for 1 to", lambda: milu.digits(0)),
            (ValueError, "count", lambda: milu.digits(-1)),
            (ValueError, "position", lambda: milu.at(2**64 + 1)),
            (ValueError, "not an option", lambda: milu.digits(1, colour=1)),
            (ValueError, "1.5", lambda: milu.digits(1, threads=1.5)),
            (ValueError, "NUL", lambda: milu.write_digits("a\0b", 1)),
            (MemoryError, "digits", lambda: milu.digits(10**13)),
            (MemoryError, "digits", lambda: milu.digits(2**64 - 1)),
            (OSError, "/dev/null/pi", lambda: milu.write_digits("/dev/null/pi", 1)),
            (milu.DeviceError, "", lambda: milu.digits(1, device="gpu:9999")),
        ]:
            with self.subTest(text), self.assertRaisesRegex(kind, text) as caught:
                call()
            self.assertIsInstance(caught.exception, milu.Error)
        self.assertRaises(TypeError, milu.digits, 1e3)

    def test_closed(self):
        with milu.Context() as context:
            pass
        context.close()
        context.cancel()
        self.assertRaisesRegex(ValueError, "closed", context.digits, 1)
        with milu.Context() as context:
            self.assertEqual(context.mul(2, 3), 6)
        self.assertRaisesRegex(ValueError, "closed", context.mul, 2, 3)

    def test_exceptions_in_callbacks(self):
        self.assertRaises(ZeroDivisionError, milu.digits, 9, progress=lambda *_: 1 / 0)
        with milu.Context() as context:
            self.assertRaises(KeyError, context.stream_digits, {}.__getitem__, 9)
            with self.assertRaisesRegex(milu.Error, "middle of a call"):
                context.stream_digits(lambda _: context.close(), 9)
            self.assertEqual(context.digits(50), FIFTY)
