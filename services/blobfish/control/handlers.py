"""`control`'s side of each message: authenticate the key, check the request, then act."""

from blobfish.contracts import api, control
from blobfish.contracts.ids import SHARED
from blobfish.contracts.problems import Problem
from blobfish.contracts.world import WORLD, ResetSession, Target
from blobfish.control import events
from blobfish.control.environments import Environments
from blobfish.control.keys import LOCAL_ACCOUNT, Keys
from blobfish.control.lifecycle import Lifecycle
from blobfish.engine.catalog import installed_twins
from blobfish.engine.specs import catalog_entry
from blobfish.infra import clock
from blobfish.infra.bus import Bus, Handlers, handling


class Control:
    def __init__(self, bus: Bus, keys: Keys, environments: Environments, lifecycle: Lifecycle) -> None:
        self._bus = bus
        self._keys = keys
        self._environments = environments
        self._lifecycle = lifecycle
        self._twins = installed_twins()

    @property
    def handlers(self) -> Handlers:
        keys = self.create_key, self.create_local_key, self.identify_key, self.list_keys, self.revoke_key
        environments = self.create, self.list_environments, self.get, self.reset, self.extend, self.terminate
        return handling(*keys, *environments, self.purge, self.catalog, self.authorize)

    async def create_key(self, message: control.CreateKey) -> api.Key:
        account_id = await self._account(message.key_hash) if message.key_hash else None
        return await self._keys.create(message.new_hash, message.details, account_id)

    async def create_local_key(self, message: control.CreateLocalKey) -> api.Key:
        return await self._keys.create(message.new_hash, api.NewKey("local"), LOCAL_ACCOUNT)

    async def identify_key(self, message: control.IdentifyKey) -> api.Key:
        return await self._keys.authenticate(message.key_hash)

    async def list_keys(self, message: control.ListKeys) -> api.Keys:
        return await self._keys.of_account(await self._account(message.key_hash), message.limit, message.cursor)

    async def revoke_key(self, message: control.RevokeKey) -> api.Key:
        key = await self._keys.revoke(await self._account(message.key_hash), message.key_id)
        await self._lifecycle.withdraw_grants()
        return key

    async def catalog(self, message: control.GetCatalog) -> api.Catalog:
        return api.Catalog([catalog_entry(twin) for twin in self._twins.values()])

    async def create(self, message: control.CreateEnvironment) -> api.Environment:
        account_id, details = await self._account(message.key_hash), message.details
        if unknown := [key for key in details.services if key not in self._twins]:
            mountable = list(self._twins)
            text = f"There is no twin named {', '.join(unknown)}. Choose from: {', '.join(mountable)}."
            raise Problem(422, "twin_service_unavailable", text, {"unavailable": unknown, "mountable": mountable})
        if details.plane == "cluster":
            raise Problem(422, "plane_unavailable", "This server has no cluster plane. Use the website plane.")
        if details.policy or details.scenario:
            raise Problem(422, "not_supported", "This server has no policies or scenarios. Leave those fields out.")
        env_id = await self._environments.request(account_id, details, message.idempotency_key)
        return await self._lifecycle.start(env_id)

    async def list_environments(self, message: control.ListEnvironments) -> api.Environments:
        return await self._environments.of_account(await self._account(message.key_hash), message.limit, message.cursor)

    async def get(self, message: control.GetEnvironment) -> api.Environment:
        return await self._owned(message)

    async def reset(self, message: control.ResetEnvironment) -> api.Environment:
        environment = await self._owned(message)
        await self._bus.request(WORLD, ResetSession(Target(environment.world_id, SHARED, message.key_hash)))
        return await self._environments.change(environment.env_id, lambda _: events.Reset(clock.now()))

    async def extend(self, message: control.ExtendEnvironment) -> api.Environment:
        return await self._lifecycle.extend((await self._owned(message)).env_id, message.minutes)

    async def terminate(self, message: control.TerminateEnvironment) -> api.Environment:
        return await self._lifecycle.terminate((await self._owned(message)).env_id)

    async def purge(self, message: control.PurgeEnvironment) -> api.Environment:
        return await self._lifecycle.purge(await self._owned(message))

    async def authorize(self, message: control.Authorize) -> control.Grant:
        key = None if message.key_hash is None else await self._keys.authenticate(message.key_hash)
        found = await self._environments.of_world(message.world_id, key.account_id if key else None)
        return control.Grant(found.env_id, key.key_id if key else None, found.services, found.status, found.expires_at)

    async def _account(self, key_hash: str) -> str:
        return (await self._keys.authenticate(key_hash)).account_id

    async def _owned(self, message: control.AboutEnvironment) -> api.Environment:
        return await self._environments.get(message.env_id, await self._account(message.key_hash))
