"""Puts `control` together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from blobfish.contracts.control import CONTROL
from blobfish.control.environments import Environments
from blobfish.control.handlers import Control
from blobfish.control.keys import Keys
from blobfish.control.lifecycle import Lifecycle
from blobfish.control.store import Store
from blobfish.infra.background import every
from blobfish.infra.ports import Ports

_SWEEP_SECONDS = 1


@asynccontextmanager
async def running(ports: Ports) -> AsyncIterator[None]:
    async with ports.database() as db:
        store = await Store.open(db)
        environments = Environments(store)
        lifecycle = Lifecycle(ports, store, environments)
        control = Control(ports.bus, Keys(store), environments, lifecycle)
        async with (
            ports.jobs.working(lifecycle.jobs),
            ports.bus.serve(CONTROL, control.handlers),
            every(_SWEEP_SECONDS, lifecycle.sweep),
        ):
            yield
