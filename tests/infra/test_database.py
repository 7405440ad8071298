import asyncio

import msgspec
import pytest

from blobfish.infra.database import Duplicate, migrate
from blobfish.infra.events import Conflict, EventStore, Projection
from blobfish.infra.settings import CannotStart

pytestmark = pytest.mark.anyio

THINGS = ["CREATE TABLE things (id TEXT PRIMARY KEY, size BIGINT)"]
EVENTS = ["CREATE TABLE events (stream TEXT, version BIGINT, event TEXT, PRIMARY KEY (stream, version))"]


async def rows(db, sql, *args):
    return [tuple(row.values()) for row in await db.run(sql, *args)]


async def test_placeholders_are_numbered_and_values_stay_values(db):
    await migrate(db, "test", [THINGS])
    await db.run_many("INSERT INTO things (size, id) VALUES ($2, $1)", [("'; DROP TABLE things", 2**62), ("$1", None)])
    assert await rows(db, "SELECT id FROM things WHERE size = $1 AND size >= $1", 2**62) == [("'; DROP TABLE things",)]
    assert await rows(db, "SELECT size FROM things WHERE id = $1", "$1") == [(None,)]


async def test_a_failure_undoes_its_transaction_or_batch(db):
    async def twice():
        async with db.transaction() as tx:
            for _ in range(2):
                await tx.run("INSERT INTO things VALUES ('a', 1)")

    await migrate(db, "test", [THINGS])
    with pytest.raises(Duplicate):
        await twice()
    with pytest.raises(Duplicate):
        await db.run_many("INSERT INTO things VALUES ($1, 1)", [("b",), ("b",)])
    assert await rows(db, "SELECT * FROM things") == []


async def test_a_cancelled_transaction_is_undone(db):
    inserted = asyncio.Event()

    async def stall():
        async with db.transaction() as tx:
            await tx.run("INSERT INTO things VALUES ('a', 1)")
            inserted.set()
            await asyncio.Event().wait()

    await migrate(db, "test", [THINGS])
    task = asyncio.create_task(stall())
    await inserted.wait()
    task.cancel()
    await asyncio.wait([task])
    assert await rows(db, "SELECT * FROM things") == []


async def test_migrations_run_once_and_in_order_and_never_backwards(db):
    later = [THINGS, ["INSERT INTO things VALUES ('seeded', 1)"]]
    await asyncio.gather(*[migrate(db, "test", [THINGS]) for _ in range(3)])
    with pytest.raises(Duplicate):
        await migrate(db, "test", [*later, later[1]])
    await asyncio.gather(*[migrate(db, "test", later) for _ in range(3)])
    assert await rows(db, "SELECT id FROM things") == [("seeded",)]
    with pytest.raises(CannotStart, match="version 2 of the test schema"):
        await migrate(db, "test", [THINGS])


class Added(msgspec.Struct):
    amount: int


def totals(db, version=1):
    async def apply(tx, stream, _, event):
        sql = "INSERT INTO things VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET size = things.size + $2"
        await tx.run(sql, stream, event.amount * version)

    return EventStore(db, "events", Added, Projection(version, {"things": THINGS}, apply))


async def test_of_two_appends_at_one_version_one_wins_and_a_new_projection_is_rebuilt(db):
    async def append(version):
        async with db.transaction() as tx:
            await totals(db).append(tx, "a", version, Added(5))

    await migrate(db, "test", [EVENTS])
    await totals(db).prepare()
    outcomes = await asyncio.gather(append(0), append(0), return_exceptions=True)
    await append(1)
    assert {type(outcome) for outcome in outcomes} == {type(None), Conflict}
    assert await rows(db, "SELECT * FROM things") == [("a", 10)]
    await totals(db, version=2).prepare()
    assert await rows(db, "SELECT * FROM things") == [("a", 20)]
