"""What an operator does beside the database, whether or not a server is running."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import asdict

from blobfish.contracts import api
from blobfish.contracts.control import CONTROL
from blobfish.contracts.credentials import hash_key, new_api_key
from blobfish.contracts.problems import not_found
from blobfish.control.keys import Keys
from blobfish.control.store import Store
from blobfish.infra.settings import Settings
from blobfish.launcher import profiles
from blobfish.launcher.process import make_data_folder


def create_key(settings: Settings, details: api.NewKey, account_id: str | None, *, operator: bool) -> api.MintedKey:
    async def create() -> api.MintedKey:
        api_key = new_api_key()
        async with _control_store(settings) as store:
            keys = Keys(store)
            if account_id and not (await keys.of_account(account_id, 1, None)).keys:
                raise not_found("account", account_id)
            key = await keys.create(hash_key(api_key), details, account_id, operator=operator)
        return api.MintedKey(**asdict(key), api_key=api_key)

    return asyncio.run(create())


def rebuild_projections(settings: Settings) -> int:
    async def rebuild() -> int:
        async with _control_store(settings) as store:
            return await store.events.rebuild()

    return asyncio.run(rebuild())


@asynccontextmanager
async def _control_store(settings: Settings) -> AsyncIterator[Store]:
    if settings.database_url:
        database = profiles.postgres(settings)
    else:
        make_data_folder(settings)
        path = profiles.sqlite_path(settings, CONTROL)
        if not path.exists():
            print(f"No server has used {settings.data_path} yet, so this starts a database there.", file=sys.stderr)
        database = profiles.sqlite(path)
    async with database as db:
        yield await Store.open(db)
