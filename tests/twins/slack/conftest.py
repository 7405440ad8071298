import pytest

from blobfish.twins.slack import TWIN
from tests.support.world import World
from tests.twins.slack.client import Client


@pytest.fixture(scope="session")
def slack_world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("slack"), TWIN)


@pytest.fixture
def bot(slack_world):
    return Client(slack_world.caller("slack"), "bot")


@pytest.fixture
def user(bot):
    """Tomás, an admin, in the bot's session."""
    return Client(bot.caller, "user")
