import pytest

from blobfish.state import connection
from blobfish.state.compiler import compile_query
from blobfish.twinkit import paging
from blobfish.twinkit.query import Aggregate, All, Field, Folded, Joined, Query, QueryTooCostly, RowId, matching
from tests.state.notes import authors, notes, reading, twin, write
from tests.support.world import World

RANK, TAG, AUTHOR = Field("rank"), Field("tag"), Field("author")
AUTHOR_NAME = Joined("authors", AUTHOR, Field("name"))


@pytest.fixture
def session(tmp_path):
    """Seeded rows a to d, of which b is changed, and a new row e."""
    session = World(tmp_path, twin()).caller("pad").session
    write(session, lambda call: call[notes].put(call[notes].get("b") | {"rank": 3}))
    write(
        session, lambda call: call[notes].put({"id": "e", "rank": 2, "tag": "50%", "author": "bob", "it's": {'"': 1}})
    )
    return session


def ids(rows):
    return "".join(row["id"] for row in rows)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (RANK.eq(2), "ace"),
        (RANK.eq(1), ""),
        (RANK.eq(None), "d"),
        (RANK.ne(2), "bd"),
        (RANK.gt(2), "b"),
        (~RANK.gt(2), "acde"),
        (RANK.lt(10**400), "abce"),
        (TAG.among(["red", None]), "acd"),
        (~TAG.among(["red"]), "bce"),
        (TAG.among([]), ""),
        (Folded(TAG).eq("blue"), "b"),
        (TAG.like("B%"), "b"),
        (TAG.like("%\\%"), "e"),
        (Field("labels").contains("y"), "bd"),
        (RANK.eq(3) | TAG.eq("red") & RANK.eq(2), "ab"),
        (AUTHOR_NAME.like("änn_"), "ad"),
        (AUTHOR_NAME.eq(None), "c"),
        (AUTHOR.among(Query("authors", Field("name").eq("Bob"), select=(RowId(),))), "be"),
        (matching(tag="red", rank=None), "ad"),
        (Field(("it's", '"')).eq(1), "e"),
        (TAG.eq("' OR 1=1 --"), ""),
    ],
)
def test_filters(session, where, expected):
    assert ids(reading(session)[notes].find(where)) == expected


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ([RANK.asc()], "daceb"),
        ([RANK.desc()], "becad"),
        ([RANK.asc(nulls_first=False)], "acebd"),
        ([AUTHOR_NAME.asc(), RANK.desc()], "cbead"),
    ],
)
def test_ties_follow_creation_in_the_direction_of_the_last_key(session, order, expected):
    assert ids(reading(session)[notes].find(order=order)) == expected


def test_a_join_sees_the_overlay(session):
    write(session, lambda call: call[authors].delete({"id": "ann"}))
    write(session, lambda call: call[authors].put({"id": "gone", "name": "Back"}))
    assert reading(session)[notes].select(AUTHOR_NAME) == [(None,), ("Bob",), ("Back",), (None,), ("Bob",)]


def test_groups(session):
    total = Aggregate("sum", RANK)
    found = reading(session)[notes].select(
        AUTHOR, total, Aggregate("count"), group_by=[AUTHOR], having=Aggregate("count").gt(1), order=[total.desc()]
    )
    assert found == [("bob", 5, 2), ("ann", 2, 2)]
    assert reading(session)[notes].select(Aggregate("count_distinct", TAG), Aggregate("max", RANK)) == [(3, 3)]
    assert reading(session)[notes].count(TAG.eq("none")) == 0


def test_pages_run_both_ways_and_outlive_their_anchor(session):
    rows, order, ranked = reading(session)[notes], [RANK.desc()], RANK.ne(None)
    at_c = paging.mark(rows, "c", order)
    write(session, lambda call: call[notes].delete({"id": "c"}))
    later = paging.page(rows, ranked, order=order, size=1, after=at_c)
    earlier = paging.page(rows, ranked, order=order, size=1, before=at_c)
    assert (ids(later.rows), later.has_more) == ("a", False)
    assert (ids(earlier.rows), earlier.has_more) == ("e", True)
    assert paging.mark(rows, "c", order) is None


@pytest.mark.parametrize("junk", ["", "!", "é", "bm9wZQ", paging.encode_cursor({"a": 1})])
def test_junk_is_not_a_cursor(junk):
    assert paging.decode_cursor(junk, tuple[int, int]) is None


def test_an_indexed_list_neither_scans_nor_sorts(session):
    query = Query("notes", TAG.eq("red"), (RANK.desc(),), limit=2)
    sql, bindings = compile_query(query, session.shard.layouts["pad"], session.number)
    plan = [row[3] for row in session.shard.db.execute(f"EXPLAIN QUERY PLAN {sql}", bindings)]
    assert sum("pad.notes(tag,rank)" in step for step in plan) == 2
    assert not [step for step in plan if "SCAN" in step or "TEMP B-TREE" in step]


def test_a_query_past_its_budget_is_stopped(tmp_path, monkeypatch):
    session = World(tmp_path, twin(rows=[{"id": str(number)} for number in range(5000)])).caller("pad").session
    monkeypatch.setattr(connection, "QUERY_BUDGET_SECONDS", 0)
    with pytest.raises(QueryTooCostly, match="ran for more than"):
        reading(session)[notes].find(TAG.like("%x%"))


def test_a_query_too_large_for_sqlite_is_refused(session):
    with pytest.raises(QueryTooCostly, match="too complex"):
        reading(session)[notes].find(All(tuple(RANK.ne(number) for number in range(3000))))
