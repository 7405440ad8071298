"""The vendors' own API descriptions, which serve as oracles. They lie beside the checkout, not in it."""

import gzip
import json
import os
from functools import cache
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared" / "vendors"


@cache
def description(name):
    path = FOLDER / f"{name}.json.gz"
    if not path.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"the vendor description {path} is absent")
    return json.loads(gzip.decompress(path.read_bytes()))
