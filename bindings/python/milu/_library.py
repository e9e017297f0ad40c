"""milu.h, as ctypes sees it. A call through ctypes releases the GIL."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._system import LIBRARY

AT_MAX = 256
ProgressFunction = ctypes.CFUNCTYPE(None, c_void_p, c_char_p, c_double)
WriterFunction = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(c_char), c_size_t)


class DeviceRecord(ctypes.Structure):
    _fields_ = (
        ("id", c_char * 32),
        ("name", c_char * 256),
        ("memory_bytes", c_uint64),
        ("processors", c_uint64),
    )


_ARRAY = (c_void_p, c_size_t)  # an address and a length

# The result's type, then the arguments'.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "milu_version": (c_char_p,),
    "milu_create": (c_void_p,),
    "milu_destroy": (None, c_void_p),
    "milu_set": (c_int, c_void_p, c_char_p, c_char_p),
    "milu_message": (c_char_p, c_void_p),
    "milu_fact": (c_char_p, c_void_p, c_char_p),
    "milu_on_progress": (None, c_void_p, ProgressFunction, c_void_p),
    "milu_cancel": (None, c_void_p),
    "milu_resume": (None, c_void_p),
    "milu_digits_to_file": (c_int, c_void_p, c_char_p, c_uint64),
    "milu_digits": (c_int, c_void_p, c_void_p, c_size_t, c_uint64),
    "milu_digits_to_callback": (c_int, c_void_p, WriterFunction, c_void_p, c_uint64),
    "milu_at": (c_int, c_void_p, c_void_p, c_size_t, c_uint64, c_uint64),
    "milu_estimate": (c_int, c_void_p, POINTER(c_double), c_char_p, c_uint64),
    "milu_mul": (c_int, c_void_p, c_void_p, *_ARRAY, *_ARRAY),
    "milu_divrem": (c_int, c_void_p, *_ARRAY, c_void_p, *_ARRAY, *_ARRAY),
    "milu_sqrtrem": (c_int, c_void_p, c_void_p, c_void_p, *_ARRAY),
    "milu_to_text": (c_int, c_void_p, *_ARRAY, POINTER(c_size_t), *_ARRAY, c_int),
    "milu_text_size": (c_size_t, c_size_t, c_int),
    "milu_from_text": (c_int, c_void_p, *_ARRAY, *_ARRAY, c_int),
    "milu_text_limbs": (c_size_t, c_size_t, c_int),
    "milu_devices": (c_int, c_void_p, POINTER(DeviceRecord), c_size_t, POINTER(c_size_t)),
}


def _load() -> ctypes.CDLL:
    """A wheel bundles the library. Without one, the system's loader finds an installed copy."""
    bundled = Path(__file__).with_name(LIBRARY)
    loaded = ctypes.CDLL(str(bundled) if bundled.exists() else bundled.name)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype = result
        function.argtypes = arguments
    return loaded


library = _load()
