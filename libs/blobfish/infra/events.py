"""An event store: one stream for each aggregate, projected in the transaction that appends to it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from blobfish.infra.database import Database, Duplicate, Queries, schema_version, set_schema_version

Event = TypeVar("Event")

_REBUILD_PAGE = 1000


class Conflict(Exception):
    """The stream is no longer at the version on which the decision was made."""


@dataclass(frozen=True)
class Projection(Generic[Event]):
    """Tables that hold nothing but what the events say. They have no migrations: a new `version` rebuilds them.

    `tables` has the statements that create each one. `apply` is given the stream, its new version and the event.
    """

    version: int
    tables: Mapping[str, Sequence[str]]
    apply: Callable[[Queries, str, int, Event], Awaitable[None]]


class EventStore(Generic[Event]):
    """`table` has the columns `stream`, `version` and `event`, and the first two are its key."""

    def __init__(self, db: Database, table: str, events: Any, projection: Projection[Event]) -> None:
        self._db = db
        self._table = table
        self._decode = msgspec.json.Decoder(events).decode
        self._projection = projection

    async def append(self, tx: Queries, stream: str, expected_version: int, event: Event) -> None:
        version, text = expected_version + 1, msgspec.json.encode(event).decode()
        try:
            await tx.run(f"INSERT INTO {self._table} VALUES ($1, $2, $3)", stream, version, text)
        except Duplicate:
            raise Conflict(stream) from None
        await self._projection.apply(tx, stream, version, event)

    async def prepare(self) -> None:
        """Rebuild the projection if it is missing or another release's."""
        async with self._db.transaction(exclusive=True) as tx:
            if await schema_version(tx, self._table) != self._projection.version:
                await self._rebuild(tx)

    async def rebuild(self) -> int:
        """Drop the projection and make it again. Returns the number of events."""
        async with self._db.transaction(exclusive=True) as tx:
            return await self._rebuild(tx)

    async def _rebuild(self, tx: Queries) -> int:
        for table, statements in self._projection.tables.items():
            for statement in (f"DROP TABLE IF EXISTS {table}", *statements):
                await tx.run(statement)
        sql = f"SELECT * FROM {self._table} WHERE (stream, version) > ($1, $2) ORDER BY stream, version LIMIT $3"
        stream, version, count = "", 0, 0
        while rows := await tx.run(sql, stream, version, _REBUILD_PAGE):
            for row in rows:
                stream, version, count = row["stream"], row["version"], count + 1
                await self._projection.apply(tx, stream, version, self._decode(row["event"]))
        await set_schema_version(tx, self._table, self._projection.version)
        return count
