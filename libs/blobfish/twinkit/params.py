"""Binding arguments to an operation's parameter struct, and describing that struct to a model."""

import re
from typing import Any, Literal, TypeVar

import msgspec

Params = TypeVar("Params")

_LOCATION = re.compile(r"(.*) - at `(?:key` in `)?\$([^`]*)`$", re.DOTALL)
_NAMED_FIELD = re.compile(r"Object (missing required|contains unknown) field `(.*)`$", re.DOTALL)
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+)\]")


class Invalid(Exception):
    """An argument does not fit its declaration. Each dialect phrases this in its vendor's words.

    `path` leads to the argument, and stops at a free-form mapping. `detail` is a phrase such as
    "Expected `int`, got `str`".
    """

    def __init__(
        self, kind: Literal["missing", "unknown", "type", "value"], path: tuple[str | int, ...], detail: str
    ) -> None:
        super().__init__(kind, path, detail)
        self.kind = kind
        self.path = path
        self.detail = detail


def doc(description: str) -> msgspec.Meta:
    """Describes a parameter: `channel: Annotated[str, doc("A channel's id.")]`."""
    return msgspec.Meta(description=description)


def bind(args: Any, shape: type[Params]) -> Params:
    """Convert arguments, reading form text such as "5" or "true" as the declared type."""
    try:
        return msgspec.convert(args, shape, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(str(error)) from None


def json_schema(shape: type) -> dict[str, Any]:
    """The struct's JSON Schema. References are inlined, since some model APIs refuse them, unless they recurse."""
    (root,), definitions = msgspec.json.schema_components([shape])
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


def _explain(message: str) -> Invalid:
    located = _LOCATION.match(message)
    detail, where = located.groups() if located else (message, "")
    path = tuple(name or int(index) for name, index in _STEP.findall(where.partition("[...]")[0]))
    if named := _NAMED_FIELD.match(detail):
        return Invalid("missing" if named[1] == "missing required" else "unknown", (*path, named[2]), detail)
    return Invalid("type" if ", got `" in detail else "value", path, detail)
