"""What a handler is given once its caller is admitted and the shard is open."""

from dataclasses import dataclass

from blobfish.contracts.control import Grant
from blobfish.contracts.credentials import AgentClaim
from blobfish.contracts.problems import Problem
from blobfish.contracts.world import Target
from blobfish.state.session import Session
from blobfish.state.shard import Shard
from blobfish.twinkit import Twin, clipped
from blobfish.world.shipping import Shipper


@dataclass(slots=True)
class Visit:
    target: Target
    grant: Grant
    shard: Shard
    shipper: Shipper
    server_key: bytes

    @property
    def agent(self) -> AgentClaim | None:
        return self.target.credential if isinstance(self.target.credential, AgentClaim) else None

    def session(self) -> Session:
        return Session.load(self.shard, self.target.session_id)

    def twins(self, service: str | None) -> tuple[Twin, ...]:
        """The twin that is named, or else all that the caller may reach."""
        only = self.agent.service if self.agent else ""
        if service is None and not only:
            return tuple(self.shard.twins.values())
        if only and service not in (None, only):
            raise Problem(403, "agent_route_not_allowed", f"This token is for {only}. Use the other twin's own.")
        twin = self.shard.twins.get(service or only)
        if twin is None:
            mounted = list(self.shard.twins)
            message = f"This world has no twin {clipped(service or only)!r}. It has: {', '.join(mounted)}."
            raise Problem(404, "service_not_mounted", message, {"mounted": mounted})
        return (twin,)
