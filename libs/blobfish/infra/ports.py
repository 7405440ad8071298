"""All that a service is given. Which profile it runs in shows only in the adapters."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from blobfish.infra.bus import Bus
from blobfish.infra.database import Database
from blobfish.infra.jobs import Jobs
from blobfish.infra.settings import Settings


@dataclass(frozen=True)
class Ports:
    """`alone` means that no other process can be running this service on the same data."""

    settings: Settings
    bus: Bus
    jobs: Jobs
    database: Callable[[], AbstractAsyncContextManager[Database]]
    alone: bool
