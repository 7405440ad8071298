"""Block Kit's rules. The structs only check a message's blocks; what is stored is what was sent."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from blobfish.twinkit import Invalid, bind
from blobfish.twins.slack.dialect import pointer
from blobfish.twins.slack.errors import Json, error, quoted

MAX_BLOCKS = 50

Content = TypeVar("Content")
Upto75 = Annotated[str, Meta(min_length=1, max_length=75)]
Upto150 = Annotated[str, Meta(min_length=1, max_length=150)]
Upto255 = Annotated[str, Meta(max_length=255)]
Upto2000 = Annotated[str, Meta(min_length=1, max_length=2000)]
Upto3000 = Annotated[str, Meta(min_length=1, max_length=3000)]
Upto12000 = Annotated[str, Meta(min_length=1, max_length=12_000)]


class Text(Struct, Generic[Content], forbid_unknown_fields=True):
    type: Literal["plain_text", "mrkdwn"]
    text: Content
    emoji: bool = False
    verbatim: bool = False


class PlainText(Struct, Generic[Content], forbid_unknown_fields=True):
    type: Literal["plain_text"]
    text: Content
    emoji: bool = False


class Option(Struct):
    text: Text[Upto75]
    value: Upto150


class Element(Struct):
    """What is checked of every element. `_ELEMENTS` names those with more rules."""

    type: Literal[
        "button", "channels_select", "checkboxes", "conversations_select", "datepicker", "datetimepicker",
        "email_text_input", "external_select", "file_input", "image", "multi_channels_select",
        "multi_conversations_select", "multi_external_select", "multi_static_select", "multi_users_select",
        "number_input", "overflow", "plain_text_input", "radio_buttons", "rich_text_input", "static_select",
        "timepicker", "url_text_input", "users_select", "workflow_button",
    ]  # fmt: skip
    action_id: Upto255 = ""
    placeholder: PlainText[Upto150] | None = None
    options: Annotated[list[Option], Meta(min_length=1, max_length=100)] | None = None


class Button(Struct, forbid_unknown_fields=True):
    type: str
    text: PlainText[Upto75]
    action_id: Upto255 = ""
    url: Upto3000 | None = None
    value: Upto2000 | None = None
    style: Literal["primary", "danger"] | None = None
    confirm: Json | None = None
    accessibility_label: Upto75 | None = None


class Block(Struct, kw_only=True, forbid_unknown_fields=True):
    type: str
    block_id: Upto255 = ""


class Image(Block):
    alt_text: Annotated[str, Meta(max_length=2000)]
    image_url: Upto3000 | None = None
    slack_file: Json | None = None
    title: PlainText[Upto2000] | None = None

    def __post_init__(self) -> None:
        if not (self.image_url or self.slack_file):
            raise ValueError("must define either `image_url` or `slack_file`")


class Section(Block):
    text: Text[Upto3000] | None = None
    fields: Annotated[list[Text[Upto2000]], Meta(min_length=1, max_length=10)] | None = None
    accessory: Element | None = None
    expand: bool = False

    def __post_init__(self) -> None:
        if not (self.text or self.fields):
            raise ValueError("must define either `text` or `fields`")


class Header(Block, forbid_unknown_fields=False):
    text: PlainText[Upto150]


class Markdown(Block):
    text: Upto12000


class Actions(Block):
    elements: Annotated[list[Element], Meta(min_length=1, max_length=25)]

    def __post_init__(self) -> None:
        if repeat := _first_repeat(element.action_id for element in self.elements):
            raise ValueError(f"`action_id` {quoted(repeat)} already exists")


class ContextElement(Struct):
    type: Literal["plain_text", "mrkdwn", "image"]


class Context(Block):
    elements: Annotated[list[ContextElement], Meta(min_length=1, max_length=10)]


class Input(Block):
    label: PlainText[Upto2000]
    element: Element
    hint: PlainText[Upto2000] | None = None
    optional: bool = False
    dispatch_action: bool = False


class RichTextPart(Struct):
    type: Literal["rich_text_section", "rich_text_list", "rich_text_preformatted", "rich_text_quote"]
    elements: list[Json]


class RichText(Block):
    elements: list[RichTextPart]


class Unchecked(Block, forbid_unknown_fields=False):
    """A block that Slack knows, whose contents are taken on trust."""


_UNCHECKED = (
    "alert", "auth_provider", "call", "card", "carousel", "container", "context_actions", "data_table",
    "data_visualization", "file", "layout", "plan", "table", "task_card", "video",
)  # fmt: skip
_BLOCKS: dict[str, type[Block]] = {
    "actions": Actions,
    "context": Context,
    "divider": Block,
    "header": Header,
    "image": Image,
    "input": Input,
    "markdown": Markdown,
    "rich_text": RichText,
    "section": Section,
    **dict.fromkeys(_UNCHECKED, Unchecked),
}
_ELEMENTS: dict[str, Any] = {
    "button": Button,
    "image": Image,
    "mrkdwn": Text[Upto3000],
    "plain_text": PlainText[Upto3000],
}
_LENGTH = re.compile(r"Expected `(str|array)` of length (<=|>=) (\d+)")


def check_blocks(blocks: list[Json], code: str, *at: str | int) -> None:
    """Refuses with `code` at the first broken rule. `at` is the list's place among the arguments."""
    try:
        _check_list(blocks, at)
    except Invalid as problem:
        cause = _phrased(problem)
        raise error(code, cause, errors=[cause]) from None


def _check_list(blocks: list[Json], at: tuple[str | int, ...]) -> None:
    if len(blocks) > MAX_BLOCKS:
        raise Invalid("value", at, f"no more than {MAX_BLOCKS} items allowed")
    for index, block in enumerate(blocks):
        kind = block.get("type")
        if not isinstance(kind, str) or kind not in _BLOCKS:
            raise Invalid("value", (*at, index, "type"), f"unsupported type: {quoted(str(kind))}")
        _check(block, _BLOCKS[kind], (*at, index))
        if kind not in _UNCHECKED:
            _check_elements(block, (*at, index))
    if repeat := _first_repeat(block.get("block_id", "") for block in blocks):
        raise Invalid("value", at, f"`block_id` {quoted(repeat)} already exists")


def _check_elements(block: Json, at: tuple[str | int, ...]) -> None:
    placed: list[tuple[Json, tuple[str | int, ...]]] = []
    if block["type"] in ("actions", "context"):
        placed = [(element, ("elements", index)) for index, element in enumerate(block["elements"])]
    elif block["type"] == "section" and isinstance(block.get("accessory"), dict):
        placed = [(block["accessory"], ("accessory",))]
    for element, place in placed:
        if shape := _ELEMENTS.get(element["type"]):
            _check(element, shape, (*at, *place))


def _check(value: Json, shape: type, at: tuple[str | int, ...]) -> None:
    try:
        bind(value, shape)
    except Invalid as problem:
        raise Invalid(problem.kind, (*at, *problem.path), problem.detail) from None


def _phrased(problem: Invalid) -> str:
    *parent, name = problem.path
    if problem.kind == "missing":
        return f"missing required field: {name} {pointer(*parent)}"
    if problem.kind == "unknown":
        return f"invalid additional property: {name} {pointer(*parent)}"
    phrase = problem.detail
    if length := _LENGTH.fullmatch(phrase):
        bound = int(length[3])
        phrase = {
            ("str", "<="): f"must be less than {bound + 1} characters",
            ("str", ">="): f"must be more than {bound - 1} characters",
            ("array", "<="): f"no more than {bound} items allowed",
            ("array", ">="): f"must provide at least {bound} items",
        }[length[1], length[2]]
    return f"{phrase} {pointer(*problem.path)}"


def _first_repeat(ids: Iterable[str]) -> str | None:
    given = [name for name in ids if name]
    return next((name for name in given if given.count(name) > 1), None)
