"""Coming into and out of a channel. The members of a direct message never change."""

from typing import Annotated

from blobfish.twinkit import Call, Field, doc
from blobfish.twins.slack.access import (
    SLACKBOT_ID,
    caller_id,
    find_channel,
    find_user,
    membership,
    require_participation,
    require_unarchived,
)
from blobfish.twins.slack.dialect import Methods
from blobfish.twins.slack.entities import Conversation, members, users
from blobfish.twins.slack.errors import Json, error, quoted
from blobfish.twins.slack.methods.conversations import OneConversation
from blobfish.twins.slack.timeline import admit, dismiss
from blobfish.twins.slack.views import show_in_full

api = Methods()

MAX_INVITEES = 100


class Invite(OneConversation):
    users: Annotated[list[str], doc("The ids of up to 100 users.")]
    force: Annotated[bool, doc("Invite those who can be invited, even if others cannot.")] = False


class Kick(OneConversation):
    user: Annotated[str, doc("The id of the member to remove.")]


@api.write("conversations.join", idempotent=True)
def join(call: Call, params: OneConversation) -> Json:
    """Join a public channel. A bot must do so before it can read or post there."""
    channel = find_channel(call, params.channel)
    if channel.is_private:
        raise error("method_not_supported_for_channel_type", f"{channel.label} is private: it takes an invitation")
    require_unarchived(channel)
    if membership(call, channel):
        warning = {"warning": "already_in_channel", "response_metadata": {"warnings": ["already_in_channel"]}}
        return {"channel": show_in_full(call, channel), **warning}
    admit(call, channel, caller_id(call))
    return {"channel": show_in_full(call, channel)}


@api.write("conversations.leave", destructive=True, idempotent=True)
def leave(call: Call, params: OneConversation) -> Json | None:
    """Leave a channel. Coming back to a private one takes an invitation."""
    channel = find_channel(call, params.channel)
    require_unarchived(channel)
    if channel.is_general:
        raise error("cant_leave_general", f"nobody can leave {channel.label}")
    member = membership(call, channel)
    if member is None:
        return {"not_in_channel": True}
    if channel.is_private and call[members].count(Field("channel").eq(channel.id)) == 1:
        raise error("last_member", f"the last member cannot leave {channel.label}, but can archive it")
    dismiss(call, channel, member)
    return None


@api.write("conversations.invite", idempotent=True)
def invite(call: Call, params: Invite) -> Json:
    """Add users to a channel that the caller is in. If one cannot be added, none is, unless `force` is set."""
    channel = find_channel(call, params.channel)
    require_participation(call, channel)
    if not params.users:
        raise error("no_user", "`users` names nobody")
    if len(params.users) > MAX_INVITEES:
        raise error("invalid_arguments", f"`users` may list up to {MAX_INVITEES} ids")
    obstacles = {user_id: _obstacle(call, channel, user_id) for user_id in params.users}
    errors: list[Json] = [{"user": user, "ok": False, "error": code} for user, code in obstacles.items() if code]
    if errors and (not params.force or len(errors) == len(obstacles)):
        causes = ", ".join(f"{quoted(failed['user'])} ({failed['error']})" for failed in errors)
        raise error(errors[0]["error"], f"nobody was invited, because of {causes}", errors=errors)
    for user_id, obstacle in obstacles.items():
        if obstacle is None:
            admit(call, channel, user_id)
    return {"channel": show_in_full(call, channel)} | ({"errors": errors} if errors else {})


@api.write("conversations.kick", destructive=True, idempotent=True)
def kick(call: Call, params: Kick) -> Json:
    """Remove another member from a channel that the caller is in."""
    channel, user = find_channel(call, params.channel), find_user(call, params.user)
    if user.id == caller_id(call):
        raise error("cant_kick_self", "to remove oneself, call conversations.leave")
    if channel.is_general:
        raise error("cant_kick_from_general", f"nobody can be removed from {channel.label}")
    require_participation(call, channel)
    member = call[members].get(channel.id, user.id)
    if member is None:
        raise error("not_in_channel", f"{user.id} is not a member of {channel.label}")
    dismiss(call, channel, member)
    return {"errors": {}}


def _obstacle(call: Call, channel: Conversation, user_id: str) -> str | None:
    user = call[users].get(user_id)
    if user is None:
        return "user_not_found"
    if user.id == caller_id(call):
        return "cant_invite_self"
    if user.deleted or user.id == SLACKBOT_ID:
        return "cant_invite"
    return "already_in_channel" if call[members].get(channel.id, user.id) else None
