"""A twin with three bare tables, for testing state on its own."""

from typing import Any

from blobfish.twinkit import EPOCH, Actor, Call, Table, Twin, prefixed

notes = Table("notes", dict[str, Any], about="", ids=prefixed("n_", 8), indexes=[("rank",), ("tag", "rank")])
authors = Table("authors", dict[str, Any], about="")
receipts = Table("receipts", dict[str, Any], about="", bookkeeping=True)

NOTES = [
    {"id": "a", "rank": 2, "tag": "red", "author": "ann", "labels": ["x"]},
    {"id": "b", "rank": 1, "tag": "Blue", "author": "bob", "labels": ["x", "y"]},
    {"id": "c", "rank": 2, "tag": None, "author": "gone", "labels": []},
    {"id": "d", "rank": None, "tag": "red", "author": "ann", "labels": ["y"]},
]
AUTHORS = [{"id": "ann", "name": "Änne"}, {"id": "bob", "name": "Bob"}]


def twin(key="pad", rows=NOTES, tables=(notes, authors, receipts)):
    def seed(seeding):
        call = seeding.at(EPOCH)
        for row in rows:
            call[notes].put(row)
        for row in AUTHORS:
            call[authors].put(row)

    return Twin(
        key=key, name=key, about="", dialect=None, actors=[Actor("me", "t_")], tables=tables, resources=[], seed=seed
    )


def reading(session, key="pad"):
    return Call(session.overlay(key, writable=False), EPOCH, "me")


def write(session, change, key="pad"):
    """Commit what `change` does with a call, and return its result."""
    with session.shard.transaction():
        overlay = session.overlay(key, writable=True)
        result = change(Call(overlay, EPOCH, "me"))
        session.commit(overlay, 60)
    return result
