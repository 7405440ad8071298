"""Stripe's v1 protocol."""

import re
from collections.abc import Callable
from typing import Any

from blobfish.twinkit import Call, Dialect, Fault, Invalid, Malformed, Operation, Refusal, Reply, Request
from blobfish.twinkit.wire import parse_form, parse_pairs
from blobfish.twins.stripe.errors import error_body, invalid_request, unknown_param
from blobfish.twins.stripe.params import Params
from blobfish.twins.stripe.protocol import arguments, expansion, forms, idempotency

_FORM_TYPES = ("", "application/x-www-form-urlencoded", "multipart/form-data")
_SEARCH = re.compile(r"/v1/\w+/search/?")
_STATUSES = {
    Fault.NO_CREDENTIAL: 401,
    Fault.BAD_CREDENTIAL: 401,
    Fault.TOO_LARGE: 413,
    Fault.UNAVAILABLE: 503,
    Fault.INTERNAL: 500,
    Fault.UNKNOWN_ROUTE: 404,
    Fault.WRONG_METHOD: 404,
    Fault.MALFORMED: 400,
    Fault.QUERY_TOO_COSTLY: 400,
}


class StripeDialect(Dialect):
    def normalize(self, path: str) -> str:
        """Search is not served, and must count as an unknown route, not as a look-up of the id `search`."""
        return "" if _SEARCH.fullmatch(path) else path

    def decode(self, request: Request, operation: Operation) -> dict[str, Any]:
        if "stripe-account" in request.headers:
            message = "This key has no access to the account in Stripe-Account: this twin does not model Connect."
            raise invalid_request(message, code="account_invalid", status=403)
        pairs = parse_pairs(request.query)
        if request.body:
            if request.media_type not in _FORM_TYPES:
                raise Malformed("Invalid request: the content type must be application/x-www-form-urlencoded.")
            pairs += parse_form(request)
        args = forms.nested(pairs)
        if "id" in args and "{id}" in operation.path:
            raise unknown_param("id")
        return args

    def around(self, call: Call, operation: Operation, args: dict[str, Any], run: Callable[[], Reply]) -> Reply:
        request = call.request
        if request and request.method == "POST" and (key := request.headers.get("idempotency-key")):
            return idempotency.once(call, request, key, args, run)
        return run()

    def prepare(self, operation: Operation, args: dict[str, Any]) -> dict[str, Any]:
        prepared: dict[str, Any] = arguments.reader(operation.params)(args, "")
        if "expand" in prepared:
            expansion.check(operation, prepared["expand"])
        return prepared

    def render(self, call: Call, params: Params, result: Any) -> Any:
        return expansion.expanded(call, result, params.expand) if params.expand else expansion.shown(result)

    def invalid(self, problem: Invalid) -> Refusal:
        """Only a constraint that `prepare` does not check gets this far."""
        param = "".join(f"[{step}]" if depth else str(step) for depth, step in enumerate(problem.path))
        return invalid_request(f"Invalid {param or 'request'}: {problem.detail}.", param or None)

    def fault(self, fault: Fault, message: str) -> Refusal:
        status = _STATUSES[fault]
        body = error_body("api_error" if status >= 500 else "invalid_request_error", message)
        return Refusal(status, {"error": body}, {"WWW-Authenticate": 'Bearer realm="Stripe"'} if status == 401 else {})
