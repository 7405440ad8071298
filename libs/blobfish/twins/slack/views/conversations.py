"""Conversations. A DM has a shape of its own; a group DM looks like a private channel."""

from collections.abc import Sequence

from blobfish.twinkit import Aggregate, Call, Field
from blobfish.twins.slack.access import TEAM_ID, caller_id, find_user, membership
from blobfish.twins.slack.entities import Conversation, Member, members, messages
from blobfish.twins.slack.entities.messages import IN_TIMELINE
from blobfish.twins.slack.errors import Json
from blobfish.twins.slack.views.messages import show_message


def show_conversation(call: Call, conversation: Conversation) -> Json:
    shown = {
        "id": conversation.id,
        "created": conversation.created,
        "updated": conversation.updated,
        "is_archived": conversation.is_archived,
        "is_im": conversation.is_im,
        "is_org_shared": False,
        "context_team_id": TEAM_ID,
    }
    return shown | (_dm_fields if conversation.is_im else _channel_fields)(call, conversation)


def show_conversations(call: Call, found: Sequence[Conversation]) -> list[Json]:
    """Conversations as conversations.list has them, with `num_members` for all but DMs."""
    where = Field("channel").among(conversation.id for conversation in found)
    sizes = dict(call[members].select(Field("channel"), Aggregate("count"), where=where, group_by=[Field("channel")]))
    return [
        show_conversation(call, conversation)
        | ({} if conversation.is_im else {"num_members": sizes.get(conversation.id, 0)})
        for conversation in found
    ]


def show_in_full(call: Call, conversation: Conversation) -> Json:
    """A conversation with the caller's own place in it."""
    shown, member = show_conversation(call, conversation), membership(call, conversation)
    if member is None:
        return shown
    shown["last_read"] = member.last_read
    if conversation.is_direct:
        shown["is_open"] = member.is_open
    return shown | _unread(call, member) if conversation.is_im else shown


def _channel_fields(call: Call, conversation: Conversation) -> Json:
    return {
        "name": conversation.name,
        "name_normalized": conversation.name,
        "creator": conversation.creator,
        "is_channel": True,
        "is_group": False,  # Only private channels made before March 2021 are groups.
        "is_mpim": conversation.is_mpim,
        "is_private": conversation.is_private,
        "is_general": conversation.is_general,
        "is_member": membership(call, conversation) is not None,
        "topic": conversation.topic,
        "purpose": conversation.purpose,
        "previous_names": conversation.previous_names,
        "unlinked": 0,
        "is_shared": False,
        "is_ext_shared": False,
        "is_pending_ext_shared": False,
        "pending_shared": [],
        "pending_connected_team_ids": [],
        "shared_team_ids": [TEAM_ID],
    }


def _dm_fields(call: Call, conversation: Conversation) -> Json:
    me = caller_id(call)
    other = next((user for user in (conversation.participants or me).split(",") if user != me), me)
    return {"user": other, "is_user_deleted": find_user(call, other).deleted, "priority": 0}


def _unread(call: Call, member: Member) -> Json:
    timeline = Field("channel").eq(member.channel) & IN_TIMELINE
    latest = call[messages].first(timeline, order=[Field("ts").desc()])
    unread = call[messages].count(timeline & Field("ts").gt(member.last_read) & Field("user").ne(member.user))
    return {"latest": latest and show_message(call, latest), "unread_count": unread, "unread_count_display": unread}
