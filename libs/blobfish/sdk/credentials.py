"""`~/.blobfish/credentials.json`: the server in use and its key, and every other key that was saved.

A saved key is sent only to the address that it was saved for. None is dropped when another takes its place, because
servers with different data can take turns at one address.
"""

import json
import os
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from blobfish.sdk.errors import CredentialsError
from blobfish.sdk.files import write_privately

DEFAULT_BASE_URL = "http://127.0.0.1:8080"
VERSION = 1


class _Saved(msgspec.Struct):
    version: int = VERSION
    base_url: str = DEFAULT_BASE_URL
    api_key: str | None = None
    others: dict[str, list[str]] = {}

    @property
    def keys(self) -> dict[str, list[str]]:
        keys = {_server(url): keys for url, keys in self.others.items()}
        if self.api_key:
            keys[_server(self.base_url)] = [self.api_key, *keys.get(_server(self.base_url), [])]
        return keys


def path() -> Path:
    return Path.home() / ".blobfish" / "credentials.json"


def base_url(given: str | None = None) -> str:
    url = (given or os.environ.get("BLOBFISH_BASE_URL") or _load().base_url).strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_valid = False
    if not is_valid:
        raise CredentialsError(f"{url!r} is not a server's address. Write it like {DEFAULT_BASE_URL}.")
    return url


def api_key(url: str, given: str | None = None) -> str | None:
    key = (given or os.environ.get("BLOBFISH_API_KEY") or next(iter(saved_keys(url)), "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise CredentialsError("The API key has characters that no key has. Copy it again.")
    return key or None


def saved_keys(url: str) -> list[str]:
    """The one last in use comes first."""
    return _load().keys.get(_server(url), [])


def save(url: str, key: str) -> None:
    """Make this the server in use."""
    others = _load().keys
    if former := [other for other in others.pop(_server(url), []) if other != key]:
        others[_server(url)] = former
    try:
        write_privately(path(), msgspec.json.format(msgspec.json.encode(_Saved(VERSION, url, key, others))) + b"\n")
    except OSError as error:
        raise CredentialsError(f"Cannot write {path()} ({error.strerror}). Set BLOBFISH_API_KEY instead.") from None


def _load() -> _Saved:
    try:
        content = path().read_bytes()
        saved = msgspec.convert(json.loads(content if content.strip() else b"{}"), _Saved)  # json detects UTF-16
    except (FileNotFoundError, NotADirectoryError):
        return _Saved()
    except (OSError, ValueError, RecursionError) as error:
        raise CredentialsError(f"Cannot read {path()} ({error}). Mend or remove it.") from None
    if saved.version > VERSION:
        raise CredentialsError(f"{path()} was written by a later release. Upgrade blobfish-twins.")
    return saved


def _server(url: str) -> str:
    return url.strip().rstrip("/").lower().replace("://localhost:", "://127.0.0.1:")
