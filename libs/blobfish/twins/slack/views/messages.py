"""Messages, with their threads' counts and their reactions."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from blobfish.twinkit import Aggregate, Call, Field
from blobfish.twins.slack.access import TEAM_ID, caller_id, find_user
from blobfish.twins.slack.entities import Message, messages, reactions
from blobfish.twins.slack.errors import Json

_MAX_REPLY_USERS = 5


def show_message(call: Call, message: Message) -> Json:
    return show_messages(call, [message], all_metadata=True)[0]


def show_messages(call: Call, found: Sequence[Message], *, all_metadata: bool = False) -> list[Json]:
    """Messages of one conversation."""
    if not found:
        return []
    threads, reacted = _threads(call, found), _reactions(call, found)
    shown = []
    for message in found:
        view = _own_fields(call, message) | threads.get(message.ts, {})
        if message.ts in reacted:
            view["reactions"] = reacted[message.ts]
        if message.metadata and not all_metadata:
            view["metadata"] = {"event_type": message.metadata["event_type"]}
        if message.subtype == "thread_broadcast" and (root := call[messages].get(message.channel, message.thread)):
            view["root"] = show_messages(call, [root], all_metadata=all_metadata)[0]
        shown.append(view)
    return shown


def permalink(call: Call, message: Message) -> str:
    link = f"{call.base_url}/archives/{message.channel}/p{message.ts.replace('.', '')}"
    return f"{link}?thread_ts={message.thread_ts}&cid={message.channel}" if message.thread_ts else link


def _own_fields(call: Call, message: Message) -> Json:
    view: Json = {"type": "message", **msgspec.to_builtins(message)}
    del view["channel"]
    if message.is_notice:
        return view | {"hidden": True} if message.subtype == "tombstone" else view
    if message.bot_id is None:
        return view | {"team": TEAM_ID}
    bot = find_user(call, message.user)
    view["app_id"] = bot.profile.api_app_id
    if message.username or message.icons:
        del view["user"]  # Under a borrowed name or icon, only `bot_id` tells who posted.
        return view
    profile = {"id": message.bot_id, "app_id": view["app_id"], "name": bot.profile.real_name, "team_id": TEAM_ID}
    return view | {"team": TEAM_ID, "bot_profile": profile | {"deleted": bot.deleted, "updated": bot.updated}}


def _threads(call: Call, found: Sequence[Message]) -> dict[str, Json]:
    """The fields that make a message a thread's parent, by its ts."""
    authors = {message.ts: message.user for message in found}
    repliers = defaultdict(list)
    for ts, *replier in call[messages].select(
        Field("thread_ts"),
        Field("user"),
        Aggregate("count"),
        Aggregate("max", Field("ts")),
        where=Field("channel").eq(found[0].channel) & Field("thread_ts").among(authors),
        group_by=[Field("thread_ts"), Field("user")],
        order=[Aggregate("min", Field("ts")).asc()],
    ):
        repliers[ts].append(replier)
    threads = {}
    for ts, rows in repliers.items():
        people, counts, latest = zip(*rows, strict=True)
        threads[ts] = {
            "thread_ts": ts,
            "reply_count": sum(counts),
            "reply_users_count": len(people),
            "latest_reply": max(latest),
            "reply_users": people[:_MAX_REPLY_USERS],
            "is_locked": False,
            "subscribed": caller_id(call) in (authors[ts], *people),
        }
    return threads


def _reactions(call: Call, found: Sequence[Message]) -> dict[str, list[Json]]:
    people: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    where = Field("channel").eq(found[0].channel) & Field("ts").among(message.ts for message in found)
    for reaction in call[reactions].find(where):
        people[reaction.ts][reaction.name].append(reaction.user)
    return {
        ts: [{"name": name, "users": users, "count": len(users)} for name, users in by_emoji.items()]
        for ts, by_emoji in people.items()
    }
