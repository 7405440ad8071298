"""`blobfish up --tour`: an environment, a session, and commands that use them."""

import shlex
import sys
from pathlib import Path

from blobfish.contracts import urls
from blobfish.sdk import Blobfish

_LEASE_MINUTES = 24 * 60
_LIST_TOOLS = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'


def calls_to_try(url: str, api_key: str) -> str:
    with Blobfish(url, api_key) as client:
        created = client.environments.create(["salesforce", "slack", "stripe"], ttl_minutes=_LEASE_MINUTES, name="tour")
        environment = client.environments.wait(created.env_id)
        session = client.sessions.create(environment.world_id)
    assert session.agent
    tokens = {
        key: shlex.quote(f"Authorization: Bearer {each['token']}") for key, each in session.agent.services.items()
    }
    blobfish = shlex.quote(str(Path(sys.executable).with_name("blobfish")))
    diff_url = f"{urls.world(url, environment.world_id)}/sessions/{session.session_id}/diff"
    return f"""
Environment {environment.env_id} is ready, with a private session. Paste these into another terminal:

# Stripe: list customers
curl -sS '{url}/v1/customers?limit=2' -H {tokens["stripe"]}

# Slack: post a message
curl -sS {url}/api/chat.postMessage -d channel=C01 -d text=Hello -H {tokens["slack"]}

# Salesforce: query the open opportunities
curl -sS -G {url}/services/data/v59.0/query --data-urlencode 'q=SELECT Name, Amount FROM Opportunity \
WHERE IsClosed = false' -H {tokens["salesforce"]}

# MCP: any client can use this URL as it is
curl -sS {session.agent.mcp_url} -H 'Content-Type: application/json' -d '{_LIST_TOOLS}'

# What changed, and the ledger of calls
curl -sS {diff_url} -H "X-API-Key: $({blobfish} key)"
{blobfish} twin-runs logs {environment.env_id}
"""
