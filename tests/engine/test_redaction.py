import json

import pytest

from blobfish.contracts.credentials import new_api_key
from blobfish.engine.redaction import redact, redact_json

KEY = new_api_key()
LIVE = "sk_live_" + "a1" * 12


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"key={KEY}&a=1", "key=[redacted]&a=1"),
        (f"x{KEY}", "x[redacted]"),
        (f"Bearer%20{LIVE}", "Bearer%20[redacted]"),
        (f"line\n{LIVE}.", "line\n[redacted]."),
        ("export_dbf_customers_2026_q1", "export_dbf_customers_2026_q1"),
        ("task_test_results_for_2026", "task_test_results_for_2026"),
    ],
    ids=["key", "key in a word", "after an escape", "on a new line", "dbf", "task"],
)
def test_secrets_go_and_what_only_looks_like_one_stays(text, expected):
    assert redact(text) == json.loads(redact_json(json.dumps(text))) == expected
