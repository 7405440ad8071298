"""The example in docs/writing-a-twin.md, run as it stands on the page."""

import re
import runpy
from pathlib import Path

import pytest

from blobfish.engine.specs import twin_spec
from tests.support.world import World

PAGE = Path(__file__).parents[2] / "docs" / "writing-a-twin.md"


@pytest.fixture
def todo(tmp_path):
    (source,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    (tmp_path / "todo_twin.py").write_text(source)
    return World(tmp_path, runpy.run_path(str(tmp_path / "todo_twin.py"))["TWIN"]).caller("todo")


def test_it_serves_rest_and_tools_over_its_seed(todo):
    made = todo.rest("POST", "/v1/tasks", json_body={"title": "Order tyres", "notify": True})
    assert (made.json["title"], len(made.changes)) == ("Order tyres", 1)
    assert todo.tool("tasks.retrieve", id=made.json["id"]).json == made.json
    assert todo.rest("GET", f"/v1/tasks/{made.json['id']}").json == made.json
    assert todo.shard.manifest.counts == {"todo": {"tasks": 1}}


def test_it_refuses(todo):
    refused = todo.tool("tasks.create", title="Order tyres", assignee="wen")
    assert refused.json == {"error": "this twin does not model `assignee`", "param": ["assignee"]}
    assert todo.rest("GET", "/v1/tasks/nothing").json == {"error": "No such task: nothing"}
    assert todo.rest("POST", "/v1/tasks", body=b"{").status == 400
    assert todo.session.step == 0


def test_its_spec_lists_what_it_ignores_and_refuses(todo):
    create = twin_spec(todo.twin).operations[0]
    assert (create.ignored_parameters, create.refused_parameters) == (["notify"], ["assignee"])
