"""What a handler is given: its session's tables, clock and counters, and who is calling."""

from datetime import UTC, datetime

from blobfish.twinkit.ids import Draw
from blobfish.twinkit.table import Row, Rows, Store, Table
from blobfish.twinkit.wire import Request

EPOCH = datetime(2026, 1, 5, 9, tzinfo=UTC)
"""Twin time in a fresh session. A seed's history lies before it."""


class Call:
    """One operation in progress. In a read, anything that would write raises.

    `base_url` is the address under which this caller reaches the vendor's paths: render URLs from it, and never
    store one. `request` is None when the call came as a tool call.
    """

    __slots__ = ("_store", "actor", "base_url", "now", "request")

    def __init__(
        self, store: Store, now: datetime, actor: str, base_url: str = "", request: Request | None = None
    ) -> None:
        self._store = store
        self.now = now
        self.actor = actor
        self.base_url = base_url
        self.request = request

    def __getitem__(self, table: Table[Row]) -> Rows[Row]:
        return Rows(table, self._store)

    @property
    def timestamp(self) -> int:
        """`now`, in Unix seconds."""
        return int(self.now.timestamp())

    def draw(self, counter: str) -> Draw:
        """Advance a named counter: the source of sequence numbers and of anything that should look random."""
        return self._store.draw(counter)


class Seeding:
    """Hands a twin's seed function calls from the past, so that it can make history with the twin's own handlers."""

    def __init__(self, store: Store, seed: int, default_actor: str) -> None:
        self._store = store
        self._default_actor = default_actor
        self.seed = seed

    def at(self, when: datetime, actor: str | None = None) -> Call:
        return Call(self._store, when, actor or self._default_actor)
