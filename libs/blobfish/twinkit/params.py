"""Binding arguments to an operation's parameter struct, and describing that struct to a model."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal, TypeVar

import msgspec

Params = TypeVar("Params")
Path = tuple[str | int, ...]

_LOCATION = re.compile(r"(.*) - at `(?:key` in `)?\$([^`]*)`$", re.DOTALL)
_NAMED_FIELD = re.compile(r"Object (missing required|contains unknown) field `(.*)`$", re.DOTALL)
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+)\]")


class Invalid(Exception):
    """An argument does not fit its declaration. Each dialect phrases this in its vendor's words.

    `path` leads to the argument, and stops at a free-form mapping. `detail` is a phrase such as
    "Expected `int`, got `str`".
    """

    def __init__(
        self, kind: Literal["missing", "unknown", "refused", "type", "value"], path: Path, detail: str
    ) -> None:
        super().__init__(kind, path, detail)
        self.kind = kind
        self.path = path
        self.detail = detail


def doc(description: str) -> msgspec.Meta:
    """Describes a parameter: `channel: Annotated[str, doc("A channel's id.")]`."""
    return msgspec.Meta(description=description)


def unmodelled(*names: str) -> dict[str, str]:
    """For a parameter struct's `refused`, which maps each real parameter that the twin turns down to the reason."""
    return {name: f"this twin does not model `{name}`" for name in names}


def refused_by(shape: type) -> Mapping[str, str]:
    return getattr(shape, "refused", {})


def bind(args: Any, shape: type[Params]) -> Params:
    """Convert arguments, reading form text such as "5" or "true" as the declared type.

    "null" is not read as None, and a number must be finite.
    """
    _turn_down(args, shape, ())
    try:
        params = msgspec.convert(args, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(str(error)) from None
    _vet(args, params, ())
    return params


def json_schema(shape: type) -> dict[str, Any]:
    """The struct's JSON Schema. References are inlined, since some model APIs refuse them, unless they recurse."""
    (root,), definitions = msgspec.json.schema_components([shape])
    _type_enums(definitions)
    recursive: set[str] = set()

    def inline(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [inline(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        if not isinstance(node.get("$ref"), str):
            return {key: inline(value, within) for key, value in node.items()}
        name = node["$ref"].rpartition("/")[2]
        if name in within:
            recursive.add(name)
            return node
        merged = {key: value for key, value in (definitions[name] | node).items() if key not in ("$ref", "title")}
        return inline(merged, (*within, name))

    schema: dict[str, Any] = inline(root, ())
    schema.pop("description", None)
    return schema | {"$defs": definitions} if recursive else schema


def _type_enums(node: Any) -> None:
    """Some model APIs refuse an enum that has no `type`."""
    if isinstance(node, dict) and isinstance(node.get("enum"), list):
        kinds = sorted({_JSON_TYPES[type(choice)] for choice in node["enum"]})
        node.setdefault("type", kinds[0] if len(kinds) == 1 else kinds)
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _type_enums(child)


def _turn_down(sent: Any, shape: type, path: Path) -> None:
    if (refused := refused_by(shape)) and isinstance(sent, dict):
        for name in filter(refused.__contains__, sent):
            raise Invalid("refused", (*path, name), refused[name])


def _vet(sent: Any, bound: Any, path: Path) -> None:
    """Refuse what msgspec's lax mode lets through, by comparing each value with what it was made from."""
    if isinstance(bound, float | Decimal):
        if not (bound.is_finite() if isinstance(bound, Decimal) else math.isfinite(bound)):
            raise Invalid("value", path, "Expected a finite number")
    elif bound is sent:
        return
    elif bound is None and isinstance(sent, str):
        raise Invalid("type", path, "Expected a value of the declared type, got the text `null`")
    elif isinstance(bound, msgspec.Struct) and isinstance(sent, dict):
        _turn_down(sent, type(bound), path)
        for name, attribute in zip(bound.__struct_encode_fields__, bound.__struct_fields__, strict=True):
            if name in sent:
                _vet(sent[name], getattr(bound, attribute), (*path, name))
    elif isinstance(bound, dict):
        for key, value in bound.items():
            _vet(sent.get(key), value, path)
    elif isinstance(bound, list | tuple | set | frozenset):
        for index, (item, value) in enumerate(zip(sent, bound, strict=False)):
            _vet(item, value, (*path, index))


def _explain(message: str) -> Invalid:
    located = _LOCATION.match(message)
    detail, where = located.groups() if located else (message, "")
    path = tuple(name or int(index) for name, index in _STEP.findall(where.partition("[...]")[0]))
    if named := _NAMED_FIELD.match(detail):
        return Invalid("missing" if named[1] == "missing required" else "unknown", (*path, named[2]), detail)
    return Invalid("type" if ", got `" in detail else "value", path, detail)
