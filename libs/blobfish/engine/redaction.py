"""Keeps credentials out of logs and the ledger: ours, and any with a vendor's shape, which may be a real one."""

import re
from functools import cache

from blobfish.contracts.credentials import AGENT_MARK, KEY_PREFIX
from blobfish.engine.catalog import installed_twins

REDACTED = "[redacted]"


def redact(text: str) -> str:
    return re.sub(_secret(), REDACTED, text) if _may_hold_secret(text) else text


def redact_json(text: str) -> str:
    """Steps over escapes, whose last letter could otherwise pass for a secret's first."""
    if not _may_hold_secret(text):
        return text
    return re.sub(rf"(\\u....|\\.)|{_secret()}", lambda found: found[1] or REDACTED, text)


def _may_hold_secret(text: str) -> bool:
    """Far cheaper than the pattern, and almost always false."""
    return any(map(text.__contains__, _prefixes()))


@cache
def _prefixes() -> list[str]:
    vendors = [actor.prefix for twin in installed_twins().values() for actor in twin.actors if actor.prefix]
    return [KEY_PREFIX, AGENT_MARK, *vendors]


@cache
def _secret() -> str:
    return f"(?:{'|'.join(map(re.escape, _prefixes()))})[A-Za-z0-9][A-Za-z0-9_-]{{11,}}"
