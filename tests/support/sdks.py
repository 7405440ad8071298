"""The vendors' own clients, pointed at a twin."""

import requests
import stripe
from simple_salesforce import Salesforce
from slack_sdk import WebClient


class _PlainHttp(requests.Session):
    """simple-salesforce writes https into every URL."""

    def request(self, method, url, **options):
        self.trust_env = False
        return super().request(method, url.replace("https://", "http://", 1), **options)


def slack_client(base_url, token):
    return WebClient(token=token, base_url=f"{base_url}/api/")


def stripe_client(base_url, token):
    addresses = dict.fromkeys(("api", "files", "connect", "meter_events"), base_url)
    return stripe.StripeClient(token, base_addresses=addresses, max_network_retries=0).v1


def salesforce_client(base_url, token):
    return Salesforce(instance=base_url.removeprefix("http://"), session_id=token, session=_PlainHttp())
