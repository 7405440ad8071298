"""Keeps card numbers and security codes out of the ledger, in forms, multipart bodies, JSON and plain text."""

import re

from blobfish.twins.stripe.cards import passes_luhn

MASK = b"[redacted]"

# What stands between a field's name and its value: in a form, in JSON (itself perhaps quoted) and in multipart.
_THEN = rb"""(?:\]|%5[Dd])?(?:=|\\?"\s{0,9}:\s{0,9}(?:\\?")?|"\r\n(?:[^\r\n]{1,200}\r\n){0,3}\r\n)"""
_CVC = re.compile(rb"""(cvc%b)[^&",}\\\r\n]+""" % _THEN)
_NUMBER_FIELD = re.compile(rb"""((?:\[|%%5[Bb]|")number%b)[0-9 +%%-]{12,}""" % _THEN)
_GAP = rb"(?:[ +-]|%20)"
_NUMBER_IN_TEXT = re.compile(
    rb"(?:(?<![0-9%%])(?<!%%[0-9])|(?<=%%[0-9A-Fa-f]{2}))"  # not within a longer number or a percent escape
    rb"[2-6][0-9]{3}(?:[0-9]{9,15}|(?:%b[0-9]{4}){3}|%b[0-9]{6}%b[0-9]{4,5})(?![0-9])" % (_GAP, _GAP, _GAP)
)
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_SHORTEST_NUMBER = b"0" * 12


def mask(data: bytes) -> bytes:
    """A number goes if its field's name gives it away, even mistyped, or anywhere else if its checksum does."""
    if b"cvc" in data:
        data = _CVC.sub(rb"\1" + MASK, data)
    if _SHORTEST_NUMBER in data.translate(_DIGITS_AS_ZEROS, b" +%-"):
        data = _NUMBER_IN_TEXT.sub(_mask_if_card, _NUMBER_FIELD.sub(rb"\1" + MASK, data))
    return data


def _mask_if_card(found: re.Match[bytes]) -> bytes:
    return MASK if passes_luhn(re.sub(_GAP, b"", found[0]).decode()) else found[0]
