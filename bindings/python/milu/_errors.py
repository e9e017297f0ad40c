"""An exception for each status of milu.h. Where Python has its own kind, it is that too."""

from __future__ import annotations


class Error(Exception):
    """Any failure that the library reports."""


class CheckError(Error):
    """A check on the result failed."""


class InvalidError(Error, ValueError):
    """An argument or an option cannot be understood."""


class UnknownOptionError(InvalidError, TypeError):
    """A keyword is not the name of an option."""


class NoMemoryError(Error, MemoryError):
    """Memory or disk space is short."""


class FileError(Error, OSError):
    """Reading or writing failed."""


class DeviceError(Error):
    """A device is missing or failed."""


class CancelledError(Error):
    """Context.cancel stopped the call."""


BY_STATUS: dict[int, type[Error]] = {
    1: CheckError,
    2: InvalidError,
    3: NoMemoryError,
    4: FileError,
    5: DeviceError,
    6: CancelledError,
    7: FileError,
}
