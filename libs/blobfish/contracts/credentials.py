"""The two kinds of credential. An API key is stored as a hash. An agent token is not stored at all."""

import hashlib
import hmac
import re
import secrets
from functools import lru_cache

from msgspec import Struct

KEY_PREFIX = "bf_"
AGENT_MARK = "bfz1"
"""Where an agent token's vendor-shaped prefix ends. The digit is the token format's version."""

_AGENT_TOKEN = re.compile(
    AGENT_MARK + r"([0-9a-f]{16})([0-9a-f]{24})([0-9a-f]{32})([a-z0-9]{0,32})Z([A-Za-z0-9_]{0,32})$"
)


def new_api_key() -> str:
    return KEY_PREFIX + secrets.token_hex(24)


def hash_key(api_key: str) -> str:
    """A fast hash is enough: a key is 192 random bits, not a password."""
    return hashlib.sha256(api_key.encode()).hexdigest()


class AgentClaim(Struct, frozen=True):
    """What an agent token says of itself. With no `service` it stands for every twin of the session."""

    world_id: str
    session_id: str
    service: str = ""
    actor: str = ""
    signature: str = ""

    def token(self, server_key: bytes) -> str:
        return (
            f"{AGENT_MARK}{self.world_id[4:]}{self.session_id[5:]}{self._sign(server_key)}{self.service}Z{self.actor}"
        )

    def is_genuine(self, server_key: bytes) -> bool:
        return hmac.compare_digest(self.signature, self._sign(server_key))

    def _sign(self, server_key: bytes) -> str:
        claim = f"{self.world_id}/{self.session_id}/{self.service}/{self.actor}"
        return hmac.digest(server_key, claim.encode(), "sha256")[:16].hex()


def read_agent_token(token: str) -> AgentClaim | None:
    return _read_agent_token(token) if AGENT_MARK in token and len(token) < 256 else None


@lru_cache(maxsize=4096)
def _read_agent_token(token: str) -> AgentClaim | None:
    found = _AGENT_TOKEN.search(token)
    return AgentClaim(f"sbx_{found[1]}", f"sess_{found[2]}", found[4], found[5], found[3]) if found else None
