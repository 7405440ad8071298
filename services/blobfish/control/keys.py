"""API keys. An account is nothing but the keys and environments that share its id."""

from contextlib import suppress

from blobfish.contracts import api
from blobfish.contracts.ids import new_id
from blobfish.contracts.problems import bad_credential, not_found
from blobfish.control import events
from blobfish.control.store import Store
from blobfish.infra import clock
from blobfish.infra.database import Row
from blobfish.infra.events import Conflict

LOCAL_ACCOUNT = new_id("account", "0" * 16)

_KEYS = "control_keys JOIN control_key_secrets USING (key_id)"


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(
        self, key_hash: str, details: api.NewKey, account_id: str | None, *, operator: bool = False
    ) -> api.Key:
        key_id = new_id("key")
        created = events.KeyCreated(clock.now(), account_id or new_id("account"), details.name, operator)
        async with self._store.db.transaction() as tx:
            await self._store.events.append(tx, key_id, 0, created)
            await tx.run("INSERT INTO control_key_secrets VALUES ($1, $2, $3)", key_id, key_hash, details.email)
        return await self.authenticate(key_hash)

    async def authenticate(self, key_hash: str) -> api.Key:
        for row in await self._store.db.run(f"SELECT * FROM {_KEYS} WHERE hash = $1 AND revoked_at IS NULL", key_hash):
            return _key(row)
        raise bad_credential()

    async def of_account(self, account_id: str, limit: int, cursor: str | None) -> api.Keys:
        rows, next_cursor = await self._store.newest_first(_KEYS, "key_id", account_id, limit, cursor)
        return api.Keys([_key(row) for row in rows], next_cursor)

    async def revoke(self, account_id: str, key_id: str) -> api.Key:
        await self._get(account_id, key_id)
        with suppress(Conflict):  # it is revoked already
            async with self._store.db.transaction() as tx:
                await self._store.events.append(tx, key_id, 1, events.KeyRevoked(clock.now()))
        return await self._get(account_id, key_id)

    async def _get(self, account_id: str, key_id: str) -> api.Key:
        sql = f"SELECT * FROM {_KEYS} WHERE account_id = $1 AND key_id = $2"
        for row in await self._store.db.run(sql, account_id, key_id):
            return _key(row)
        raise not_found("key", key_id)


def _key(row: Row) -> api.Key:
    return api.Key(
        key_id=row["key_id"],
        account_id=row["account_id"],
        name=row["name"],
        email=row["email"],
        operator=bool(row["operator"]),
        created_at=clock.from_micros(row["created_at"]),
        revoked_at=clock.from_micros(row["revoked_at"]) if row["revoked_at"] else None,
    )
