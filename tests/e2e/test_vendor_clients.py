"""The main job, through the vendors' own SDKs and the MCP client."""

import asyncio
import json

import httpx2
import pytest
import stripe
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from simple_salesforce import SalesforceExpiredSession, SalesforceMalformedRequest, SalesforceResourceNotFound
from slack_sdk.errors import SlackApiError

from tests.support.platform import Env
from tests.support.sdks import salesforce_client, slack_client, stripe_client

LARGEST_OPEN = "SELECT Id, Name FROM Opportunity WHERE IsClosed = false ORDER BY Amount DESC NULLS LAST LIMIT 1"


def connect(make, session, twin, field="token"):
    return make(session.agent["services"][twin]["base_url"], session.token(twin, field))


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_closing_the_largest_opportunity(env, mode, revision):
    session, sibling = env.session(), env.session()

    async def agent():
        async with Client(session.agent["mcp_url"], mode=mode) as mcp:
            assert mcp.protocol_version == revision
            assert "2026-01-05T09:00:00Z" in mcp.instructions
            assert {"salesforce_query", "slack_chat_postMessage"} <= {
                tool.name for tool in (await mcp.list_tools()).tools
            }
            (largest,) = (await mcp.call_tool("salesforce_query", {"q": LARGEST_OPEN})).structured_content["records"]
            change = {"sobject": "Opportunity", "id": largest["Id"], "fields": {"StageName": "Closed Won"}}
            assert not (await mcp.call_tool("salesforce_update", change)).is_error
            return largest

    largest = asyncio.run(agent())
    assert largest["Name"] == "Meridian Cold Chain - National rollout"

    closed = connect(salesforce_client, session, "salesforce").Opportunity.get(largest["Id"])
    assert (closed["StageName"], closed["IsClosed"], closed["IsWon"]) == ("Closed Won", True, True)

    diff = session.diff()
    (change,) = diff["changes"]
    assert (diff["step"], change["table"], change["row_id"]) == (1, "Opportunity", largest["Id"])
    assert (change["before"]["IsClosed"], change["after"]["IsClosed"]) == (False, True)

    calls = env.calls(3, session_id=session.id)
    assert [(call["surface"], call["operation"], call["step"]) for call in calls] == [
        ("rest", "retrieve", 1),
        ("mcp", "update", 1),
        ("mcp", "query", 0),
    ]
    assert env.detail(calls[1])["changes"] == [change]

    assert connect(salesforce_client, sibling, "salesforce").query(LARGEST_OPEN)["records"][0]["Id"] == largest["Id"]
    assert sibling.diff()["changes"] == []
    assert sibling.diff()["state_hash"] == session.created["state_hash"] != diff["state_hash"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_mcp_with_a_key_and_a_session_header(server, env, session, mode):
    headers = session.headers | {"X-API-Key": env.http.headers["X-API-Key"]}

    async def agent():
        url = f"{server.url}{env.world}/services/stripe/mcp"
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as mcp,
        ):
            await mcp.call_tool("stripe_customers_create", {"name": "Over MCP"})
            refused = await mcp.call_tool("stripe_customers_create", {"nmae": "Typo"})
            assert refused.is_error
            assert json.loads(refused.content[0].text)["error"]["param"] == "nmae"
            with pytest.raises(MCPError) as unknown:
                await mcp.call_tool("slack_chat_postMessage", {})
            assert unknown.value.code == -32602

    asyncio.run(agent())
    assert session.added_names() == ["Over MCP"]  # and closing the client has not deleted the session


def test_slack_sdk(session):
    bot, user = connect(slack_client, session, "slack"), connect(slack_client, session, "slack", "user_token")
    assert bot.auth_test()["user_id"] != user.auth_test()["user_id"]
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "*Déployé*"}}]
    posted = bot.chat_postMessage(channel="#general", text="Déployé", blocks=blocks)
    user.chat_postMessage(channel="C01", text="Thanks", thread_ts=posted["ts"])
    user.reactions_add(channel="C01", timestamp=posted["ts"], name="tada")
    parent, reply = bot.conversations_replies(channel="C01", ts=posted["ts"])["messages"]
    assert (parent["reply_count"], parent["reactions"][0]["name"], reply["text"]) == (1, "tada", "Thanks")

    channels = [channel for page in bot.conversations_list(limit=2) for channel in page["channels"]]
    assert channels == bot.conversations_list()["channels"]
    unjoined = next(channel for channel in channels if not channel["is_member"] and not channel["is_archived"])
    with pytest.raises(SlackApiError, match="not_in_channel"):
        bot.conversations_history(channel=unjoined["id"])
    bot.conversations_join(channel=unjoined["id"])
    assert bot.conversations_history(channel=unjoined["id"])["messages"]


def test_stripe_sdk(session):
    api = connect(stripe_client, session, "stripe")
    seeded = [customer.id for customer in api.customers.list({"limit": 5}).auto_paging_iter()]
    assert seeded == [customer.id for customer in api.customers.list({"limit": 100}).data]

    once = {"idempotency_key": "signup-1"}
    customer = api.customers.create({"name": "Ada", "metadata": {"plan": "fleet"}}, once)
    assert api.customers.create({"name": "Ada", "metadata": {"plan": "fleet"}}, once).id == customer.id
    with pytest.raises(stripe.IdempotencyError):
        api.customers.create({"name": "Grace"}, once)
    assert session.added_names() == ["Ada"]

    product = api.products.create({"name": "Add-on"})
    price = api.prices.create({"product": product.id, "currency": "usd", "unit_amount": 2500})
    card = api.payment_methods.attach("pm_card_visa", {"customer": customer.id})
    payment = {"amount": price.unit_amount, "currency": "usd", "customer": customer.id, "confirm": True}
    payment["payment_method_types"] = ["card"]
    intent = api.payment_intents.create(payment | {"payment_method": card.id})
    api.refunds.create({"payment_intent": intent.id, "amount": 500})
    charge = api.payment_intents.retrieve(intent.id, {"expand": ["latest_charge"]}).latest_charge
    assert (intent.status, charge.amount_refunded, charge.refunded) == ("succeeded", 500, False)

    with pytest.raises(stripe.CardError) as declined:
        api.payment_intents.create(payment | {"payment_method": "pm_card_chargeDeclined"})
    assert api.payment_intents.retrieve(declined.value.error.payment_intent.id).status == "requires_payment_method"


def test_simple_salesforce(session):
    api = connect(salesforce_client, session, "salesforce")
    account = api.Account.create({"Name": "O'Hare Logistics"})["id"]
    api.Contact.create({"LastName": "Ng", "AccountId": account})
    assert api.Account.update(account, {"Phone": "555-0100"}) == 204
    (contact,) = api.query_all(r"SELECT Name, Account.Phone FROM Contact WHERE Account.Name = 'o\'hare logistics'")[
        "records"
    ]
    assert (contact["Name"], contact["Account"]["Phone"]) == ("Ng", "555-0100")
    with pytest.raises(SalesforceMalformedRequest):
        api.query("SELECT Id FROM Opportunity WHERE CloseDate > '2026-01-01'")
    api.Account.delete(account)
    with pytest.raises(SalesforceResourceNotFound):
        api.Account.get(account)


def test_the_api_key_can_be_the_vendor_credential(server, http):
    env, key = Env(http), http.headers["X-API-Key"]
    base = f"{server.url}{env.world}/services/{{}}/rest".format
    assert slack_client(base("slack"), key).chat_postMessage(channel="C01", text="Hello")["ok"]
    assert stripe_client(base("stripe"), key).customers.create({"name": "Ada"}).name == "Ada"
    assert salesforce_client(base("salesforce"), key).query(LARGEST_OPEN)["totalSize"] == 1
    assert env.shared().diff()["step"] == 2


def test_each_sdk_understands_that_its_session_is_gone(session):
    session.http.delete(session.url)
    with pytest.raises(SlackApiError, match="invalid_auth"):
        connect(slack_client, session, "slack").auth_test()
    with pytest.raises(stripe.AuthenticationError):
        connect(stripe_client, session, "stripe").customers.list()
    with pytest.raises(SalesforceExpiredSession):
        connect(salesforce_client, session, "salesforce").query(LARGEST_OPEN)


def test_the_twins_tell_one_story(session):
    slack, billing = connect(slack_client, session, "slack", "user_token"), connect(stripe_client, session, "stripe")
    crm = connect(salesforce_client, session, "salesforce")

    colleagues = {member["profile"].get("email") for member in slack.users_list()["members"]}
    users = {user["Email"] for user in crm.query("SELECT Email FROM User")["records"]}
    assert users ^ colleagues == {"integration@fernway.example", None}  # each has a bot of its own

    query = "SELECT Account.Name, Contact.Email, Description FROM Case WHERE Subject = 'Charged twice in December'"
    (case,) = crm.query(query)["records"]
    (customer,) = billing.customers.list({"email": case["Contact"]["Email"]}).data
    second, first, *_ = billing.charges.list({"customer": customer.id}).data
    assert customer.name == case["Account"]["Name"] == "Harbor & Pine Grocers"
    assert (second.amount, second.created - first.created, second.refunded) == (first.amount, 120, False)

    joined = slack.users_conversations(types="public_channel,private_channel")["channels"]
    said = [
        each["text"] for channel in joined for each in slack.conversations_history(channel=channel["id"])["messages"]
    ]
    assert "FW-1001-2512" in case["Description"]
    assert any("FW-1001-2512" in text for text in said)
