import pytest
from msgspec import Struct

from blobfish.twinkit import Routes, unmodelled
from blobfish.twinkit.routes import Router


class Params(Struct):
    refused = unmodelled("colour")

    id: str = ""
    part: str = ""


def list_(call, params: Params):
    """List things."""


def router(*routes):
    api = Routes("/things")
    for route in routes:
        api.read(route, name=route)(list_)
    return Router(api.operations)


ROUTER = router("GET|POST", "GET /{id}", "GET /search", "GET /search/saved", "DELETE /{id}/parts/{part}")


@pytest.mark.parametrize(
    ("method", "path", "route", "args"),
    [
        ("POST", "/things", "GET|POST", {}),
        ("GET", "/things/", "GET|POST", {}),
        ("GET", "/things/7/", "GET /{id}", {"id": "7"}),
        ("GET", "/things/search", "GET /search", {}),
        ("GET", "/things/Search", "GET /{id}", {"id": "Search"}),
        ("DELETE", "/things/search/parts/2", "DELETE /{id}/parts/{part}", {"id": "search", "part": "2"}),
        ("GET", "/things/search%2Fsaved", "GET /{id}", {"id": "search/saved"}),
        ("GET", "/things/..%2F%252F+%C3%A9", "GET /{id}", {"id": "../%2F+é"}),
    ],
)
def test_a_path_finds_its_operation(method, path, route, args):
    operation, found = ROUTER.match(method, path)
    assert (operation.id, found) == (route, args)


@pytest.mark.parametrize("path", ["", "/", "/things//", "/things//parts/2", "/things/7/parts", "/things%2F7"])
def test_other_paths_find_nothing(path):
    assert (ROUTER.match("GET", path), ROUTER.methods(path)) == (None, [])


def test_another_method_finds_nothing_but_learns_what_is_allowed():
    assert (ROUTER.match("PUT", "/things"), ROUTER.methods("/things")) == (None, ["GET", "POST"])


def test_an_operation_is_derived_from_its_function():
    api = Routes("/things", group="things")
    assert api.write("POST /{id}", destructive=True, ignores=["trace"])(list_) is list_
    (made,) = api.operations
    assert (made.id, made.path, made.description, made.params) == (
        "things.list",
        "/things/{id}",
        "List things.",
        Params,
    )
    assert (made.writes, made.destructive, made.idempotent) == (True, True, False)
    assert (made.ignores, list(made.refused)) == ({"trace"}, ["colour"])


def undescribed(call, params: Params):
    pass


class Torn(Params):
    colour: str = ""


def torn(call, params: Torn):
    """Take a parameter that is refused."""


@pytest.mark.parametrize(
    ("route", "ignores", "handler", "message"),
    [
        ("GET", [], undescribed, "needs a docstring"),
        ("GET /{other}", [], list_, r"lacks the path's \['other'\]"),
        ("GET", ["id"], list_, r"declares and ignores \['id'\]"),
        ("GET", ["colour"], list_, r"takes and refuses \['colour'\]"),
        ("GET", [], torn, r"takes and refuses \['colour'\]"),
        ("/{id}", [], list_, "starts with its methods"),
    ],
)
def test_a_bad_declaration_fails_at_once(route, ignores, handler, message):
    with pytest.raises(TypeError, match=message):
        Routes().read(route, ignores=ignores)(handler)


def test_two_operations_cannot_share_a_route():
    with pytest.raises(TypeError, match="share a route"):
        router("GET /{id}", "POST|GET /{part}")
