"""The text that int(text, base) accepts, reduced to the bare digits that the library reads."""

from __future__ import annotations

import unicodedata
from typing import Union

Text = Union[str, bytes, bytearray]

_DIGITS = {10: b"0123456789", 16: b"0123456789abcdefABCDEF"}


def invalid_literal(text: Text, base: int) -> ValueError:
    return ValueError(f"invalid literal for int() with base {base}: {text[:200]!r:.200}")


def _to_ascii(text: str) -> bytes:
    """Unicode's digits and spaces become ASCII's, and its other characters become "?"."""
    if not text.isascii():
        plain = {
            ord(character): " " if character.isspace() else str(unicodedata.decimal(character, "?"))
            for character in set(text)
            if not character.isascii()
        }
        text = text.translate(plain)
    return text.encode("ascii")


def split_literal(text: Text, base: int) -> tuple[bool, bytes]:
    """Whether the number is negative, and what should be its digits. The library checks those."""
    body = (_to_ascii(text) if isinstance(text, str) else bytes(text)).strip()
    start = 1 if body.startswith((b"+", b"-")) else 0
    if base == 16 and body.startswith((b"0x", b"0X"), start):
        start += 3 if body.startswith(b"_", start + 2) else 2
    digits = body[start:]
    if digits.find(b"_") >= 0:
        if digits.startswith(b"_") or digits.endswith(b"_") or b"__" in digits:
            raise invalid_literal(text, base)
        digits = digits.replace(b"_", b"")
    if not digits:
        raise invalid_literal(text, base)
    return body.startswith(b"-"), digits


def are_digits(digits: bytes, base: int) -> bool:
    return not digits.translate(None, _DIGITS[base])
