"""Identifiers and other arbitrary values that are the same on every run."""

from collections.abc import Callable
from hashlib import shake_128
from string import ascii_letters, digits

from msgspec import Struct

ALPHANUMERIC = digits + ascii_letters


class Draw(Struct, frozen=True):
    """One turn of a counter. `number` starts at 1; the rest looks random but follows from `source` and `number`."""

    source: str
    number: int

    def text(self, length: int, alphabet: str = ALPHANUMERIC) -> str:
        size = len(alphabet)
        return "".join([alphabet[byte % size] for byte in self._bytes(length)])

    def below(self, bound: int) -> int:
        return int.from_bytes(self._bytes(16)) % bound

    def _bytes(self, length: int) -> bytes:
        return shake_128(f"{self.source}#{self.number}".encode()).digest(length)


IdFormat = Callable[[Draw], str]


def prefixed(prefix: str, length: int, alphabet: str = ALPHANUMERIC) -> IdFormat:
    """Ids such as `cus_9s6XKzkNRiz8i3`: `prefix` as given, then `length` arbitrary characters."""
    return lambda draw: prefix + draw.text(length, alphabet)
