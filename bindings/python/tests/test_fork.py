import multiprocessing
import threading
import unittest
import warnings
from contextlib import suppress

import milu

MILLION_HASH = "404089929205932130"
ENDLESS = 10**13  # a position that takes days


class Forking(unittest.TestCase):
    def in_child(self, function, *arguments):
        child = multiprocessing.get_context("fork").Process(target=function, args=arguments)
        child.start()
        child.join(60)
        child.kill()
        self.assertEqual(child.exitcode, 0)

    def compute(self, context):
        """Enough work for all of the context's threads."""
        context.digits(10**6)
        self.assertEqual(context.fact("hash61"), MILLION_HASH)
        self.assertEqual(context.at(10**5, 8), "535ea16c")
        ones = 2**2**22 - 1
        self.assertTrue(context.mul(ones, ones) == 2**2**23 - 2 * ones - 1)

    def test_old_and_new_contexts(self):
        def child(inherited):
            with inherited, milu.Context(threads=3, device="cpu") as new:
                self.compute(inherited)
                self.compute(new)

        with milu.Context(threads=3, device="cpu") as context:
            self.compute(context)
            self.in_child(child, context)
            self.compute(context)

    def test_a_context_in_the_middle_of_a_call(self):
        def child(inherited):
            self.assertRaisesRegex(milu.Error, "at a fork", inherited.digits, 1)
            inherited.close()
            self.assertEqual(milu.at(722, threads=2), "e0b4482a48420046")

        def compute_until_cancelled(context):
            with suppress(milu.CancelledError):
                context.at(ENDLESS)

        started = threading.Event()
        with milu.Context(progress=lambda *_: started.set(), threads=2, device="cpu") as context:
            caller = threading.Thread(target=compute_until_cancelled, args=[context])
            caller.start()
            started.wait()
            try:
                self.in_child(child, context)
            finally:
                context.cancel()
                caller.join()

    def test_a_context_in_the_middle_of_a_brief_call(self):
        def child(inherited):
            self.assertRaisesRegex(milu.Error, "at a fork", inherited.digits, 1)
            inherited.close()

        held, forked = threading.Event(), threading.Event()
        with milu.Context(device="cpu") as context:
            hold = [lambda _pointer: (held.set(), forked.wait())]
            holder = threading.Thread(target=context._handle.perform_briefly, args=hold)
            holder.start()
            held.wait()
            try:
                self.in_child(child, context)
            finally:
                forked.set()
                holder.join()

    def test_the_modules_own_contexts(self):
        def square():
            self.assertTrue(milu.mul(ones, ones, threads=3) == 2**2**23 - 2 * ones - 1)

        ones = 2**2**22 - 1
        square()
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            self.in_child(square)
        self.assertEqual(warned, [])  # from Python 3.12 on, of threads at a fork
        square()

    def test_a_lock_that_another_thread_holds(self):
        held, forked = threading.Event(), threading.Event()
        with milu.Context(device="cpu") as context:
            hold = [lambda _pointer: (held.set(), forked.wait())]
            holder = threading.Thread(target=context._handle.ask, args=hold)
            holder.start()
            held.wait()
            try:
                self.in_child(context.at, 1)
            finally:
                forked.set()
                holder.join()
