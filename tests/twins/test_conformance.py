"""What holds for every installed twin."""

from collections import defaultdict

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from blobfish.engine.catalog import installed_twins
from blobfish.engine.execution import twin_time
from blobfish.twinkit import Fault, Query
from tests.support.world import World

REQUIRED_STATUSES = {
    Fault.NO_CREDENTIAL: 401,
    Fault.BAD_CREDENTIAL: 401,
    Fault.TOO_LARGE: 413,
    Fault.INTERNAL: 500,
    Fault.UNAVAILABLE: 503,
}

pytestmark = pytest.mark.parametrize("twin", installed_twins().values(), ids=installed_twins())


def seeded_arguments(caller):
    """One set of likely arguments for each of a few rows of each table: its own fields, and its key for the rest."""
    store = caller.session.overlay(caller.twin.key, writable=False)
    for table in caller.twin.tables:
        for text, *_ in store.query(Query(table.name, limit=5)):
            key, fields = table.id_of(table.decode(text)), msgspec.json.decode(text)
            yield defaultdict(key.__str__, fields | {"sobject": table.name, "q": f"SELECT Id FROM {table.name}"})


def test_a_read_leaves_hash_step_and_clock_alone(twin, tmp_path):
    """A read that tried to write would raise. Most must succeed, or this would test only their refusals."""
    caller = World(tmp_path, twin).caller(twin.key)

    def state():
        session = caller.session
        return session.state_hash(), session.step, twin_time(session), session.head

    before, succeeded, candidates = state(), set(), list(seeded_arguments(caller))
    reads = [operation for operation in twin.operations.values() if not operation.writes]
    for operation in reads:
        required = operation.input_schema.get("required", ())
        for args in [{name: row[name] for name in required} for row in candidates] if required else [{}]:
            for actor in twin.actors:
                if caller.tool(operation.id, actor.name, **args).ok:
                    succeeded.add(operation.id)
        assert state() == before, operation.id
    assert len(succeeded) > len(reads) / 2


@pytest.mark.parametrize("fault", Fault)
def test_a_fault_has_its_required_status_and_names_its_cause(twin, fault):
    reply = twin.dialect.fault(fault, "The cause.").reply
    assert b"The cause." in msgspec.json.encode(reply.body)
    assert reply.status == REQUIRED_STATUSES[fault] if fault in REQUIRED_STATUSES else 200 <= reply.status < 500


@settings(max_examples=5, deadline=None, database=None)
@given(seed=st.integers(0, 2**63 - 1))
@example(seed=2**63 - 1)
def test_any_seed_builds_and_always_the_same_world(twin, tmp_path_factory, seed):
    first, second = (World(tmp_path_factory.mktemp("seed"), twin, seed=seed).caller(twin.key) for _ in range(2))
    assert first.session.state_hash() == second.session.state_hash()
    assert any(first.shard.manifest.counts[twin.key].values())
