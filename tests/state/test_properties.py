"""Under random writes, forks and resets, each overlay equals a plain copy of the seed that had the same writes."""

import tempfile
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from blobfish.state.session import Session
from blobfish.twinkit.query import Aggregate, Field
from tests.state.notes import NOTES, notes, reading, receipts, twin, write
from tests.support.world import World

SERVICES = ("pad", "board")
RANK, TAG = Field("rank"), Field("tag")

picks = st.integers(0, 100)
services = st.sampled_from(SERVICES)
values = st.fixed_dictionaries({"rank": st.none() | st.integers(0, 3), "tag": st.sampled_from(["red", "Blue", None])})
edits = st.lists(st.tuples(st.sampled_from("abcdef"), st.none() | values), min_size=1, max_size=4)


@dataclass
class Copy:
    """A session's rows after each step, as dictionaries in order of creation."""

    session_id: str
    history: list

    @property
    def rows(self):
        return self.history[-1]


class Overlays(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.world = World(Path(self.folder.name), *map(twin, SERVICES))
        self.copies, self.hashes, self.forks = [], {}, 0
        self.create()

    def teardown(self):
        self.world.shard.close()
        self.folder.cleanup()

    def pick(self, number):
        copy = self.copies[number % len(self.copies)]
        return copy, Session.load(self.world.shard, copy.session_id)

    @rule()
    def create(self):
        seed = {service: {row["id"]: row for row in NOTES} for service in SERVICES}
        self.copies.append(Copy(self.world.caller("pad").session_id, [seed]))

    @rule(number=picks, service=services, edits=edits)
    def edit(self, number, service, edits):
        copy, session = self.pick(number)
        rows = deepcopy(copy.rows)

        def change(call):
            for row_id, fields in edits:
                if fields is None:
                    call[notes].delete({"id": row_id})
                    rows[service].pop(row_id, None)
                else:
                    rows[service][row_id] = call[notes].put({"id": row_id, **fields})

        write(session, change, service)
        if str(rows) != str(copy.rows) or session.step == len(copy.history):  # or an equal row was made anew
            copy.history.append(rows)

    @rule(number=picks, service=services)
    def fail_midway(self, number, service):
        def change(call):
            call[notes].put({"id": call[notes].new_id()})
            call[notes].delete({"id": "a"})
            raise InterruptedError

        try:
            write(self.pick(number)[1], change, service)
        except InterruptedError:
            return

    @rule(number=picks, note=st.text(max_size=2))
    def keep_books(self, number, note):
        write(self.pick(number)[1], lambda call: call[receipts].put({"id": note}))

    @rule(number=picks, at=picks)
    def fork(self, number, at):
        copy, session = self.pick(number)
        step, self.forks = at % len(copy.history), self.forks + 1
        self.copies.append(Copy(session.fork(f"fork{self.forks}", step).id, [copy.history[step]]))

    @rule(number=picks)
    def reset(self, number):
        copy, session = self.pick(number)
        session.reset()
        del copy.history[1:]

    @rule(number=picks, service=services)
    def reset_service(self, number, service):
        copy, session = self.pick(number)
        restored = copy.rows | {service: copy.history[0][service]}
        session.reset_service(service)
        copy.history[session.step :] = [restored]

    @precondition(lambda self: len(self.copies) > 1)
    @rule(number=picks)
    def delete(self, number):
        copy, session = self.pick(number)
        session.delete()
        self.copies.remove(copy)

    @invariant()
    def every_session_equals_its_copy(self):
        for number in range(len(self.copies)):
            copy, session = self.pick(number)
            hash_before_reads = session.state_hash()
            for service in SERVICES:
                check_reads(reading(session, service)[notes], copy.rows[service])
            assert session.step == len(copy.history) - 1
            assert {(change.service, change.row_id) for change in session.diff()} == {
                (service, row_id)
                for service in SERVICES
                for row_id in "abcdef"
                if copy.rows[service].get(row_id) != copy.history[0][service].get(row_id)
            }
            assert self.pick(number)[1].state_hash() == hash_before_reads
            assert self.hashes.setdefault(hash_before_reads, copy.rows) == copy.rows
            assert [each for each, rows in self.hashes.items() if rows == copy.rows] == [hash_before_reads]


def check_reads(table, expected):
    rows = list(expected.values())
    assert table.find() == rows
    assert [table.get(row_id) for row_id in "abcdef"] == [expected.get(row_id) for row_id in "abcdef"]
    red = sorted(
        (row for row in rows if row["tag"] == "red"), key=lambda row: -1 if row["rank"] is None else row["rank"]
    )
    assert table.find(TAG.eq("red"), order=[RANK.desc()], limit=2, offset=1) == red[::-1][1:3]
    assert table.count(~RANK.gt(1)) == sum((row["rank"] or 0) <= 1 for row in rows)
    counts = dict(table.select(TAG, Aggregate("count"), group_by=[TAG]))
    assert counts == {row["tag"]: sum(other["tag"] == row["tag"] for other in rows) for row in rows}


Overlays.TestCase.settings = settings(max_examples=80, stateful_step_count=30, deadline=None)
TestOverlays = Overlays.TestCase
