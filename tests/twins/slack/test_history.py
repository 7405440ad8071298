from datetime import timedelta

import pytest

from blobfish.twinkit import EPOCH, Call
from blobfish.twins.slack.methods import chat


def stamps(messages):
    return [message["ts"] for message in messages]


@pytest.fixture
def posted(bot):
    return [bot.post(f"Step {number}") for number in range(5)]


def test_bounds(bot, posted):
    a, b, c, d, e = posted
    assert stamps(bot.history(oldest=a, latest=d)) == [c, b]
    assert stamps(bot.history(oldest=a, latest=d, inclusive=True)) == [d, c, b, a]
    assert stamps(bot.history(oldest=int(float(d)))) == [e, d]
    assert stamps(bot.history(oldest=float(d) + 0.1234567)) == [e]
    assert bot.history(oldest="999", latest="0") == bot.history()
    assert bot.history(oldest="1767603600000") == bot.history(latest="999") == []
    for junk in "yesterday", "-1", "nan", "1e9", ".", "0.0.0":
        assert bot.error("conversations.history", channel="C01", oldest=junk) == "invalid_ts_oldest"
        assert bot.error("conversations.history", channel="C01", latest=junk) == "invalid_ts_latest"


def test_oldest_alone_pages_forwards(bot, posted):
    a, b, c, d, e = posted
    pages = bot.pages("conversations.history", "messages", channel="C01", oldest=a, limit=2)
    assert [stamps(page) for page in pages] == [[c, b], [e, d]]
    for bound in "oldest", "latest":
        assert stamps(bot.history(inclusive=True, limit=1, **{bound: c})) == [c]


def test_writes_between_pages_repeat_and_skip_nothing(bot, posted):
    first = bot("conversations.history", channel="C01", limit=2)
    assert first["has_more"]
    bot.post()
    bot("chat.delete", channel="C01", ts=posted[3])
    assert stamps(bot.history(limit=2, cursor=first["response_metadata"]["next_cursor"])) == [posted[2], posted[1]]


def test_a_thread(bot, user):
    parent = bot.post()
    first, second = user.post(thread_ts=parent), bot.post(thread_ts=parent)
    nested = user.post(thread_ts=first)
    top = bot.history()[0]
    assert (top["ts"], top["thread_ts"], top["reply_count"], top["latest_reply"]) == (parent, parent, 3, nested)
    assert (top["reply_users"], top["reply_users_count"]) == ([user.user_id("tomas.ferreira"), top["user"]], 2)
    thread = bot.replies(parent)
    assert stamps(thread) == [parent, first, second, nested]
    assert {(reply["thread_ts"], reply["parent_user_id"]) for reply in thread[1:]} == {(parent, top["user"])}
    assert stamps(bot.replies(parent, oldest=first, latest=nested)) == [parent, second]
    assert stamps(bot.replies(second)) == [second]
    assert bot.pages("conversations.replies", "messages", channel="C01", ts=parent, limit=3) == [thread[:3], thread[3:]]


def test_replies_refusals(bot):
    assert bot.error("conversations.replies", channel="C01", ts="1700000000.000001") == "thread_not_found"
    assert bot.error("conversations.replies", channel=bot.channel_id("ops"), ts=bot.post()) == "thread_not_found"
    assert bot.error("conversations.replies", channel="C01", ts=bot.post(), cursor="junk") == "invalid_cursor"


def test_a_broadcast_shows_in_both_places(bot):
    parent = bot.post()
    reply = bot.post(thread_ts=parent, reply_broadcast=True)
    top = bot.history()[0]
    assert (top["ts"], top["subtype"], top["root"]["ts"]) == (reply, "thread_broadcast", parent)
    assert stamps(bot.replies(parent)) == [parent, reply]


def test_a_ts_rises_whatever_the_clock_does(bot):
    session = bot.caller.session
    with session.shard.transaction():
        overlay = session.overlay("slack", writable=True)

        def post(now):
            return chat.post_message(Call(overlay, now, "bot"), chat.Post(channel="C01", text="Hello"))["ts"]

        posted = [post(EPOCH), post(EPOCH)]
        chat.delete(Call(overlay, EPOCH, "bot"), chat.Delete("C01", posted[-1]))
        posted += [post(EPOCH), post(EPOCH - timedelta(days=1))]
        session.commit(overlay, 0)
    assert posted == sorted(set(posted))
    assert {int(float(ts)) for ts in posted} == {EPOCH.timestamp()}
