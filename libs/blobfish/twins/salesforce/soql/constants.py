"""A constant in a query, as a value that compares with what a field stores. SOQL converts no type to another."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from blobfish.twinkit import Refusal, Scalar, clipped
from blobfish.twins.salesforce.errors import malformed_query, refusal
from blobfish.twins.salesforce.ids import canonical_id
from blobfish.twins.salesforce.schema.fields import SField
from blobfish.twins.salesforce.schema.values import YEARS, stamp
from blobfish.twins.salesforce.soql import periods
from blobfish.twins.salesforce.soql.syntax import Constant

MAX_TEXT = 4000

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
_TYPE_NAMES = {"int": "integer", "datetime": "dateTime"}


class Span(NamedTuple):
    """The values from `start` up to, but not including, `end`."""

    start: str
    end: str


def value_for(field: SField, constant: Constant, today: date) -> Scalar | Span:
    """Text comes back folded. Empty text is null, and for a checkbox null is false."""
    kind, text = constant.kind, constant.text
    if kind == "period":
        first, after = periods.days(text, today)
        if field.type in ("date", "datetime"):
            return Span(_midnight(field, first), _midnight(field, after))
    if field.type == "boolean" and kind in ("boolean", "null"):
        return text == "TRUE"
    if kind == "null":
        return None
    if kind == "string" and field.is_text:
        return _unescaped(text).casefold() or None
    if kind == "string" and field.is_id:
        return _id(text) if text else None
    if kind == "number" and (field.is_decimal or (field.type == "int" and "." not in text)):
        return float(text) if field.is_decimal else int(text)
    if kind == field.type:
        return _moment(field, text)
    raise _wrong_type(field)


def pattern_for(field: SField, constant: Constant) -> str:
    if not field.is_text:
        raise bad_operator(f"invalid operator on {field.type} field: {field.name} LIKE")
    if constant.kind != "string":
        raise _wrong_type(field)
    return _unescaped(constant.text, kept="%_\\")


def bad_operator(message: str) -> Refusal:
    return refusal("INVALID_QUERY_FILTER_OPERATOR", message)


def _wrong_type(field: SField) -> Refusal:
    quoted = field.is_text or field.is_id
    name = "string" if field.is_text else "id" if field.is_id else "double" if field.is_decimal else field.type
    message = (
        f"value of filter criterion for field '{field.name}' must be of type {_TYPE_NAMES.get(name, name)} "
        f"and should {'' if quoted else 'not '}be enclosed in quotes"
    )
    return refusal("INVALID_FIELD", message)


def _unescaped(text: str, kept: str = "") -> str:
    """The characters in `kept` stay escaped."""

    def replace(escape: re.Match[str]) -> str:
        code = escape[1]
        character = chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code.lower())
        if (character or code) in kept:
            return "\\" + (character or code)
        if character in (None, "\0"):
            raise malformed_query(f"Invalid string literal '{clipped(text)}'. Illegal character sequence '\\{code}'.")
        return str(character)

    if len(text) > MAX_TEXT:
        raise malformed_query(f"A string in a query can not be longer than {MAX_TEXT} characters.")
    try:
        # Two \u escapes may be the halves of one character.
        return _ESCAPE.sub(replace, text).encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise malformed_query(f"Invalid string literal '{clipped(text)}'. It holds half a surrogate pair.") from None


def _id(text: str) -> str:
    if found := canonical_id(text):
        return found
    raise bad_operator(f"invalid ID field: {clipped(text)}")


def _midnight(field: SField, day: date) -> str:
    return day.isoformat() if field.type == "date" else stamp(datetime(day.year, day.month, day.day, tzinfo=UTC))


def _moment(field: SField, text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.year not in YEARS:
        raise refusal("NUMBER_OUTSIDE_VALID_RANGE" if moment else "MALFORMED_QUERY", f"Invalid {field.type}: {text}")
    return text if field.type == "date" else stamp(moment).replace(".000", f".{moment.microsecond // 1000:03}")
