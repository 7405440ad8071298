"""What the client raises. Each message is one line that says what to do."""

from typing import Any


class BlobfishError(Exception):
    pass


class CredentialsError(BlobfishError):
    """The credentials file, or a key or address that was given, cannot be used."""


class NoCredential(CredentialsError):
    pass


class Unreachable(BlobfishError):
    pass


class NotReady(BlobfishError):
    """An environment failed, ended or took too long while it was waited for."""


class ApiError(BlobfishError):
    """The server refused. `body` is its whole answer."""

    def __init__(self, status: int, body: dict[str, Any]) -> None:
        super().__init__(f"{body['message']} ({body['error']})")
        self.status = status
        self.code: str = body["error"]
        self.body = body
