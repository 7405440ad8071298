"""Messages to `control`. Each carries the hash of the caller's key, which decides the account."""

from datetime import datetime

from msgspec import Struct

from blobfish.contracts import api
from blobfish.contracts.messages import Message, Result

CONTROL = "control"


class Keyed(Message[Result]):
    key_hash: str


class CreateKey(Message[api.Key]):
    """The edge makes the secret, so that only its hash travels. With no `key_hash` the key opens a new account."""

    key_hash: str | None
    new_hash: str
    details: api.NewKey


class CreateLocalKey(Message[api.Key]):
    """For whoever started the server. These keys all share one account. No route sends this."""

    new_hash: str


class IdentifyKey(Keyed[api.Key]):
    pass


class ListKeys(Keyed[api.Keys]):
    limit: int
    cursor: str | None


class RevokeKey(Keyed[api.Key]):
    key_id: str


class GetCatalog(Message[api.Catalog]):
    pass


class CreateEnvironment(Keyed[api.Environment]):
    details: api.NewEnvironment
    idempotency_key: str | None


class ListEnvironments(Keyed[api.Environments]):
    limit: int
    cursor: str | None


class AboutEnvironment(Keyed[api.Environment]):
    env_id: str


class GetEnvironment(AboutEnvironment):
    pass


class ResetEnvironment(AboutEnvironment):
    pass


class ExtendEnvironment(AboutEnvironment):
    minutes: float


class TerminateEnvironment(AboutEnvironment):
    pass


class PurgeEnvironment(AboutEnvironment):
    pass


class Grant(Struct):
    """What a `world` process needs to know to admit a caller."""

    env_id: str
    key_id: str | None
    services: list[str]
    status: api.Status
    expires_at: datetime


class Authorize(Message[Grant]):
    """`key_hash` is None for an agent token, which the asker has verified itself."""

    key_hash: str | None
    world_id: str
