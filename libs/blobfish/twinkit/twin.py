"""A twin: a dialect, tables, operations and a seed, put together as one value."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from blobfish.twinkit.call import Seeding
from blobfish.twinkit.dialect import Dialect
from blobfish.twinkit.routes import Operation, Router, Routes
from blobfish.twinkit.table import Table

MAX_TOOL_NAME = 64


@dataclass(frozen=True)
class Actor:
    """Someone a credential can stand for.

    A session's `agent` entry has a token for each actor, under `field`, that starts with `prefix`.
    """

    name: str
    prefix: str
    field: str = "token"


class Twin:
    """The first actor is the default. `most_used` lists the operations that lead a tool list, by id.

    `secret_prefixes` start the vendor's other credentials, such as live keys, which the ledger redacts as it does the
    actors' tokens.
    """

    def __init__(
        self,
        *,
        key: str,
        name: str,
        about: str,
        dialect: Dialect,
        actors: Sequence[Actor],
        tables: Sequence[Table[Any]],
        resources: Sequence[Routes],
        seed: Callable[[Seeding], None],
        most_used: Sequence[str] = (),
        secret_prefixes: Sequence[str] = (),
        slug: str | None = None,
    ) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9]{0,31}", key):
            raise TypeError(f"a twin's key is up to 32 lower-case letters and digits, not {key!r}")
        if not actors:
            raise TypeError(f"{key} needs at least one actor")
        self.key = key
        self.slug = slug or key
        self.name = name
        self.about = about
        self.dialect = dialect
        self.actors = tuple(actors)
        self.secret_prefixes = tuple(secret_prefixes)
        self.tables = tuple(tables)
        self.seed = seed
        declared = [operation for routes in resources for operation in routes.operations]
        _refuse_repeats("table", (table.name for table in tables))
        _refuse_repeats("tool", map(self.tool_name, declared))
        by_id = {operation.id: operation for operation in declared}
        if unknown := [operation_id for operation_id in most_used if operation_id not in by_id]:
            raise TypeError(f"most_used names {unknown[0]}, which is no operation of {key}")
        self.operations = {operation_id: by_id[operation_id] for operation_id in (*most_used, *by_id)}
        self.router = Router(declared)

    def tool_name(self, operation: Operation) -> str:
        name = re.sub(r"[^A-Za-z0-9]", "_", f"{self.key}_{operation.id}")
        if len(name) > MAX_TOOL_NAME:
            raise TypeError(f"the tool name {name} is longer than {MAX_TOOL_NAME} characters")
        return name


def _refuse_repeats(kind: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise TypeError(f"more than one {kind} is named {repeated[0]}")
