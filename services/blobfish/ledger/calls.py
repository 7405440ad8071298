"""Calls in the database. A call's id rises with time, so it is also the order and the cursor."""

from datetime import UTC, datetime
from typing import Any

import msgspec

from blobfish.contracts import api
from blobfish.contracts.cursors import id_cursor
from blobfish.contracts.ledger import CallRecord, CallsCompleted, EnvironmentPurged, GetCall, ListCalls
from blobfish.contracts.problems import not_found
from blobfish.infra.clock import from_micros, to_micros
from blobfish.infra.database import Database, Row, Value, paged

_SUMMARY = ", ".join(api.Call.__struct_fields__)
_PLACES = ", ".join(f"${number + 1}" for number in range(len(api.Call.__struct_fields__) + 2))
_INSERT = f"INSERT INTO ledger_calls (env_id, {_SUMMARY}, detail) VALUES ({_PLACES}) ON CONFLICT DO NOTHING"


class Calls:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def store(self, message: CallsCompleted) -> None:
        await self._db.run_many(_INSERT, [_columns(record) for record in message.records])
        # Looked at after the insert, so that a batch which races a purge leaves nothing either way.
        for env_id in {record.env_id for record in message.records}:
            if await self._db.run("SELECT 1 FROM ledger_purged WHERE env_id = $1", env_id):
                await self.erase(EnvironmentPurged(env_id))

    async def erase(self, message: EnvironmentPurged) -> None:
        await self._db.run("INSERT INTO ledger_purged VALUES ($1) ON CONFLICT DO NOTHING", message.env_id)
        await self._db.run("DELETE FROM ledger_calls WHERE env_id = $1", message.env_id)

    async def find(self, message: ListCalls) -> api.Activity:
        tests: dict[str, Value] = {"env_id =": message.env_id, "call_id <": id_cursor("call", message.cursor)}
        for name, value in msgspec.structs.asdict(message.where).items():
            is_time = isinstance(value, datetime)
            tests[f"{name} ="] = to_micros(value.replace(tzinfo=value.tzinfo or UTC)) if is_time else value
        given = {test: value for test, value in tests.items() if value is not None}
        where = " AND ".join(f"{test} ${number}" for number, test in enumerate(given, 2))
        sql = f"SELECT {_SUMMARY} FROM ledger_calls WHERE {where} ORDER BY call_id DESC LIMIT $1"
        rows, cursor = paged(await self._db.run(sql, message.limit + 1, *given.values()), message.limit, "call_id")
        return api.Activity([msgspec.convert(_fields(row), api.Call) for row in rows], cursor)

    async def get(self, message: GetCall) -> api.CallDetail:
        sql = "SELECT * FROM ledger_calls WHERE env_id = $1 AND call_id = $2"
        for row in await self._db.run(sql, message.env_id, message.call_id):
            return msgspec.convert(_fields(row) | msgspec.json.decode(row["detail"]), api.CallDetail)
        raise not_found("call", message.call_id)


def _columns(record: CallRecord) -> tuple[Value, ...]:
    call_id, at, *rest = msgspec.structs.astuple(record.call)
    return record.env_id, call_id, to_micros(at), *rest, record.detail


def _fields(row: Row) -> dict[str, Any]:
    return dict(row) | {"at": from_micros(row["at"]), "ok": bool(row["ok"])}
