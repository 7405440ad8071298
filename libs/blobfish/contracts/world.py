"""Messages to `world`. Any process takes any of them, and passes it on if another owns the shard."""

from msgspec import Struct

from blobfish.contracts import api
from blobfish.contracts.credentials import AgentClaim
from blobfish.contracts.messages import Message, Result
from blobfish.twinkit import Request

WORLD = "world"


class Target(Struct, frozen=True):
    """A session, who asks for it, and the address at which they reached the server."""

    world_id: str
    session_id: str
    credential: str | AgentClaim
    """An API key's hash, or an agent token's claim."""
    origin: str = ""


class Attribution(Struct, frozen=True):
    request_id: str
    task: str | None = None
    run: str | None = None
    run_mode: str | None = None


class Locate(Message[str | None]):
    """The address of the process that owns a shard, if one does."""

    world_id: str
    shard: int


class BuildWorld(Message[None]):
    world_id: str
    services: list[str]
    seed: int


class PurgeWorld(Message[None]):
    world_id: str


class ForgetGrants(Message[None]):
    """Answered once no `world` process can still act on a grant that it got before."""


class Discard(Message[None]):
    """From one `world` process to each: drop every grant, and close the files of `world_id` if it is given."""

    world_id: str | None


class Targeted(Message[Result]):
    target: Target


class HttpReply(Struct):
    status: int
    headers: dict[str, str]
    body: bytes


class Unreadable(Struct):
    """Why the edge could not read a request's body."""

    too_large: bool
    message: str


class RestCall(Targeted[HttpReply]):
    service: str
    request: Request
    at_root: bool
    attribution: Attribution
    unreadable: Unreadable | None = None


class ToolReply(Struct):
    ok: bool
    status: int
    body: bytes
    step: int
    changes: list[api.RowChange]
    """Left empty for MCP, which does not show them."""


class ToolCall(Targeted[ToolReply]):
    """`name` is a tool's, or on the `operations` surface an operation's id. `args` is a JSON object."""

    service: str | None
    name: str
    args: bytes
    surface: api.Surface
    attribution: Attribution


class ListTools(Targeted[bytes]):
    """Answered with MCP's array of tools, as JSON."""

    service: str | None


class GetInstructions(Targeted[str]):
    service: str | None


class GetWorld(Targeted[api.World]):
    pass


class GetManifest(Targeted[api.Manifest]):
    service: str


class GetState(Targeted[api.TwinState]):
    service: str
    table: str | None
    limit: int
    cursor: str | None


class CreateSession(Targeted[api.Session]):
    """The target is the session to make. A fork lies in its parent's shard."""

    parent_id: str | None
    at_step: int | None


class ListSessions(Targeted[api.Sessions]):
    limit: int
    cursor: str | None


class GetSession(Targeted[api.Session]):
    pass


class GetDiff(Targeted[api.Diff]):
    pass


class ResetSession(Targeted[api.Session]):
    service: str | None = None


class DeleteSession(Targeted[api.DeletedSession]):
    pass
