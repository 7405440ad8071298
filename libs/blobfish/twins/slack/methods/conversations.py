"""Finding conversations and their members."""

from typing import Annotated, Literal

from msgspec import Struct

from blobfish.twinkit import AnyOf, Call, Field, Predicate, doc, matching
from blobfish.twins.slack.access import caller_id, conversations_of, find_conversation, find_user, visible_to
from blobfish.twins.slack.dialect import Methods
from blobfish.twins.slack.entities import conversations, members
from blobfish.twins.slack.errors import Json
from blobfish.twins.slack.paging import Paged, continued, page_of
from blobfish.twins.slack.views import show_conversation, show_conversations, show_in_full
from blobfish.twins.slack.views.people import LOCALE

api = Methods()

ChannelId = Annotated[str, doc("The conversation's id, such as C01. A name will not do.")]

_TYPES = {
    "public_channel": matching(is_private=False),
    "private_channel": matching(is_private=True, is_im=False, is_mpim=False),
    "mpim": matching(is_mpim=True),
    "im": matching(is_im=True),
}


class OneConversation(Struct):
    channel: ChannelId


class Listing(Paged, kw_only=True):
    types: Annotated[
        tuple[Literal["public_channel", "private_channel", "mpim", "im"], ...],
        doc("The types to list; `im` is a DM and `mpim` a group DM. By default, public channels only."),
    ] = ()
    exclude_archived: Annotated[bool, doc("Leave out archived channels.")] = False


class UsersListing(Listing, kw_only=True):
    user: Annotated[str, doc("The user's id. By default, the caller.")] = ""


class Info(OneConversation):
    include_num_members: Annotated[bool, doc("Add `num_members`.")] = False
    include_locale: Annotated[bool, doc("Add the conversation's `locale`.")] = False


class Members(Paged, kw_only=True):
    channel: ChannelId


@api.read("conversations.list", ignores=["team_id"])
def list_conversations(call: Call, params: Listing) -> Json:
    """List every public channel and, if `types` asks, the private channels and DMs that the caller is in."""
    found, cursor = page_of(call[conversations], params, _wanted(call, params))
    return continued({"channels": show_conversations(call, found)}, cursor)


@api.read("users.conversations", ignores=["team_id", "exclude_muted"])
def list_memberships(call: Call, params: UsersListing) -> Json:
    """List the conversations that a user is in. Private ones show only if the caller is in them too."""
    user = find_user(call, params.user or caller_id(call))
    where = _wanted(call, params) & Field("id").among(conversations_of(user.id))
    found, cursor = page_of(call[conversations], params, where)
    channels = [show_conversation(call, conversation) for conversation in found]
    for channel in channels:
        channel.pop("is_member", None)
    return continued({"channels": channels}, cursor)


@api.read("conversations.info")
def info(call: Call, params: Info) -> Json:
    """Get a channel, DM or group DM: its name, topic, purpose and whether the caller is a member."""
    conversation = find_conversation(call, params.channel)
    channel = show_in_full(call, conversation)
    if params.include_num_members:
        channel["num_members"] = call[members].count(Field("channel").eq(conversation.id))
    if params.include_locale:
        channel["locale"] = LOCALE
    return {"channel": channel}


@api.read("conversations.members")
def list_members(call: Call, params: Members) -> Json:
    """List the ids of a conversation's members."""
    conversation = find_conversation(call, params.channel)
    found, cursor = page_of(call[members], params, Field("channel").eq(conversation.id))
    return continued({"members": [member.user for member in found]}, cursor)


def _wanted(call: Call, params: Listing) -> Predicate:
    types = params.types or ("public_channel",)
    where = AnyOf(tuple(test for name, test in _TYPES.items() if name in types)) & visible_to(caller_id(call))
    return where & Field("is_archived").eq(False) if params.exclude_archived else where
