"""Salesforce's REST protocol: versioned paths, a record as the whole body, and errors in an array."""

from typing import Any

from blobfish.twinkit import Dialect, Fault, Invalid, Operation, Refusal, Request
from blobfish.twinkit.wire import parse_json_object, parse_pairs
from blobfish.twins.salesforce import versions
from blobfish.twins.salesforce.errors import refusal, shortened

_FAULTS = {
    Fault.NO_CREDENTIAL: (401, "INVALID_SESSION_ID"),
    Fault.BAD_CREDENTIAL: (401, "INVALID_SESSION_ID"),
    Fault.TOO_LARGE: (413, "EXCEEDED_MAX_SIZE_REQUEST"),
    Fault.UNAVAILABLE: (503, "SERVER_UNAVAILABLE"),
    Fault.INTERNAL: (500, "UNKNOWN_EXCEPTION"),
    Fault.UNKNOWN_ROUTE: (404, "NOT_FOUND"),
    Fault.WRONG_METHOD: (405, "METHOD_NOT_ALLOWED"),
    Fault.MALFORMED: (400, "JSON_PARSER_ERROR"),
    Fault.QUERY_TOO_COSTLY: (400, "QUERY_TOO_COMPLICATED"),
}
_PRECONDITIONS = ("if-match", "if-none-match", "if-unmodified-since")


class SalesforceDialect(Dialect):
    def normalize(self, path: str) -> str:
        versioned = versions.split(path)
        if versioned is None:
            return path
        resource = versioned[1]
        # A locator knows which kind of query made it, and is good under either.
        if locator := resource.startswith("/queryAll/") and resource.removeprefix("/queryAll/"):
            resource = f"/query/{locator}"
        return versions.ROOT + resource

    def decode(self, request: Request, operation: Operation) -> dict[str, Any]:
        args: dict[str, Any] = dict(parse_pairs(request.query))
        if operation.writes and (header := next(filter(request.headers.__contains__, _PRECONDITIONS), None)):
            raise refusal("INVALID_OPERATION", f"This twin does not model conditional writes; remove {header}.")
        if request.method in ("POST", "PATCH"):
            args["fields"] = _record(request)
        return args

    def invalid(self, problem: Invalid) -> Refusal:
        name = shortened(".".join(map(str, problem.path)))
        if problem.kind == "missing":
            return refusal("MISSING_ARGUMENT", f"The parameter '{name}' is required.")
        if problem.kind == "unknown":
            return refusal("INVALID_INPUT", f"The parameter '{name}' is not supported here.")
        return refusal("INVALID_INPUT", f"The parameter '{name}' is invalid: {problem.detail}.")

    def fault(self, fault: Fault, message: str) -> Refusal:
        status, code = _FAULTS[fault]
        return refusal(code, message, status=status)


def _record(request: Request) -> dict[str, Any]:
    if request.media_type not in ("", "application/json"):
        message = f"MediaType of '{shortened(request.media_type)}' is not supported by this resource"
        raise refusal("UNSUPPORTED_MEDIA_TYPE", message, status=415)
    if not request.body:
        raise refusal("JSON_PARSER_ERROR", "The HTTP entity body is required, but this request has no entity body.")
    return parse_json_object(request.body)
