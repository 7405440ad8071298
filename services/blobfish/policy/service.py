"""Joins the bus and answers health checks."""

from contextlib import AbstractAsyncContextManager

from blobfish.infra.bus import handling
from blobfish.infra.ports import Ports


def running(ports: Ports) -> AbstractAsyncContextManager[None]:
    return ports.bus.serve("policy", handling())
