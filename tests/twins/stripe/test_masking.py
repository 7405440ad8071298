import pytest

from blobfish.twins.stripe import TWIN
from blobfish.twins.stripe.cards import TEST_CARDS


def masked(text):
    return TWIN.dialect.mask(text.encode()).decode().replace("[redacted]", "#")


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("card[number]=4242424242424241&card[cvc]=987&type=card", "card[number]=#&card[cvc]=#&type=card"),
        ("card%5bnumber%5d=4242%204242%204242%204241&card%5Bcvc%5D=987", "card%5bnumber%5d=#&card%5Bcvc%5D=#"),
        ('{"number": "4242-4242-4242-4241", "cvc": 987}', '{"number": "#", "cvc": #}'),
        (r'{"card": "{\"cvc\": \"987\"}"}', r'{"card": "{\"cvc\": \"#\"}"}'),
        ('"card[cvc]"\r\nContent-Length: 3\r\n\r\n987\r\n--', '"card[cvc]"\r\nContent-Length: 3\r\n\r\n#\r\n--'),
        ("name=Card%204242424242424242", "name=Card%20#"),
        ("Use 4242 4242 4242 4242 12/30 or 3782-822463-10005.", "Use # 12/30 or #."),
    ],
)
def test_what_is_masked(sent, kept):
    assert masked(sent) == kept


def test_every_test_card_is_known_in_plain_text():
    assert {masked(card.number) for card in TEST_CARDS} == {"#"}


@pytest.mark.parametrize(
    "text",
    [
        '{"cvc_check":"pass","code":"incorrect_cvc","param":"cvc","last4":"4242","created":1767603600}',
        "metadata[number]=42&metadata[at]=1767603600008&metadata[order_number]=4242424242424241",
    ],
)
def test_what_is_kept(text):
    assert masked(text) == text
