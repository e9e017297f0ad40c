import faulthandler
import itertools
import os
import signal
import sys
import threading
import time
import unittest

import milu

FIFTY = "3.14159265358979323846264338327950288419716939937510"
ENDLESS = 10**13  # a position that takes days


class Interrupter:
    """Raises KeyboardInterrupt at one of the points where Python looks for signals: on entering a
    function, and after a call into C."""

    def __init__(self, point):
        self.points_left = point
        self.fired = False

    def __call__(self, _frame, event, _argument):
        if event in ("call", "c_return"):
            self.points_left -= 1
            if self.points_left < 0:
                self.fired = True
                raise KeyboardInterrupt

    def stops(self, function, *arguments):
        try:
            sys.setprofile(self)
            function(*arguments)
            sys.setprofile(None)
        except KeyboardInterrupt:
            return True
        return False


class Stopping(unittest.TestCase):
    def setUp(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        faulthandler.dump_traceback_later(60, exit=True)  # a lost Ctrl-C is a hang
        self.addCleanup(faulthandler.cancel_dump_traceback_later)

    def stop_endless_call(self, stop, expected):
        """`stop` runs on another thread, which it could not do if the GIL were held."""
        started = threading.Event()
        with milu.Context(progress=lambda *_: started.set(), threads=1) as context:
            stopper = threading.Thread(target=lambda: started.wait() and stop(context))
            stopper.start()
            self.assertRaises(expected, context.at, ENDLESS)
            stopper.join()
            self.assertEqual(context.digits(50), FIFTY)

    def test_cancel(self):
        self.stop_endless_call(milu.Context.cancel, milu.CancelledError)

    def test_ctrl_c(self):
        self.stop_endless_call(lambda _: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt)

    def test_ctrl_c_that_comes_to_another_thread(self):
        def stop(_context):
            time.sleep(0.2)  # until the main thread waits
            signal.pthread_kill(threading.get_ident(), signal.SIGINT)

        self.stop_endless_call(stop, KeyboardInterrupt)

    def test_ctrl_c_at_every_point_of_a_call(self):
        with milu.Context(threads=1) as context:
            for point in itertools.count():
                interrupter = Interrupter(point)
                self.assertEqual(interrupter.stops(context.digits, 50), interrupter.fired)
                self.assertEqual(context.digits(50), FIFTY)
                if not interrupter.fired:
                    break
            self.assertGreater(point, 5)
            for early in range(point):
                self.assertTrue(Interrupter(early).stops(context.at, ENDLESS))
                self.assertEqual(context.digits(50), FIFTY)

    def test_ctrl_c_at_every_point_of_a_brief_call(self):
        number = 3**10_000
        square = number * number
        with milu.Context(threads=1) as context:
            for multiply in (context.mul, milu.mul):
                for point in itertools.count():
                    self.assertTrue(multiply(number, number) == square)
                    interrupter = Interrupter(point)
                    self.assertEqual(interrupter.stops(multiply, number, number), interrupter.fired)
                    if not interrupter.fired:
                        break
                self.assertGreater(point, 5)

    def test_stopping_long_arithmetic(self):
        """The stopper can see the call at work only if the GIL is released."""

        def stop_at_work(stop):
            while context._handle not in milu._handle._running:
                time.sleep(0.001)
            stop()

        number = 2**2**25 - 1
        with milu.Context(threads=1) as context:
            for call in (lambda: context.to_str(number), lambda: context.prod([number] * 8)):
                for stop, expected in [
                    (context.cancel, milu.CancelledError),
                    (lambda: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt),
                ]:
                    stopper = threading.Thread(target=stop_at_work, args=[stop])
                    stopper.start()
                    self.assertRaises(expected, call)
                    stopper.join()
                    self.assertEqual(context.to_str(10**5000), "1" + "0" * 5000)

    def test_a_second_ctrl_c_waits_for_the_call_too(self):
        handled = threading.Semaphore(0)
        pieces = []

        def handler(*_):
            handled.release()
            raise KeyboardInterrupt

        def write(piece):
            for _ in range(0 if pieces else 2):
                time.sleep(0.2)
                os.kill(os.getpid(), signal.SIGINT)
                handled.acquire()
            time.sleep(0.1)
            pieces.append(piece)

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        with milu.Context() as context:
            self.assertRaises(KeyboardInterrupt, context.stream_digits, write, 9)
            self.assertTrue(pieces)
            self.assertEqual(context.digits(50), FIFTY)
