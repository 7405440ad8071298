"""The company's workspace, as it stands at the epoch."""

from blobfish.company import company
from blobfish.twinkit import Seeding
from blobfish.twins.slack.seed.script import perform
from blobfish.twins.slack.seed.story import story
from blobfish.twins.slack.seed.workspace import found_workspace


def seed(seeding: Seeding) -> None:
    facts = company(seeding.seed)
    perform(seeding, found_workspace(seeding, facts), story(facts))
