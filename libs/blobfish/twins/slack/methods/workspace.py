"""The workspace, and checks of the connection to it."""

from typing import Annotated

import msgspec
from msgspec import Struct

from blobfish.twinkit import Call, doc
from blobfish.twins.slack.access import TEAM_ID, caller
from blobfish.twins.slack.dialect import Methods
from blobfish.twins.slack.entities import Team, teams
from blobfish.twins.slack.errors import Json, error, quoted

api = Methods()


class ApiTest(Struct):
    error: Annotated[str | None, doc("An error code to answer with.")] = None
    args: Annotated[Json, doc("Any arguments, to be echoed.")] = {}


class AuthTest(Struct):
    pass


class TeamInfo(Struct):
    team: Annotated[str, doc("The workspace's id. By default, the caller's.")] = ""
    domain: Annotated[str, doc("In place of `team`, the workspace's subdomain.")] = ""


@api.read("api.test")
def api_test(call: Call, params: ApiTest) -> Json:
    """Check that the API answers. It echoes its arguments."""
    if params.error:
        raise error(params.error, "the `error` argument asked for this failure", args=params.args)
    return {"args": params.args}


@api.read("auth.test")
def auth_test(call: Call, params: AuthTest) -> Json:
    """Say who the caller is: user id, name and workspace."""
    user, team = caller(call), _find_team(call, TEAM_ID)
    identity = {
        "url": f"{call.base_url}/",
        "team": team.name,
        "user": user.name,
        "team_id": team.id,
        "user_id": user.id,
    }
    return identity | ({"bot_id": user.profile.bot_id} if user.is_bot else {}) | {"is_enterprise_install": False}


@api.read("team.info")
def team_info(call: Call, params: TeamInfo) -> Json:
    """Get the workspace's name, domain and email domain."""
    team = _find_team(call, params.team or TEAM_ID)
    if not params.team and params.domain not in ("", team.domain):
        raise error("team_not_found", f"no workspace has the domain {quoted(params.domain)}")
    return {"team": msgspec.to_builtins(team) | {"url": f"{call.base_url}/", "icon": {"image_default": True}}}


def _find_team(call: Call, team_id: str) -> Team:
    team = call[teams].get(team_id)
    if team is None:
        raise error("team_not_found", f"no workspace has the id {quoted(team_id)}")
    return team
