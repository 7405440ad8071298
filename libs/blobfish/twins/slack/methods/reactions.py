"""Emoji reactions to messages."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from blobfish.twinkit import Call, Field, Position, Query, doc, unmodelled
from blobfish.twins.slack.access import (
    caller,
    caller_id,
    conversations_of,
    find_message,
    find_readable,
    find_user,
    require_unarchived,
    visible_to,
)
from blobfish.twins.slack.dialect import Methods
from blobfish.twins.slack.entities import Conversation, Message, Reaction, conversations, messages, reactions
from blobfish.twins.slack.entities.emoji import EMOJI
from blobfish.twins.slack.errors import Json, error, quoted
from blobfish.twins.slack.paging import MAX_LIMIT, Paged, continued, page_of
from blobfish.twins.slack.timestamps import checked_ts
from blobfish.twins.slack.views import permalink, show_message

api = Methods()

MAX_EMOJI = 50
MAX_EMOJI_EACH = 23

_NAME = re.compile(r"([^:]+)(::skin-tone-[2-6])?")
_NEWEST_FIRST = [Position().desc()]


Channel = Annotated[str, doc("The id of the message's conversation.")]
Timestamp = Annotated[str, doc("The message's ts.")]
Emoji = Annotated[str, doc("The emoji's name with no colons around it, such as white_check_mark.")]


class Add(Struct):
    channel: Channel
    timestamp: Timestamp
    name: Emoji


class Item(Struct, kw_only=True):
    """Optional, because Slack also takes a file in place of a message."""

    refused = unmodelled("file", "file_comment")

    channel: Channel = ""
    timestamp: Timestamp = ""


class Remove(Item, kw_only=True):
    name: Emoji


class Listing(Paged, kw_only=True):
    user: Annotated[str, doc("The id of the user who reacted. By default, the caller.")] = ""
    count: Annotated[int, Meta(ge=0), doc("The older way to page: items on a page, 100 by default.")] = 0
    page: Annotated[int, Meta(ge=0), doc("The older way to page: the page's number, from 1.")] = 0


@api.write("reactions.add", idempotent=True)
def add(call: Call, params: Add) -> None:
    """React to a message with an emoji."""
    conversation, message = _find_item(call, params)
    require_unarchived(conversation)
    if message.subtype == "tombstone":
        raise error("message_not_found", f"the message {message.ts} is deleted")
    reaction = Reaction(message.channel, message.ts, _emoji(params.name), caller_id(call))
    earlier = call[reactions].find(Field("channel").eq(message.channel) & Field("ts").eq(message.ts))
    if reaction in earlier:
        raise error("already_reacted", f"the caller has already added :{reaction.name}: to this message")
    if sum(other.user == reaction.user for other in earlier) >= MAX_EMOJI_EACH:
        raise error("too_many_reactions", f"one person can add up to {MAX_EMOJI_EACH} reactions to a message")
    if len({other.name for other in (*earlier, reaction)}) > MAX_EMOJI:
        raise error("too_many_emoji", f"a message can have up to {MAX_EMOJI} different reactions")
    call[reactions].put(reaction)


@api.write("reactions.remove", destructive=True, idempotent=True)
def remove(call: Call, params: Remove) -> None:
    """Take back one of the caller's reactions to a message."""
    conversation, message = _find_item(call, params)
    require_unarchived(conversation)
    reaction = call[reactions].get(message.channel, message.ts, _emoji(params.name), caller_id(call))
    if reaction is None:
        raise error("no_reaction", f"the caller has not added :{params.name}: to this message")
    call[reactions].delete(reaction)


@api.read("reactions.get", ignores=["full"])
def get(call: Call, params: Item) -> Json:
    """Get a message with its reactions and who added each."""
    _, message = _find_item(call, params)
    return _show_item(call, message)


@api.read("reactions.list", ignores=["full", "team_id"])
def list_reactions(call: Call, params: Listing) -> Json:
    """List the messages that a user has reacted to, newest reaction first. A message is listed once for each."""
    user = find_user(call, params.user or caller_id(call))
    where = Field("user").eq(user.id) & Field("channel").among(_readable(call))
    if params.cursor or params.limit or not (params.count or params.page):
        found, cursor = page_of(call[reactions], params, where, order=_NEWEST_FIRST)
        return continued({"items": _show_items(call, found)}, cursor)
    count, page, total = min(params.count or 100, MAX_LIMIT), params.page or 1, call[reactions].count(where)
    found = call[reactions].find(where, order=_NEWEST_FIRST, limit=count, offset=(page - 1) * count)
    paging = {"count": count, "total": total, "page": page, "pages": -(-total // count)}
    return {"items": _show_items(call, found), "paging": paging}


def _find_item(call: Call, item: Add | Item) -> tuple[Conversation, Message]:
    if not (item.channel and item.timestamp):
        raise error("no_item_specified", "both `channel` and `timestamp` are needed")
    conversation = find_readable(call, item.channel)
    return conversation, find_message(call, conversation, checked_ts(item.timestamp, "bad_timestamp"))


def _emoji(name: str) -> str:
    parts = _NAME.fullmatch(name)
    if parts is None or parts[1] not in EMOJI:
        raise error("invalid_name", f"{quoted(name)} is not an emoji's name, such as 'eyes' with no colons")
    return EMOJI[parts[1]] + (parts[2] or "")


def _readable(call: Call) -> Query:
    reader = caller(call)
    if reader.is_bot:
        return conversations_of(reader.id)
    return Query(conversations.name, visible_to(reader.id), select=(Field("id"),))


def _show_items(call: Call, found: list[Reaction]) -> list[Json]:
    reacted_to = (call[messages].get(reaction.channel, reaction.ts) for reaction in found)
    return [_show_item(call, message) for message in reacted_to if message]


def _show_item(call: Call, message: Message) -> Json:
    shown = show_message(call, message) | {"permalink": permalink(call, message)}
    return {"type": "message", "channel": message.channel, "message": shown}
