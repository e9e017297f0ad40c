"""Options are checked for short operands too, and errors spell them as keywords."""

import re
import typing
import unittest

import milu
from milu import _options
from milu._library import library

SHORT_CALLS = {
    "mul": (2, 3),
    "divmod": (7, 2),
    "isqrt": (9,),
    "prod": ([2, 3],),
    "to_str": (5,),
    "from_str": ("5",),
    "scaled": (4,),
}


class Options(unittest.TestCase):
    def test_bad_ones_fail_every_time(self) -> None:
        for name, arguments in SHORT_CALLS.items():
            function = getattr(milu, name)
            self.assertEqual(function(*arguments, threads=1), function(*arguments))
            for kind, options in 2 * [
                (milu.InvalidError, {"threads": 0}),
                (milu.InvalidError, {"threads": True}),
                (milu.InvalidError, {"threads": [1]}),
                (milu.InvalidError, {"device": "cpu", "grid": 2}),
                (milu.InvalidError, {"thread": 1}),
                (milu.DeviceError, {"device": "gpu:9999"}),
            ]:
                with self.subTest(name, **options):
                    self.assertRaises(kind, function, *arguments, **options)

    def test_a_context_tries_them_again_after_a_change(self) -> None:
        with milu.Context() as context:
            for name, arguments in SHORT_CALLS.items():
                method = getattr(context, name)
                self.assertEqual(method(*arguments), getattr(milu, name)(*arguments))
                context.set("device", "gpu:9999")
                self.assertRaises(milu.DeviceError, method, *arguments)
                context.set("device", None)

    def test_progress_none_and_the_command_lines_names(self) -> None:
        a = 3**9000
        for options in [{"progress": lambda *_: 0}, {"threads": None}, {"gpu-memory": "1GB"}]:
            self.assertTrue(milu.mul(a=a, b=a, **options) == a * a)

    def test_messages(self) -> None:
        for options, wanted in [
            ({"threads": 0}, "^threads='0' "),
            ({"gpu_memory": "--seed"}, "^gpu_memory='--seed' "),
            ({"inject_fault": ""}, "of inject_fault= is empty"),
            ({"device": "cpu", "grid": 2}, "^grid= and block= .* use threads=$"),
            ({"thread": 2}, r"^'thread' is not an option \(did you mean threads=\?\).*gpu_memory="),
        ]:
            with self.subTest(wanted), self.assertRaisesRegex(milu.InvalidError, wanted):
                milu.digits(1, **options)
        self.assertRaises(TypeError, milu.mul, 2, 3, thread=2)

    def test_respelling(self) -> None:
        for message, wanted in [
            ("install one, or use --device cpu", "install one, or use device='cpu'"),
            ("--block 2048 is too large", "block=2048 is too large"),
            ("out of memory; raise --memory", "out of memory; raise memory="),
            ("add --scratch DIR to use the disk", "add scratch=DIR to use the disk"),
            ("raise gpu-memory, or use the CPU", "raise gpu_memory=, or use the CPU"),
            ("cannot write a/--seed; raise --block-size",) * 2,
        ]:
            self.assertEqual(_options.respell(message), wanted)

    def test_the_typed_names_are_the_librarys(self) -> None:
        with milu.Context() as context:
            context._handle.ask(library.milu_set, b"?", None)
            message = context._handle.ask(library.milu_message).decode()
        names = re.findall(r"[\w-]+", message.partition("choose from")[2])
        self.assertCountEqual(_options.FLAGS.values(), names)
        self.assertIn("options", typing.get_type_hints(milu.digits))
