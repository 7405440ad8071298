"""Reads arguments as Stripe does, whether they came as a form's text or a tool call's JSON, and refuses in its words.

Each parameter type is compiled once into a reader, which takes a value and the name that errors give it.
"""

import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect

from blobfish.twinkit import Refusal, clipped, refused_by
from blobfish.twins.stripe.errors import invalid_request, missing_param, unknown_param

MAX_TEXT_LENGTH = 5000
MAX_INTEGER = 10**18 - 1

Reader = Callable[[Any, str], Any]

_INTEGER = re.compile(r"-?[0-9]{1,18}")
_BOOLEANS = {"true": True, "false": False}


@cache
def reader(shape: type) -> Reader:
    return _compile(inspect.type_info(shape))


def _compile(shape: inspect.Type) -> Reader:
    """An empty string, or null, unsets a value that may be None, and is refused for any other."""
    members = _members(shape)
    readers = [_for_type(member) for member in members if not isinstance(member, inspect.NoneType)]
    read = readers[0] if len(readers) == 1 else _either(members, readers)
    clearable = len(readers) < len(members)

    def read_or_unset(value: Any, param: str) -> Any:
        if value is not None and value != "":
            return read(value, param)
        if clearable:
            return None
        message = f"You passed an empty value for '{param}', which cannot be unset. Leave it out or give it a value."
        raise invalid_request(message, param, code="parameter_invalid_empty")

    return read_or_unset


def _members(shape: inspect.Type) -> list[inspect.Type]:
    match shape:
        case inspect.Metadata():
            return _members(shape.type)
        case inspect.UnionType():
            return [member for option in shape.types for member in _members(option)]
    return [shape]


def _for_type(shape: inspect.Type) -> Reader:
    match shape:
        case inspect.StructType():
            return _struct(shape)
        case inspect.ListType():
            return _array(shape)
        case inspect.DictType():
            return _mapping(shape)
        case inspect.StrType():
            return _text(shape.max_length or MAX_TEXT_LENGTH)
        case inspect.IntType():
            return _integer(-MAX_INTEGER if shape.ge is None else shape.ge, shape.le or MAX_INTEGER)
        case inspect.LiteralType():
            return _choice(shape.values)
        case inspect.FloatType():
            return _number
        case inspect.BoolType():
            return _boolean
    raise TypeError(f"a Stripe parameter cannot be a {shape}")


def _either(members: list[inspect.Type], readers: list[Reader]) -> Reader:
    """A union of two. A hash can only be the struct, where there is one; anything else tries each in turn."""
    first, second = readers
    takes_hash = isinstance(members[1], inspect.StructType)

    def read(value: Any, param: str) -> Any:
        if takes_hash and isinstance(value, dict):
            return second(value, param)
        try:
            return first(value, param)
        except Refusal as refusal:
            try:
                return second(value, param)
            except Refusal:
                raise refusal from None

    return read


def _struct(shape: inspect.StructType) -> Reader:
    readers = {field.encode_name: _compile(field.type) for field in shape.fields}
    required = [field.encode_name for field in shape.fields if field.required]
    nullable = {field.encode_name for field in shape.fields if inspect.NoneType() in _members(field.type)}
    refused = refused_by(shape.cls)

    def read(value: Any, param: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise invalid_request(f"Invalid object: {param} takes named fields.", param)
        fields = {}
        for name, item in value.items():
            inner = f"{param}[{name}]" if param else name
            if name in refused:
                raise invalid_request(f"The parameter {inner} cannot be used: {refused[name]}.", inner)
            if name not in readers:
                raise unknown_param(inner)
            if item is not None or name in nullable:  # a null that can unset nothing is as good as absent
                fields[name] = readers[name](item, inner)
        for name in required:
            if name not in fields:
                raise missing_param(f"{param}[{name}]" if param else name)
        return fields

    return read


def _array(shape: inspect.ListType) -> Reader:
    read_item = _compile(shape.item_type)
    longest = shape.max_length or 100

    def read(value: Any, param: str) -> list[Any]:
        if isinstance(value, dict):
            indexes = [str(index) for index in range(len(value))]
            if value.keys() != set(indexes):
                raise invalid_request(f"Invalid array: the indexes of {param} must count up from 0.", param)
            value = [value[index] for index in indexes]
        if not isinstance(value, list):
            raise invalid_request(f"Invalid array: {param} takes a list, such as {param}[]=value.", param)
        if len(value) > longest:
            raise invalid_request(f"Invalid array: {param} can have at most {longest} items.", param)
        return [read_item(item, f"{param}[{index}]") for index, item in enumerate(value)]

    return read


def _mapping(shape: inspect.DictType) -> Reader:
    read_item = _compile(shape.value_type)

    def read(value: Any, param: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise invalid_request(f"Invalid object: {param} takes keys and values.", param)
        return {key: read_item(item, f"{param}[{clipped(key)}]") for key, item in value.items()}

    return read


def _text(longest: int) -> Reader:
    def read(value: Any, param: str) -> str:
        if isinstance(value, dict | list):
            raise invalid_request(f"Invalid string: {param} takes text, not an array or a hash.", param)
        text = value if isinstance(value, str) else str(value).lower()
        if len(text) > longest:
            raise invalid_request(f"Invalid string: {param} must be at most {longest} characters.", param)
        return text

    return read


def _integer(least: int, most: int) -> Reader:
    def read(value: Any, param: str) -> int:
        if (isinstance(value, str) and _INTEGER.fullmatch(value)) or (isinstance(value, float) and value.is_integer()):
            value = int(value)
        if type(value) is not int:
            message = f"Invalid integer: {clipped(value)}"
        elif value < least:
            message = f"This value must be greater than or equal to {least}."
        elif value > most:
            message = f"This value must be less than or equal to {most}."
        else:
            return value
        raise invalid_request(message, param, code="parameter_invalid_integer")

    return read


def _choice(choices: tuple[Any, ...]) -> Reader:
    def read(value: Any, param: str) -> Any:
        if value not in choices:
            raise invalid_request(f"Invalid {param}: must be one of {', '.join(choices)}", param)
        return value

    return read


def _number(value: Any, param: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise invalid_request(f"Invalid decimal: {clipped(value)}", param)
    return number


def _boolean(value: Any, param: str) -> bool:
    if (answer := _BOOLEANS.get(str(value).lower())) is None:
        raise invalid_request(f"Invalid boolean: {clipped(value)}", param)
    return answer
