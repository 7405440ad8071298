import pytest
from slack_sdk.models import blocks as kit


def section(text="Hello", **fields):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **fields}


def plain(text="Go"):
    return {"type": "plain_text", "text": text}


def button(**fields):
    return {"type": "button", "text": plain(), **fields}


def test_blocks_at_their_limits_are_posted_and_given_ids(bot):
    blocks = [section("é" * 3000), {"type": "header", "text": plain("x" * 150)}, *[{"type": "divider"}] * 48]
    bot("chat.postMessage", channel="C01", blocks=blocks)
    stored = bot.history()[0]["blocks"]
    assert len({block.pop("block_id") for block in stored}) == 50
    assert stored == blocks


def test_blocks_built_by_the_sdk_are_accepted(bot):
    options = [kit.Option(label="Refund", value="refund")]
    image = {"image_url": "https://fernway.example/map.png", "alt_text": "A map"}
    text = kit.RichTextSectionElement(elements=[kit.RichTextElementParts.Text(text="Hello")])
    built = [
        kit.HeaderBlock(text="Billing"),
        kit.SectionBlock(text="*Due*", accessory=kit.ImageElement(**image)),
        kit.SectionBlock(fields=["a", "b"], accessory=kit.StaticSelectElement(placeholder="Pick", options=options)),
        kit.ActionsBlock(elements=[kit.ButtonElement(text="Yes", style="primary"), kit.DatePickerElement()]),
        kit.ContextBlock(elements=[kit.MarkdownTextObject(text="Note"), kit.ImageElement(**image)]),
        kit.ImageBlock(**image, title="Route"),
        kit.InputBlock(label="Reason", element=kit.PlainTextInputElement(multiline=True)),
        kit.RichTextBlock(elements=[text]),
        kit.TableBlock(rows=[[{"type": "raw_text", "text": "1"}]]),
    ]
    posted = bot("chat.postMessage", channel="C01", blocks=[block.to_dict() for block in built])
    assert [block["type"] for block in posted["message"]["blocks"]] == [block.type for block in built]


@pytest.mark.parametrize(
    ("blocks", "cause", "where"),
    [
        ([section("x" * 3001)], "must be less than 3001 characters", "/0/text/text"),
        ([section("")], "must be more than 0 characters", "/0/text/text"),
        ([section()] * 51, "no more than 50 items allowed", ""),
        ([section(), {"type": "banner"}], "unsupported type: 'banner'", "/1/type"),
        ([{"type": "section"}], "must define either `text` or `fields`", "/0"),
        ([{"type": "section", "text": "Hello"}], "Expected `object | null`, got `str`", "/0/text"),
        ([{"type": "section", "text": {"text": "Hello"}}], "missing required field: type", "/0/text"),
        ([section(color="red")], "invalid additional property: color", "/0"),
        ([section(fields=[plain()] * 11)], "no more than 10 items allowed", "/0/fields"),
        ([section(fields=[plain("x" * 2001)])], "must be less than 2001 characters", "/0/fields/0/text"),
        ([section(block_id="a")] * 2, "`block_id` 'a' already exists", ""),
        ([section(accessory=button(style="green"))], "Invalid enum value 'green'", "/0/accessory/style"),
        ([{"type": "header", "text": plain("x" * 151)}], "must be less than 151 characters", "/0/text/text"),
        ([section() | {"type": "header"}], "Invalid enum value 'mrkdwn'", "/0/text/type"),
        ([{"type": "actions", "elements": []}], "must provide at least 1 items", "/0/elements"),
        ([{"type": "actions", "elements": [button()] * 26}], "no more than 25 items allowed", "/0/elements"),
        ([{"type": "actions", "elements": [button(action_id="a")] * 2}], "`action_id` 'a' already exists", "/0"),
        ([{"type": "actions", "elements": [{"type": "button"}]}], "missing required field: text", "/0/elements/0"),
        ([{"type": "context", "elements": [button()]}], "Invalid enum value 'button'", "/0/elements/0/type"),
        ([{"type": "context", "elements": [plain("")]}], "must be more than 0 characters", "/0/elements/0/text"),
        ([{"type": "image", "alt_text": "A map"}], "must define either `image_url` or `slack_file`", "/0"),
    ],
)
def test_a_broken_rule_is_named_and_located(bot, blocks, cause, where):
    refusal = bot.refusal("chat.postMessage", channel="C01", text="Hello", blocks=blocks)
    assert refusal["error"] == "invalid_blocks"
    assert refusal["response_metadata"]["messages"] == [f"[ERROR] {cause} [json-pointer:/blocks{where}]"]


@pytest.mark.parametrize("blocks", ["[{", "{}", '"[]"', ["divider"], 5, "[" * 5000])
def test_blocks_must_be_an_array_of_objects(bot, blocks):
    assert bot.error("chat.postMessage", channel="C01", text="Hello", blocks=blocks) == "invalid_blocks_format"


def test_markdown_blocks_share_one_limit(bot):
    blocks = [{"type": "markdown", "text": "x" * 6001}] * 2
    assert bot.error("chat.postMessage", channel="C01", blocks=blocks) == "msg_blocks_too_long"
