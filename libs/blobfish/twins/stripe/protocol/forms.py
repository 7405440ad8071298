"""Bracketed forms: `metadata[plan]=fleet&expand[]=customer&tiers[0][up_to]=10`.

An index stays a dictionary key here. Only the parameter's type tells `expand[0]` from `metadata[0]`, and so a huge
index costs nothing.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from blobfish.twinkit import Refusal, clipped
from blobfish.twins.stripe.errors import invalid_request

MAX_BRACKETS = 8

_NAME = re.compile(r"([^\[\]]+)((?:\[[^\[\]]*\])+)")


def nested(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The fields as a tree. Where a name is repeated, its last value stands."""
    tree: dict[str, Any] = {}
    for name, value in pairs:
        steps = _steps(name)
        node: Any = tree
        for depth, step in enumerate(steps[:-1], 1):
            kind = dict if steps[depth] else list
            if step:
                node = node.setdefault(step, kind())
            else:
                # `tiers[][up_to]` adds to the last item, until that item would be given a field twice.
                if not node or _holds(node[-1], steps[depth:]):
                    node.append(kind())
                node = node[-1]
            if not isinstance(node, kind):
                raise _clash(name)
        if isinstance(node, list):
            node.append(value)
        elif isinstance(node.get(steps[-1], ""), str):
            node[steps[-1]] = value
        else:
            raise _clash(name)
    return tree


def _steps(name: str) -> list[str]:
    if "[" not in name:
        return [name]
    if name.count("[") > MAX_BRACKETS:
        raise invalid_request(f"A parameter can be nested at most {MAX_BRACKETS} levels deep.", clipped(name))
    if parts := _NAME.fullmatch(name):
        return [parts[1], *parts[2][1:-1].split("][")]
    raise invalid_request(f"Invalid parameter name: {clipped(name)}. Its brackets do not pair up.", clipped(name))


def _holds(node: Any, steps: Sequence[str]) -> bool:
    for step in steps:
        if not isinstance(node, dict) or step not in node:
            return False
        node = node[step]
    return True


def _clash(name: str) -> Refusal:
    message = f"The parameter {clipped(name)} clashes with an earlier one: a value is text, an array or a hash."
    return invalid_request(message, clipped(name))
