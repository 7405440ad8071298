import pytest

from blobfish.sdk import ApiError, Blobfish, NotReady
from tests.support.backing import eventually


@pytest.fixture
def blobfish(server, http):
    with Blobfish(server.url, http.headers["X-API-Key"]) as client:
        yield client


def test_a_rollout(blobfish):
    environment = blobfish.environments.wait(blobfish.environments.create(["stripe"]).env_id)
    world_id = environment.world_id
    session_id = blobfish.sessions.create(world_id).session_id
    for number in range(120):
        assert blobfish.sessions.call_tool(
            world_id, session_id, "stripe_customers_create", {"name": str(number)}
        ).mutated

    seeded = blobfish.twins.manifest(world_id, "stripe").seed_rows["customers"]
    rows = list(blobfish.twins.rows(world_id, "stripe", "customers", session_id=session_id))
    assert [change.after for change in blobfish.sessions.diff(world_id, session_id).changes] == rows[seeded:]
    assert len(rows) == seeded + 120
    eventually(lambda: len(list(blobfish.ledger.calls(environment.env_id, session_id=session_id, ok=True))) == 120)
    newest = next(blobfish.ledger.calls(environment.env_id))
    assert blobfish.ledger.call(environment.env_id, newest.call_id).changes[0].after == rows[-1]

    fork = blobfish.sessions.create(world_id, from_session=session_id, at_step=1)
    assert blobfish.twins.reset(world_id, "stripe", session_id=session_id).step == 0
    assert blobfish.sessions.reset(world_id, fork.session_id).state_hash == fork.state_hash
    blobfish.sessions.delete(world_id, session_id)
    assert [each.session_id for each in blobfish.sessions.list(world_id)] == [fork.session_id, "shared"]
    with pytest.raises(ApiError) as gone:
        blobfish.sessions.get(world_id, session_id)
    assert (gone.value.status, gone.value.code) == (404, "session_not_found")


def test_waiting_for_an_environment_that_has_ended(blobfish):
    env_id = blobfish.environments.create(["slack"]).env_id
    blobfish.environments.terminate(env_id)
    with pytest.raises(NotReady, match="terminated"):
        blobfish.environments.wait(env_id)


def test_keys(blobfish):
    minted = blobfish.keys.create("ci")
    blobfish.keys.revoke(minted.key_id)
    listed = [(key.key_id, key.revoked_at is None) for key in blobfish.keys.list()]
    assert listed == [(minted.key_id, False), (blobfish.keys.current().key_id, True)]
