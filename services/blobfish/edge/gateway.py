"""An environment's URLs. They are rendered for each request, from the host that it asked."""

from msgspec.structs import replace

from blobfish.contracts import api, urls
from blobfish.infra import clock

_AUTH = {
    "header": "x-api-key",
    "note": "Every URL here needs the API key, also accepted as a Bearer token. A session's `agent` URLs need none.",
}


def with_links(environment: api.Environment, origin: str) -> api.Environment:
    own, world = urls.environment(origin, environment.env_id), urls.world(origin, environment.world_id)
    links = {
        "self": own,
        "gateway": f"{own}/gateway",
        "activity": f"{own}/activity",
        "mcp": f"{world}/mcp",
        "sessions": f"{world}/sessions",
        "tool_calls": f"{world}/tool-calls",
    }
    return replace(environment, links=links)


def describe(environment: api.Environment, origin: str) -> api.Gateway:
    links = with_links(environment, origin).links
    remaining = (environment.expires_at - clock.now()).total_seconds()
    return api.Gateway(
        env_id=environment.env_id,
        world_id=environment.world_id,
        plane=environment.plane,
        status=environment.status,
        lease=api.Lease(environment.expires_at, remaining <= 0, max(0, int(remaining))),
        auth=_AUTH,
        base_url=origin,
        mcp_url=links["mcp"],
        tool_calls_url=links["tool_calls"],
        services=[_service(key, urls.service(origin, environment.world_id, key)) for key in environment.services],
        sessions_url=links["sessions"],
        session_header=urls.SESSION_HEADER,
        activity_url=links["activity"],
    )


def _service(key: str, url: str) -> api.GatewayService:
    return api.GatewayService(
        service=key,
        mcp_url=f"{url}/mcp",
        rest_base_url=f"{url}/rest",
        operations_url=f"{url}/operations",
        manifest_url=f"{url}/manifest",
        state_url=f"{url}/state",
        reset_url=f"{url}/reset",
    )
