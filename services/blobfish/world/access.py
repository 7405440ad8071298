"""Admitting callers. `control` says who may use a world; its word is kept no longer than this process's lease."""

import secrets
import time
from typing import Any

from blobfish.contracts.control import CONTROL, Authorize, Grant
from blobfish.contracts.credentials import AgentClaim
from blobfish.contracts.leases import refusal
from blobfish.contracts.problems import Problem, bad_credential
from blobfish.contracts.world import GetInstructions, ListTools, RestCall, Targeted, ToolCall
from blobfish.infra.bus import Bus
from blobfish.infra.database import Database
from blobfish.world.leases import Leases

_MAX_GRANTS = 10_000


async def load_server_key(db: Database) -> bytes:
    """The key under which agent tokens are signed, made by the first process that needs it."""
    await db.run("INSERT INTO world_secrets VALUES ('agent', $1) ON CONFLICT DO NOTHING", secrets.token_hex(32))
    return bytes.fromhex((await db.run("SELECT secret FROM world_secrets WHERE name = 'agent'"))[0]["secret"])


class Access:
    def __init__(self, bus: Bus, leases: Leases, server_key: bytes) -> None:
        self._bus = bus
        self._leases = leases
        self._server_key = server_key
        self._grants: dict[tuple[str | None, str], tuple[float, Grant]] = {}

    async def admit(self, message: Targeted[Any]) -> Grant:
        """The caller's grant, whatever state the environment is in."""
        credential = message.target.credential
        if isinstance(credential, AgentClaim):
            self._check_agent(credential, message)
        asker = (credential if isinstance(credential, str) else None, message.target.world_id)
        until, grant = self._grants.get(asker, (0, None))
        if grant and time.time() < until:
            return grant
        # Both are taken before asking: an answer that crosses a `forget` lands in the discarded cache.
        grants, deadline = self._grants, self._leases.deadline
        grant = await self._bus.request(CONTROL, Authorize(*asker))
        if grant.status == "ready":
            if len(grants) >= _MAX_GRANTS:
                grants.clear()
            grants[asker] = min(deadline, grant.expires_at.timestamp()), grant
        return grant

    def forget(self) -> None:
        self._grants = {}

    def _check_agent(self, claim: AgentClaim, message: Targeted[Any]) -> None:
        target = message.target
        if not claim.is_genuine(self._server_key):
            raise bad_credential()
        is_vendor_operation = isinstance(message, RestCall | ListTools | GetInstructions) or (
            isinstance(message, ToolCall) and message.surface == "mcp"
        )
        if not is_vendor_operation or (claim.world_id, claim.session_id) != (target.world_id, target.session_id):
            raise Problem(403, "agent_route_not_allowed", "An agent token reaches only its own session's twins.")


def require_ready(grant: Grant) -> None:
    if grant.status != "ready":
        raise refusal(grant.env_id, grant.status)
