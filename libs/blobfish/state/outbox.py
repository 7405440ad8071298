"""A shard's outbox: records that committed with the writes they describe and wait to be shipped."""

from blobfish.state.shard import Shard


def add(shard: Shard, records: bytes) -> None:
    """Call inside a transaction."""
    shard.db.execute("INSERT INTO outbox (records) VALUES (?)", (records,))


def oldest(shard: Shard, max_bytes: int) -> tuple[int, list[bytes]]:
    """The oldest entries, up to the one that reaches `max_bytes`, and the number to `free` once they are stored."""
    last, size, entries = 0, 0, []
    cursor = shard.db.execute("SELECT number, records FROM outbox ORDER BY number")
    for number, records in cursor:
        last, size = number, size + len(records)
        entries.append(records)
        if size >= max_bytes:
            break
    cursor.close()
    return last, entries


def free(shard: Shard, through: int) -> None:
    with shard.transaction():
        shard.db.execute("DELETE FROM outbox WHERE number <= ?", (through,))
