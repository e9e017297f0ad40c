"""The keyword options: their types, and their spelling in the library and in its messages."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypedDict, Union

from ._errors import InvalidError, UnknownOptionError

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:

    class Unpack:
        """Lets typing.get_type_hints read the annotations."""

        def __class_getitem__(cls, _options: object) -> object:
            return Any


Path = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
Option = Union[int, Path, None]
Progress = Callable[[str, float], object]
Count = Union[int, str, None]  # text may have a unit, as in "2GB"


class RunOptions(TypedDict, total=False):
    """How a call is run. None stands for an option's default."""

    device: str | None
    threads: Count
    isa: str | None
    memory: Count
    gpu_memory: Count
    grid: Count
    block: Count
    scratch: Path | None
    seed: Count
    inject_fault: str | None
    formula: str | None
    progress: Progress | None


class Options(RunOptions, total=False):
    """All options: how a call is run, and which digits it makes."""

    base: Count
    constant: str | None


# Each keyword's name in milu_set.
FLAGS = {name: name.replace("_", "-") for name in Options.__annotations__ if name != "progress"}

_MENTION = re.compile(
    r"(?<!\S)(?:'[^']*'"  # the caller's own text, which stays as it is
    rf"|(?:--|(?=\w+-))(?P<flag>{'|'.join(FLAGS.values())})(?![\w-])"  # one word needs its dashes
    r"(?: (?P<word>cpu|gpu|portable|avx\d+|neon|first|second)\b"
    r"| (?P<number>\d+|DIR)\b|: (?P<given>'[^']*'))?)"
)


def _respell_mention(mention: re.Match[str]) -> str:
    if not mention["flag"]:
        return mention[0]
    value = repr(mention["word"]) if mention["word"] else mention["number"] or mention["given"]
    return f"{mention['flag'].replace('-', '_')}={value or ''}"


def respell(message: str) -> str:
    """Turn the library's "use --device cpu" into "use device='cpu'"."""
    return _MENTION.sub(_respell_mention, message)


def c_text(value: Any, name: str) -> bytes:
    """Refuse what C would silently cut short."""
    text = os.fsencode(value)
    if b"\0" in text:
        raise InvalidError(f"{name} has a NUL character")
    return text


def _unknown(name: str) -> UnknownOptionError:
    import difflib  # here, since it would slow every start

    others = [other for other in Options.__annotations__ if other != name]
    guess = "".join(
        f" (did you mean {near}=?)" for near in difflib.get_close_matches(name, others, 1)
    )
    choices = ", ".join(f"{other}=" for other in others)
    return UnknownOptionError(f"{name!r:.200} is not an option{guess}; choose from {choices}")


def c_setting(name: str, value: object) -> tuple[bytes, bytes | None]:
    """The name and the value for milu_set."""
    flag = FLAGS.get(name.replace("-", "_"))
    if flag is None:
        raise _unknown(name)
    if value is None:
        return flag.encode(), None
    is_text = isinstance(value, (str, bytes, os.PathLike))
    return flag.encode(), c_text(value if is_text else str(value), name)
