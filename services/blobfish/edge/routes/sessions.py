"""Worlds, their sessions, and the JSON transport for tool calls."""

import secrets

from litestar import Response, Router, delete, get, post
from litestar.params import FromPath

from blobfish.contracts import api, urls, world
from blobfish.contracts.ids import SHARED, checked, new_session_id, shard_of
from blobfish.contracts.problems import Problem, invalid
from blobfish.edge.routes.context import DEFAULT_LIMIT, Context, Ctx, Cursor, Limit


def _at(ctx: Context, world_id: str, session_id: str) -> world.Target:
    """These routes say in full what they act on, so a session header that a client always sends is no matter."""
    key_hash = ctx.key_hash
    return world.Target(checked("world", world_id), checked("session", session_id), key_hash, ctx.incoming.origin)


@get()
async def get_world(ctx: Ctx, world_id: FromPath[str]) -> api.World:
    """The world's environment, status and twins."""
    return await ctx.bus.request(world.WORLD, world.GetWorld(_at(ctx, world_id, SHARED)))


@post("/sessions", takes=api.NewSession)
async def create_session(ctx: Ctx, world_id: FromPath[str]) -> Response[api.Session]:
    """A private copy of the world, from the seed or from another session."""
    _at(ctx, world_id, SHARED)
    asked = ctx.incoming.parse(api.NewSession)
    if asked.policy or asked.task_id:
        raise Problem(422, "not_supported", "This server has no policies or tasks. Leave those fields out.")
    if asked.from_session is not None:
        shard = shard_of(checked("session", asked.from_session))
    elif asked.at_step is None:
        shard = secrets.randbelow(ctx.settings.shards)
    else:
        raise invalid("`at_step` needs `from_session`.")
    target = _at(ctx, world_id, new_session_id(shard))
    session = await ctx.worlds.request(world.CreateSession(target, asked.from_session, asked.at_step))
    return Response(session, headers={"Mcp-Session-Id": session.session_id})


@get("/sessions")
async def list_sessions(
    ctx: Ctx, world_id: FromPath[str], limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> api.Sessions:
    """The world's sessions, in order of id."""
    return await ctx.worlds.request(world.ListSessions(_at(ctx, world_id, SHARED), limit, cursor))


@get("/sessions/{session_id:str}")
async def get_session(ctx: Ctx, world_id: FromPath[str], session_id: FromPath[str]) -> api.Session:
    """A session, with its agent credentials."""
    return await ctx.worlds.request(world.GetSession(_at(ctx, world_id, session_id)))


@delete("/sessions/{session_id:str}", status_code=200)
async def delete_session(ctx: Ctx, world_id: FromPath[str], session_id: FromPath[str]) -> api.DeletedSession:
    """Delete a session, and with it its agent credentials. Its forks and its calls in the ledger remain."""
    return await ctx.worlds.request(world.DeleteSession(_at(ctx, world_id, session_id)))


@post("/sessions/{session_id:str}/reset", status_code=200)
async def reset_session(ctx: Ctx, world_id: FromPath[str], session_id: FromPath[str]) -> api.Session:
    """Return a session to where it started."""
    return await ctx.worlds.request(world.ResetSession(_at(ctx, world_id, session_id)))


@get("/sessions/{session_id:str}/diff")
async def get_diff(ctx: Ctx, world_id: FromPath[str], session_id: FromPath[str]) -> api.Diff:
    """The net change since the session started."""
    return await ctx.worlds.request(world.GetDiff(_at(ctx, world_id, session_id)))


@post("/tool-calls", status_code=200, takes=api.NewToolCall, in_session=True)
async def call_tool(ctx: Ctx, world_id: FromPath[str]) -> api.ToolResult:
    """Call an MCP tool with plain JSON, and see the rows that it changed."""
    return await _call_tool(ctx, ctx.target(world_id))


@post("/sessions/{session_id:str}/tool-calls", status_code=200, takes=api.NewToolCall)
async def call_session_tool(ctx: Ctx, world_id: FromPath[str], session_id: FromPath[str]) -> api.ToolResult:
    """Call an MCP tool with plain JSON, in the session that the URL names."""
    return await _call_tool(ctx, ctx.target(world_id, session_id))


async def _call_tool(ctx: Context, target: world.Target) -> api.ToolResult:
    asked = ctx.incoming.parse(api.NewToolCall)
    return await ctx.call_tool(target, None, asked.tool, asked.args, "tool-calls")


ROUTER = Router(
    urls.WORLDS + "/{world_id:str}",
    route_handlers=[
        get_world,
        create_session,
        list_sessions,
        get_session,
        delete_session,
        reset_session,
        get_diff,
        call_tool,
        call_session_tool,
    ],
    tags=["sessions"],
)
