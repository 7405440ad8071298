"""The platform's one error type."""

from typing import Any

from blobfish.twinkit import clipped


class Problem(Exception):
    """Becomes `{"error": code, "message": message, **details}`. The message gives the cause and the remedy."""

    def __init__(self, status: int, code: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.details = details or {}

    @property
    def body(self) -> dict[str, Any]:
        return {"error": self.code, "message": self.message, **self.details}


def not_found(kind: str, name: str) -> Problem:
    return Problem(404, f"{kind}_not_found", f"There is no {kind} {clipped(name)!r}. Check the id and the account.")


def invalid(message: str) -> Problem:
    return Problem(400, "invalid_request", message)


def no_credential() -> Problem:
    return Problem(
        401, "missing_credential", "Send an API key as X-API-Key or a Bearer token. `blobfish login` makes one."
    )


def bad_credential() -> Problem:
    return Problem(401, "invalid_credential", "The credential is unknown, revoked or belongs to a deleted session.")


def unavailable(what: str) -> Problem:
    return Problem(503, "service_unavailable", f"{what} Try again shortly.")


def internal() -> Problem:
    return Problem(500, "internal_error", "The server failed. Its log has the cause under this request's id.")
