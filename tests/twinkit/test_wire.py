import pytest

from blobfish.twinkit import Malformed, Request, clipped, parse_form, parse_json, parse_json_object, parse_pairs
from blobfish.twinkit.wire import MAX_DEPTH, MAX_FORM_FIELDS, MAX_QUOTED


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_json_nests_up_to_the_limit(opening, closing):
    def nested(depth):
        return f"{opening * depth}1{closing * depth}"

    assert len(parse_json(f"[{nested(MAX_DEPTH - 1)}, {nested(MAX_DEPTH - 1)}]")) == 2
    assert parse_json(nested(MAX_DEPTH))
    for depth in (MAX_DEPTH + 1, 100_000):
        with pytest.raises(Malformed, match=f"more than {MAX_DEPTH} levels"):
            parse_json(nested(depth))


def test_a_byte_order_mark_and_brackets_in_text_are_fine():
    assert parse_json_object(b'\xef\xbb\xbf{"a": "%b"}' % (b"[" * 99)) == {"a": "[" * 99}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "cannot be read"),
        (b'{"a": NaN}', "cannot be read"),
        (b'{"a": 1e999}', "cannot be read"),
        (b'{"a": "\xff"}', "UTF-8"),
        (b"[]", "must be an object"),
    ],
)
def test_bad_json_names_its_fault(data, message):
    with pytest.raises(Malformed, match=message):
        parse_json_object(data)


def test_pairs_keep_their_order_repeats_and_blanks():
    assert parse_pairs(b"b=1+2&a=&b=%C3%A9%26&c") == [("b", "1 2"), ("a", ""), ("b", "é&"), ("c", "")]


def test_a_form_has_fields_up_to_the_limit():
    assert len(parse_pairs("&".join(["a=1"] * MAX_FORM_FIELDS))) == MAX_FORM_FIELDS
    with pytest.raises(Malformed, match=f"more than {MAX_FORM_FIELDS} fields"):
        parse_pairs("&".join(["a=1"] * (MAX_FORM_FIELDS + 1)))


@pytest.mark.parametrize(("data", "message"), [("a=50%", "%25"), ("a=%ff", "UTF-8"), (b"a=\xff", "UTF-8")])
def test_a_bad_form_names_its_fault(data, message):
    with pytest.raises(Malformed, match=message):
        parse_pairs(data)


def test_a_multipart_form_must_be_whole():
    headers = {"content-type": "Multipart/Form-Data; boundary=b"}
    body = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\né\r\n--b--\r\n'.encode()
    assert parse_form(Request("POST", "/", "", headers, body)) == [("a", "é")]
    with pytest.raises(Malformed, match="multipart form cannot be read"):
        parse_form(Request("POST", "/", "", headers, body[:-9]))


def test_a_quote_is_clipped_only_past_the_limit():
    longest = "é" * MAX_QUOTED
    assert [clipped(longest), clipped(longest + "é"), clipped(7)] == [longest, longest + "...", "7"]
