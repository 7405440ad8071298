"""A world in the test's own process, with no server."""

import json
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

from blobfish.engine.execution import Invocation, Outcome, decode, execute, route
from blobfish.state import base
from blobfish.state.session import Session
from blobfish.state.shard import Shard
from blobfish.twinkit import Refusal, Request

BASE_URL = "http://127.0.0.1:1"


@dataclass
class Answer:
    ok: bool
    status: int
    headers: dict
    json: object
    changes: list

    @classmethod
    def of(cls, outcome):
        body = json.loads(outcome.body) if outcome.body else None
        return cls(outcome.ok, outcome.status, outcome.headers, body, list(outcome.changes))


class World:
    def __init__(self, folder, *twins, seed=0):
        self.twins = {twin.key: twin for twin in twins}
        base.build(folder, self.twins, seed)
        self.shard = Shard(folder, 0, self.twins)
        self._numbers = count()

    def caller(self, key):
        """Calls to one twin in a fresh session."""
        session = Session.create(self.shard, f"s{next(self._numbers)}")
        return Caller(self.shard, session.id, self.twins[key])


@dataclass
class Caller:
    shard: Shard
    session_id: str
    twin: object

    @property
    def session(self):
        return Session.load(self.shard, self.session_id)

    def tool(self, operation_id, /, actor=None, **args):
        """Call an operation as MCP does."""
        invocation = Invocation(self.twin, self.twin.operations[operation_id], args, actor, BASE_URL)
        return Answer.of(execute(self.session, invocation))

    def rest(self, method, target, *, form=None, json_body=None, body=b"", headers=None, actor=None):
        """Call an operation as REST does. `target` is the vendor's path, with any query."""
        headers = {name.lower(): value for name, value in (headers or {}).items()}
        if form is not None:
            body = urlencode(form).encode()
            headers.setdefault("content-type", "application/x-www-form-urlencoded")
        if json_body is not None:
            body = json.dumps(json_body).encode()
            headers.setdefault("content-type", "application/json")
        path, _, query = target.partition("?")
        request = Request(method, path, query, headers, body)
        try:
            operation, path_args = route(self.twin, request)
            args = decode(self.twin, request, operation) | path_args
        except Refusal as refusal:
            return Answer.of(Outcome.of(refusal.reply))
        return Answer.of(execute(self.session, Invocation(self.twin, operation, args, actor, BASE_URL, request)))
