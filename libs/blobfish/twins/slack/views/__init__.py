"""Rows as Slack shows them to the caller."""

from blobfish.twins.slack.views.conversations import show_conversation, show_conversations, show_in_full
from blobfish.twins.slack.views.messages import permalink, show_message, show_messages
from blobfish.twins.slack.views.people import show_profile, show_user

__all__ = [
    "permalink",
    "show_conversation",
    "show_conversations",
    "show_in_full",
    "show_message",
    "show_messages",
    "show_profile",
    "show_user",
]
