"""What `control` and `world` must agree on about leases."""

from blobfish.contracts.api import Status
from blobfish.contracts.problems import Problem

LEASE_SECONDS = 5.0
"""How long a `world` process keeps its shards, and may trust a grant, without renewing."""


def refusal(env_id: str, status: Status) -> Problem:
    """Why an environment that is not ready serves nothing."""
    match status:
        case "expired":
            remedy = f"Its data is kept: run `blobfish twin-runs extend {env_id}`."
            return Problem(410, "environment_expired", f"The lease of {env_id} has ended. {remedy}")
        case "terminated":
            return Problem(410, "environment_terminated", f"{env_id} is terminated for good. Create another.")
        case "failed":
            return Problem(409, "environment_failed", f"{env_id} could not be provisioned. Inspect it for the cause.")
    return Problem(409, "environment_not_ready", f"{env_id} is still being provisioned. Wait until it is ready.")
