"""Adding to a conversation: messages, Slack's own notices, and members."""

from typing import Any

from blobfish.twinkit import Call, Field
from blobfish.twins.slack.access import caller, caller_id
from blobfish.twins.slack.entities import Conversation, Member, Message, members, messages
from blobfish.twins.slack.timestamps import next_ts


def draft(call: Call, conversation: Conversation) -> Message:
    """An empty message from the caller, not yet stored."""
    author = caller(call)
    ts = next_ts(call, conversation.id)
    return Message(channel=conversation.id, ts=ts, user=author.id, text="", bot_id=author.profile.bot_id)


def send(call: Call, conversation: Conversation, message: Message) -> Message:
    """A new message reopens a direct message for everyone who had closed it."""
    if conversation.is_direct:
        for member in call[members].find(Field("channel").eq(conversation.id) & Field("is_open").eq(False)):
            member.is_open = True
            call[members].put(member)
    return call[messages].put(message)


def announce(
    call: Call, conversation: Conversation, subtype: str, text: str, *, about: str | None = None, **details: Any
) -> None:
    """Post the notice of something that the caller did, or that happened to the user `about`."""
    ts, user = next_ts(call, conversation.id), about or caller_id(call)
    call[messages].put(Message(channel=conversation.id, ts=ts, user=user, text=text, subtype=subtype, **details))


def admit(call: Call, channel: Conversation, user_id: str) -> None:
    call[members].put(Member(channel=channel.id, user=user_id))
    inviter = None if user_id == caller_id(call) else caller_id(call)
    announce(call, channel, "channel_join", f"<@{user_id}> has joined the channel", about=user_id, inviter=inviter)


def dismiss(call: Call, channel: Conversation, member: Member) -> None:
    call[members].delete(member)
    announce(call, channel, "channel_leave", f"<@{member.user}> has left the channel", about=member.user)
