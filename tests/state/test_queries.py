from itertools import product

import pytest

from blobfish.state import connection
from blobfish.state.compiler import compile_query
from blobfish.twinkit import Order, Position, Ranked, paging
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
        ([Ranked(TAG, ("red", "50%", "blue")).asc()], "bcade"),
        ([Ranked(AUTHOR_NAME, ("Bob", "Änne")).asc(nulls_first=False)], "beadc"),
        ([Ranked(TAG, ()).asc()], "abcde"),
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


def test_groups_sort_by_rank(session):
    place = Ranked(AUTHOR, ("gone", "bob", "ann"))
    found = reading(session)[notes].select(AUTHOR, place, group_by=[AUTHOR], order=[place.asc()])
    assert found == [("gone", 0), ("bob", 1), ("ann", 2)]


@pytest.mark.parametrize("flags", list(product([False, True], repeat=4)))
def test_paging_from_any_row_agrees_with_the_order_when_keys_are_null(tmp_path, flags):
    values = product([None, 1, 2], [None, "x", "y"], range(2))
    seeded = [{"id": chr(65 + number), "rank": rank, "tag": tag} for number, (rank, tag, _) in enumerate(values)]
    rows = reading(World(tmp_path, twin(rows=seeded)).caller("pad").session)[notes]
    order = [Order(RANK, *flags[:2]), Order(TAG, *flags[2:])]
    total, everything = [*order, Order(Position(), order[-1].descending)], ids(rows.find(order=order))
    for at, row_id in enumerate(everything):
        mark, earlier, later = paging.mark(rows, row_id, order), everything[:at], everything[at + 1 :]
        forwards = paging.page(rows, order=order, size=4, after=mark)
        backwards = paging.page(rows, order=order, size=4, before=mark)
        assert (ids(forwards.rows), forwards.has_more) == (later[:4], len(later) > 4)
        assert (ids(backwards.rows), backwards.has_more) == (earlier[-4:], len(earlier) > 4)
        assert ids(rows.find(paging.past(total, mark), order=total)) == later


def test_a_page_seeks_to_its_start_and_then_to_the_nulls(session, monkeypatch):
    db, plans = session.shard.db, []
    run = db.within_budget

    def explained(sql, bindings):
        plans.append([row[3] for row in db.execute(f"EXPLAIN QUERY PLAN {sql}", bindings) if "(rank)" in row[3]])
        return run(sql, bindings)

    rows, order = reading(session)[notes], [RANK.desc()]
    at_c = paging.mark(rows, "c", order)
    monkeypatch.setattr(db, "within_budget", explained)
    assert ids(paging.page(rows, order=order, size=5, after=at_c).rows) == "ad"
    assert [sum("<expr><?" in step for step in plans[0]), sum("<expr>=?" in step for step in plans[1])] == [2, 2]


def joined(levels):
    value = Field("name")
    for _ in range(levels):
        value = Joined("authors", RowId(), value)
    return value


@pytest.mark.parametrize("where", [joined(60).eq("Bob"), All((joined(5).eq("Bob"),) * 500)], ids=["deep", "wide"])
def test_joins_are_refused_before_their_sql_is_built(session, where):
    assert ids(reading(session)[authors].find(joined(5).eq("Bob"))) == "bob"
    with pytest.raises(QueryTooCostly, match="too complex"):
        compile_query(Query("authors", where), session.shard.layouts["pad"], session.number)
