"""A query as it was written. No name in it has been looked up yet."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Term(Struct, frozen=True):
    """A field's path, or a function of one. `function` is in upper case, and `COUNT()` has an empty path."""

    path: str
    function: str | None = None


class Constant(Struct, frozen=True):
    """A string's `text` keeps its escapes, since LIKE reads them in its own way. A `period` is such as TODAY."""

    kind: Literal["string", "number", "boolean", "null", "date", "datetime", "period"]
    text: str


class Comparison(Struct, frozen=True):
    term: Term
    operator: str
    value: Constant


class Membership(Struct, frozen=True):
    term: Term
    choices: tuple[Constant, ...] | Select
    negated: bool


class Junction(Struct, frozen=True):
    operator: Literal["AND", "OR"]
    parts: tuple[Condition, ...]


class Negation(Struct, frozen=True):
    part: Condition


Condition = Comparison | Membership | Junction | Negation


class Item(Struct, frozen=True):
    term: Term
    alias: str | None


class Sort(Struct, frozen=True):
    term: Term
    descending: bool
    nulls_first: bool


class Select(Struct, frozen=True):
    items: tuple[Item, ...]
    sobject: str
    alias: str | None
    where: Condition | None
    group_by: tuple[Term, ...] | None
    having: Condition | None
    order_by: tuple[Sort, ...] | None
    limit: int | None
    offset: int | None
