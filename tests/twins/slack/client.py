"""One actor's calls to the Slack twin."""

from dataclasses import dataclass

from tests.support.world import Caller

ALL_TYPES = "public_channel,private_channel,mpim,im"


@dataclass
class Client:
    caller: Caller
    actor: str

    def __call__(self, method, /, **args):
        """The body of a call that must succeed."""
        answer = self.caller.tool(method, self.actor, **args)
        assert (answer.ok, answer.status, answer.json["ok"]) == (True, 200, True), answer.json
        return answer.json

    def refusal(self, method, /, **args):
        """The body of a call that must fail in Slack's way, say why, and change nothing."""
        before = self.caller.session.state_hash()
        answer = self.caller.tool(method, self.actor, **args)
        assert (answer.ok, answer.status, answer.json["ok"]) == (False, 200, False), answer.json
        assert answer.json["response_metadata"]["messages"][0].startswith("[ERROR] ")
        assert self.caller.session.state_hash() == before
        return answer.json

    def error(self, method, /, **args):
        return self.refusal(method, **args)["error"]

    def acting_as(self, handle):
        return Client(self.caller, self.user_id(handle))

    def user_id(self, handle):
        return next(user["id"] for user in self("users.list")["members"] if user["name"] == handle)

    def channel_id(self, name):
        listed = self("conversations.list", types="public_channel,private_channel")["channels"]
        return next(channel["id"] for channel in listed if channel["name"] == name)

    def new_channel(self, name="launch", **args):
        return self("conversations.create", name=name, **args)["channel"]["id"]

    def post(self, text="Deploy finished.", channel="C01", **args):
        return self("chat.postMessage", channel=channel, text=text, **args)["ts"]

    def history(self, channel="C01", **args):
        return self("conversations.history", channel=channel, **args)["messages"]

    def replies(self, ts, channel="C01", **args):
        return self("conversations.replies", channel=channel, ts=ts, **args)["messages"]

    def members(self, channel):
        return self("conversations.members", channel=channel)["members"]

    def pages(self, method, key, **args):
        pages, cursor = [], ""
        while cursor or not pages:
            body = self(method, cursor=cursor, **args)
            pages.append(body[key])
            cursor = body["response_metadata"]["next_cursor"]
        return pages
