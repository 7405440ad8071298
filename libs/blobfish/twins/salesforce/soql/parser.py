"""From SOQL text to syntax. lark is imported, and the parser built, by the first query."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from blobfish.twinkit import Refusal, clipped
from blobfish.twins.salesforce.errors import malformed_query, not_modelled, refusal
from blobfish.twins.salesforce.soql import syntax

if TYPE_CHECKING:
    from lark import Lark, Token

MAX_LENGTH = 20_000
MAX_NESTING = 20

_INT32 = 2**31
_NOT_MODELLED = frozenset({"CUBE", "EXCLUDES", "FOR", "INCLUDES", "ROLLUP", "TYPEOF", "USING", "WITH"})
_DEEPER = {"LPAR": 1, "RPAR": -1}
_CONSTANT_KINDS: dict[str, Any] = {"TRUE": "boolean", "FALSE": "boolean"}
_HINTS = {
    "AND": "Use parentheses to mix AND with OR, or to go on after a NOT.",
    "OR": "Use parentheses to mix AND with OR, or to go on after a NOT.",
    "*": "Name the fields, or use FIELDS(STANDARD).",
    ":": "Bind variables are allowed only in Apex code.",
    '"': "Text goes in single quotes.",
    "'": "The text has no closing quote, or holds a NUL character.",
}


def parse(text: str) -> syntax.Select:
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > MAX_LENGTH:
        raise malformed_query(f"SOQL statements can not be longer than {MAX_LENGTH} characters.")
    parser: Any = _parser().parse_interactive(text)
    depth, token = 0, None
    try:
        for token in parser.iter_parse():
            depth += _DEEPER.get(token.type, 0)
            if depth > MAX_NESTING:
                raise refusal("QUERY_TOO_COMPLICATED", f"Parentheses can be nested at most {MAX_NESTING} deep.")
            if token.upper() in _NOT_MODELLED:
                raise not_modelled(f"SOQL's {token.upper()}")
        select: syntax.Select = parser.feed_eof(token)
    except UnexpectedCharacters as error:
        raise _unexpected(error.char, error.line, error.column) from None
    except UnexpectedToken as error:
        raise _unexpected(str(error.token) or "<EOF>", error.line, error.column) from None
    return select


def _unexpected(found: str, line: int, column: int) -> Refusal:
    hint = _HINTS.get(found.upper(), "")
    return malformed_query(f"ERROR at Row:{line}:Column:{column}\nunexpected token: '{clipped(found)}'\n{hint}".strip())


@cache
def _parser() -> Lark:
    from lark import Lark

    # The basic lexer reserves keywords everywhere, as SOQL does.
    options: dict[str, Any] = {"parser": "lalr", "lexer": "basic", "start": "select", "transformer": _Builder()}
    return Lark.open("grammar.lark", rel_to=__file__, **options)


class _Builder:
    """lark calls the method that a rule names, with what the rule matched. An optional part that is absent is None."""

    def select(self, parts: list[Any]) -> syntax.Select:
        items, sobject, alias, *clauses = parts
        return syntax.Select(items, str(sobject), alias and str(alias), *clauses)

    def several(self, parts: list[Any]) -> tuple[Any, ...]:
        return tuple(parts)

    def item(self, parts: list[Any]) -> syntax.Item:
        return syntax.Item(parts[0], parts[1] and str(parts[1]))

    def child_query(self, parts: list[syntax.Select]) -> None:
        raise not_modelled(f"child subqueries. Query the {clipped(parts[0].sobject)} by their parent's id instead")

    def term(self, parts: list[Token]) -> syntax.Term:
        return syntax.Term(str(parts[0]))

    def function(self, parts: list[Token]) -> syntax.Term:
        return syntax.Term(str(parts[1] or ""), parts[0].upper())

    def sort(self, parts: list[Any]) -> syntax.Sort:
        """Nulls come first by default, in either direction."""
        term, *words = parts
        said = {word.type for word in words if word}
        return syntax.Sort(term, descending="DESC" in said, nulls_first="LAST" not in said)

    def count(self, parts: list[Token]) -> int:
        if not parts[0].isdigit() or int(parts[0]) >= _INT32:
            raise malformed_query(f"LIMIT and OFFSET take a whole number from 0 to {_INT32 - 1}, not {parts[0]}")
        return int(parts[0])

    def conjunction(self, parts: list[syntax.Condition]) -> syntax.Junction:
        return syntax.Junction("AND", tuple(parts))

    def disjunction(self, parts: list[syntax.Condition]) -> syntax.Junction:
        return syntax.Junction("OR", tuple(parts))

    def negation(self, parts: list[Any]) -> syntax.Negation:
        return syntax.Negation(parts[1])

    def comparison(self, parts: list[Any]) -> syntax.Comparison:
        term, operator, value = parts
        return syntax.Comparison(term, "LIKE" if operator.type == "LIKE" else operator.replace("<>", "!="), value)

    def membership(self, parts: list[Any]) -> syntax.Membership:
        return syntax.Membership(parts[0], parts[2], negated=parts[1] is not None)

    def constant(self, parts: list[Token]) -> syntax.Constant:
        (token,) = parts
        kind = _CONSTANT_KINDS.get(token.type, token.type.lower())
        return syntax.Constant(kind, token[1:-1] if kind == "string" else token.upper())

    def period(self, parts: list[Token]) -> syntax.Constant:
        return syntax.Constant("period", ":".join(filter(None, parts)))
