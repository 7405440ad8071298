"""REST calls to the Stripe twin, encoded by the SDK's own encoder."""

from urllib.parse import urlencode

from stripe._encode import _api_encode

from blobfish.twinkit import Rows
from blobfish.twins.stripe.entities.catalog import products

CARD = {"number": "4242424242424242", "exp_month": 8, "exp_year": 2030, "cvc": "314"}


class Client:
    """`get`, `post` and `delete` expect success and give the body; `refused` expects a refusal and gives its error."""

    def __init__(self, caller):
        self.caller = caller

    def send(self, route, /, key=None, **params):
        method, path = route.split(" ")
        pairs = list(_api_encode(params))
        headers = {"Idempotency-Key": key} if key else {}
        if method == "POST":
            return self.caller.rest(method, f"/v1/{path}", form=pairs, headers=headers)
        return self.caller.rest(method, f"/v1/{path}?{urlencode(pairs)}", headers=headers)

    def get(self, path, /, **params):
        return self._body(f"GET {path}", params)

    def post(self, path, /, **params):
        return self._body(f"POST {path}", params)

    def delete(self, path, /):
        return self._body(f"DELETE {path}", {})

    def refused(self, route, /, status=400, **params):
        """The error of a call that must fail and change nothing."""
        answer = self.send(route, **params)
        assert (answer.status, answer.ok, answer.changes) == (status, False, []), answer.json
        return answer.json["error"]

    def ids(self, path, /, **params):
        return [row["id"] for row in self.get(path, **params)["data"]]

    def customer(self, **params):
        return self.post("customers", **params)["id"]

    def card(self, **card):
        return self.post("payment_methods", type="card", card=CARD | card)["id"]

    def intent(self, **params):
        return self.post("payment_intents", **{"amount": 2000, "currency": "usd"} | params)

    def pay(self, **params):
        return self.intent(**{"payment_method": "pm_card_visa", "confirm": True} | params)

    def wait(self, seconds):
        """Move twin time on, by a write that takes that long."""
        session, product_id = self.caller.session, self.ids("products")[0]
        with session.shard.transaction():
            overlay = session.overlay("stripe", writable=True)
            rows = Rows(products, overlay)
            product = rows.get(product_id)
            product.updated += 1
            rows.put(product)
            session.commit(overlay, seconds)

    def _body(self, route, params):
        answer = self.send(route, **params)
        assert (answer.status, answer.ok) == (200, True), answer.json
        return answer.json
