"""Date literals such as LAST_N_DAYS:30. Days are in UTC, weeks start on Sunday, and the fiscal year in January."""

import re
from datetime import date, timedelta

from blobfish.twinkit import clipped
from blobfish.twins.salesforce.errors import malformed_query

_UNIT = r"(?:FISCAL_(?=QUARTER|YEAR))?(?P<unit>DAY|WEEK|MONTH|QUARTER|YEAR)"
_ADJACENT = re.compile(rf"(?P<which>LAST|THIS|NEXT)_(?!DAY){_UNIT}")
_COUNTED = re.compile(rf"(?P<which>LAST|NEXT)_N_{_UNIT}S:(?P<n>[0-9]+)")
_AGO = re.compile(rf"N_{_UNIT}S_AGO:(?P<n>[0-9]+)")
_SHORTHANDS = {
    "YESTERDAY": "N_DAYS_AGO:1",
    "TODAY": "N_DAYS_AGO:0",
    "TOMORROW": "NEXT_N_DAYS:1",
    "LAST_90_DAYS": "LAST_N_DAYS:90",
    "NEXT_90_DAYS": "NEXT_N_DAYS:90",
}
_STEPS = {"LAST": -1, "THIS": 0, "NEXT": 1}
_MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}


def days(literal: str, today: date) -> tuple[date, date]:
    """The period's first day, and the day after its last."""
    unit, first, last = _span(literal)
    try:
        return _start(unit, today, first), _start(unit, today, last + 1)
    except (OverflowError, ValueError):
        raise malformed_query(f"The date literal {literal} is out of range") from None


def _span(literal: str) -> tuple[str, int, int]:
    """A unit, and the first and last of them, counted from the current one."""
    name = _SHORTHANDS.get(literal.upper(), literal.upper())
    if found := _ADJACENT.fullmatch(name):
        return found["unit"], _STEPS[found["which"]], _STEPS[found["which"]]
    if found := _AGO.fullmatch(name):
        return found["unit"], -int(found["n"]), -int(found["n"])
    if found := _COUNTED.fullmatch(name):
        unit, count = found["unit"], int(found["n"])
        # The last n days take in today as well; the last n of any longer unit leave the current one out.
        return (unit, 1, count) if found["which"] == "NEXT" else (unit, -count, 0 if unit == "DAY" else -1)
    raise malformed_query(f"unexpected token: '{clipped(literal)}'\nIt is no date literal; text goes in single quotes.")


def _start(unit: str, today: date, steps: int) -> date:
    if unit == "DAY":
        return today + timedelta(days=steps)
    if unit == "WEEK":
        return today + timedelta(weeks=steps, days=-(today.isoweekday() % 7))
    length = _MONTHS[unit]
    year, month = divmod(((today.year * 12 + today.month - 1) // length + steps) * length, 12)
    return date(year, month + 1, 1)
