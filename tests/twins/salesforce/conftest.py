import pytest

from blobfish.twins.salesforce import TWIN
from tests.support.world import World
from tests.twins.salesforce.org import Org


@pytest.fixture(scope="session")
def salesforce_world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("salesforce"), TWIN)


@pytest.fixture
def org(salesforce_world):
    return Org(salesforce_world.caller("salesforce"))
