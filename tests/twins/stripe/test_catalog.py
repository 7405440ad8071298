import pytest

MONTHLY = {"interval": "month"}
TIERS = [{"up_to": 10, "unit_amount": 500}, {"up_to": "inf", "unit_amount_decimal": "399.5", "flat_amount": 0}]
TIERED = {"unit_amount": None, "billing_scheme": "tiered", "tiers_mode": "volume", "recurring": MONTHLY, "tiers": TIERS}


@pytest.fixture
def product(api):
    return api.post("products", name="Depot Planner")["id"]


@pytest.fixture
def terms(product):
    return {"product": product, "currency": "usd", "unit_amount": 1500}


def test_a_product_with_its_default_price(api):
    data = {"currency": "EUR", "unit_amount": 900, "recurring": MONTHLY}
    made = api.post("products", name="Depot Planner", default_price_data=data, expand=["default_price"])
    price = made["default_price"]
    assert (price["product"], price["currency"], price["type"]) == (made["id"], "eur", "recurring")
    assert api.get(f"prices/{price['id']}") == price
    assert api.get(f"products/{made['id']}") == made | {"default_price": price["id"]}


def test_updated_moves_only_when_a_product_changes(api):
    made = api.post("products", name="Depot Planner", description="Plans depots.", images=["https://cdn.example/a.png"])
    changed = api.post(f"products/{made['id']}", description="", images="")
    assert changed == made | {"description": None, "images": [], "updated": made["updated"] + 60}
    assert api.post(f"products/{made['id']}", description="") == changed
    assert api.refused(f"POST products/{made['id']}", name="")["code"] == "parameter_invalid_empty"


@pytest.mark.parametrize(
    ("params", "param"),
    [
        ({"name": None}, "name"),
        ({"id": "../a"}, "id"),
        ({"url": "fernway"}, "url"),
        ({"images": ["https://cdn.example/a.png"] * 9}, "images"),
        ({"images": ["a.png"]}, "images[0]"),
        ({"tax_code": "software"}, "tax_code"),
        ({"statement_descriptor": "<b>"}, "statement_descriptor"),
        ({"package_dimensions": {"height": -1, "length": 1, "weight": 1, "width": 1}}, "package_dimensions[height]"),
        ({"package_dimensions": {"height": "nan", "length": 1, "weight": 1, "width": 1}}, "package_dimensions[height]"),
        ({"default_price_data": {"currency": "usd"}}, "default_price_data[unit_amount]"),
    ],
)
def test_a_product_is_refused(api, params, param):
    assert api.refused("POST products", **{"name": "Depot Planner"} | params)["param"] == param


def test_a_chosen_id_is_never_overwritten(api, stripe_world):
    next_id = stripe_world.caller("stripe").tool("products.create", name="Elsewhere").json["id"]
    api.post("products", id=next_id, name="Chosen")
    assert api.refused("POST products", id=next_id, name="Again")["code"] == "resource_already_exists"
    assert api.post("products", name="Drawn")["id"] != next_id


def test_only_a_product_with_no_prices_can_be_deleted(api, terms):
    api.post("prices", **terms)
    assert "prices" in api.refused(f"DELETE products/{terms['product']}")["message"]
    api.post("products", id="spare", name="Spare")
    assert api.delete("products/spare") == {"id": "spare", "object": "product", "deleted": True}
    assert api.refused("GET products/spare", 404)["message"] == "No such product: 'spare'"
    assert api.ids("products", starting_after="spare") == api.ids("products")
    assert api.post("products", id="spare", name="Anew")["name"] == "Anew"


def test_product_filters(api, product):
    box = api.post("products", name="Tracker", type="good", shippable=True, url="https://fernway.example/t")["id"]
    for only in ({"type": "good"}, {"shippable": True}, {"url": "https://fernway.example/t"}):
        assert api.ids("products", **only) == [box]
    assert api.ids("products", ids=[product, box, "prod_nope"]) == [box, product]
    assert [row["name"] for row in api.get("products", active=False)["data"]] == ["Fernway Classic"]
    assert api.refused("GET products", ids=[box], starting_after=box)["code"] == "parameters_exclusive"


def test_a_default_price_is_active_and_the_products_own(api, product, terms):
    route = f"POST products/{product}"
    foreign = api.ids("prices", active=True)[0]
    archived, own = api.post("prices", **terms, active=False)["id"], api.post("prices", **terms)["id"]
    for price in (foreign, archived, "price_nope"):
        assert api.refused(route, default_price=price)["param"] == "default_price"
    assert api.send(route, default_price=own).json["default_price"] == own
    assert "default price" in api.refused(f"POST prices/{own}", active=False)["message"]


@pytest.mark.parametrize(
    ("amount", "whole", "decimal"),
    [
        ({"unit_amount": 0}, 0, "0"),
        ({"unit_amount_decimal": "1200.00"}, 1200, "1200"),
        ({"unit_amount_decimal": "0.000000000050"}, None, "0.00000000005"),
        ({"custom_unit_amount": {"enabled": True, "minimum": 100}}, None, None),
    ],
)
def test_a_price_has_both_forms_of_its_amount(api, amount, whole, decimal):
    price = api.post("prices", currency="usd", product_data={"name": "Geocoding"}, expand=["product"], **amount)
    assert (price["unit_amount"], price["unit_amount_decimal"], price["type"]) == (whole, decimal, "one_time")
    assert price["product"]["name"] == "Geocoding"


def test_tiers_show_only_when_expanded(api, terms):
    price = api.post("prices", **terms | TIERED)
    assert "tiers" not in price
    tiers = api.get("prices", limit=1, expand=["data.tiers"])["data"][0]["tiers"]
    assert [(tier["up_to"], tier["unit_amount"], tier["unit_amount_decimal"]) for tier in tiers] == [
        (10, 500, "500"),
        (None, None, "399.5"),
    ]


@pytest.mark.parametrize(
    ("params", "param"),
    [
        ({"unit_amount": -5}, "unit_amount"),
        ({"unit_amount": None}, "unit_amount"),
        ({"unit_amount_decimal": "15"}, "unit_amount"),
        ({"unit_amount": None, "unit_amount_decimal": "NaN"}, "unit_amount_decimal"),
        (
            {"unit_amount": None, "custom_unit_amount": {"enabled": True, "minimum": 9, "maximum": 8}},
            "custom_unit_amount",
        ),
        ({"currency": "zzz"}, "currency"),
        ({"product": None}, "product"),
        ({"product": "prod_nope"}, "product"),
        ({"product_data": {"name": "Both"}}, "product"),
        ({"recurring": {"interval": "month", "interval_count": 37}}, "recurring[interval_count]"),
        ({"recurring": {"interval": "month", "usage_type": "metered"}}, "recurring[usage_type]"),
        ({"tiers": TIERS}, "tiers"),
        (TIERED | {"unit_amount": 5}, "unit_amount"),
        (TIERED | {"tiers": TIERS[:1]}, "tiers"),
        (TIERED | {"tiers": [TIERS[0], *TIERS]}, "tiers"),
        (TIERED | {"tiers": [{"up_to": "inf"}]}, "tiers[0][unit_amount]"),
        (TIERED | {"tiers": [{"up_to": 0, "unit_amount": 1}, TIERS[1]]}, "tiers[0][up_to]"),
        (TIERED | {"tiers": [{"up_to": "all", "unit_amount": 1}]}, "tiers[0][up_to]"),
        (TIERED | {"tiers_mode": None}, "tiers_mode"),
        (TIERED | {"recurring": None}, "recurring"),
    ],
)
def test_a_price_is_refused(api, terms, params, param):
    assert api.refused("POST prices", **terms | params)["param"] == param


def test_little_about_a_price_can_change(api, terms):
    route = f"POST prices/{api.post('prices', **terms)['id']}"
    changed = api.send(route, nickname="Launch", active=False, tax_behavior="inclusive").json
    assert (changed["nickname"], changed["active"], changed["tax_behavior"]) == ("Launch", False, "inclusive")
    assert api.refused(route, unit_amount=1)["code"] == "parameter_unknown"
    assert api.refused(route, tax_behavior="exclusive")["param"] == "tax_behavior"


def test_a_lookup_key_has_one_holder(api, terms):
    old = api.post("prices", **terms, lookup_key="depot")["id"]
    assert api.post(f"prices/{old}", lookup_key="depot")["lookup_key"] == "depot"
    assert old in api.refused("POST prices", **terms, lookup_key="depot")["message"]
    new = api.post("prices", **terms, lookup_key="depot", transfer_lookup_key=True)["id"]
    assert api.ids("prices", lookup_keys=["depot", "other"]) == [new]


def test_price_filters(api, product, terms):
    once = api.post("prices", **terms | {"currency": "gbp"})["id"]
    yearly = api.post("prices", **terms, recurring={"interval": "year"}, active=False)["id"]
    assert api.ids("prices", product=product) == [yearly, once]
    assert api.ids("prices", currency="GBP") == api.ids("prices", type="one_time") == [once]
    assert (
        api.ids("prices", recurring={"interval": "year"})
        == api.ids("prices", product=product, active=False)
        == [yearly]
    )
    assert api.ids("prices", recurring={"usage_type": "metered"}) == []
    assert api.refused("GET prices", product="prod_nope")["param"] == "product"
