"""Whatever arrives, the answer is a success or Salesforce's refusal, and a refusal writes nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blobfish.twins.salesforce import TWIN
from blobfish.twins.salesforce.sobjects import SOBJECTS
from tests.twins.salesforce.org import Org

AWKWARD = [
    "", " ", "\0", "../..", "nan", "1e999", "-0", "9" * 5000, 10**400, 2**63, -1, "true", "0001-01-01T00:00:00+23:59",
    "4000-12-31T23:59:59-23:59", "2026-01-05", "a@b.example", "001000000000000AAA", "Closed Won", "\u0130" * 40,
]  # fmt: skip
SCALARS = st.sampled_from(AWKWARD) | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20)
KEYS = st.sampled_from(["Id", "Email", "attributes", "type", "Customer_Number__c"])
JSON = (
    SCALARS
    | st.lists(SCALARS, max_size=2)
    | st.dictionaries(KEYS, SCALARS | st.dictionaries(KEYS, SCALARS), max_size=2)
)

FIELDS = ["Id", "Name", "Amount", "CloseDate", "CreatedDate", "IsWon", "StageName", "FiscalYear", "Description"]
PATHS = st.sampled_from([*FIELDS, "AccountId", "Account.Name", "Account.BillingAddress", "Account.Parent.Type"])
FUNCTIONS = st.sampled_from(["COUNT", "COUNT_DISTINCT", "SUM", "AVG", "MIN", "FIELDS"])
TERMS = st.one_of(PATHS, PATHS, st.builds("{}({})".format, FUNCTIONS, PATHS | st.just("")))
CONSTANTS = st.sampled_from(
    ["null", "true", "-1.5", "9" * 40, "''", "'%\\\\'", "'006000000000000'", "TODAY", "N_DAYS_AGO:" + "9" * 30,
     "NEXT_N_MONTHS:" + "9" * 30, "LAST_N_YEARS:2025", "0000-00-00", "2026-01-05", "9999-12-31T23:59:59-23:59"]
)  # fmt: skip
TESTS = st.builds("{} {} {}".format, TERMS, st.sampled_from(["=", "!=", "<", ">=", "LIKE"]), CONSTANTS) | st.builds(
    "{} NOT IN ({})".format, TERMS, CONSTANTS | TERMS.map("SELECT {} FROM Account".format)
)


def clause(word, content):
    return st.just("") | content.map(f" {word} {{}}".format)


SOQL = st.tuples(
    TERMS.map("SELECT {} FROM Opportunity".format),
    clause("WHERE", TESTS),
    clause("GROUP BY", TERMS),
    st.just("") | clause("HAVING", TESTS),
    clause("ORDER BY", TERMS),
).map("".join)


def examples(count):
    return settings(max_examples=count, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def org(salesforce_world):
    return Org(salesforce_world.caller("salesforce"))


@pytest.fixture(scope="module")
def ids(org):
    return {name: org.values(f"SELECT Id FROM {name} LIMIT 1")[0] for name in SOBJECTS}


def check(answer):
    if not answer.ok:
        assert answer.changes == []
        assert answer.status == 300 or (400 <= answer.status < 500 and answer.json[0]["errorCode"])


@pytest.mark.parametrize("operation", TWIN.operations.values(), ids=TWIN.operations)
@examples(30)
@given(data=st.data())
def test_any_arguments(org, ids, operation, data):
    name = data.draw(st.sampled_from(list(SOBJECTS)))
    sound = {"sobject": name, "id": ids[name], "id_field": "Id", "fields": {} if operation.writes else "Id"}
    names = operation.params.__struct_encode_fields__
    junk = data.draw(st.dictionaries(st.sampled_from(names or ["extra"]), JSON, min_size=1, max_size=2))
    check(org.caller.tool(operation.id, **{key: sound[key] for key in names if key in sound} | junk))


@pytest.mark.parametrize("name", SOBJECTS)
@examples(80)
@given(data=st.data())
def test_any_field_values(salesforce_world, ids, name, data):
    org, fields = Org(salesforce_world.caller("salesforce")), SOBJECTS[name].fields.values()
    names = [field.name for field in fields if field.access == "write"]
    names += [field.lookup.name for field in fields if field.lookup and field.lookup.name]
    sent = {data.draw(st.sampled_from(names)): data.draw(JSON | st.sampled_from(list(ids.values())))}
    check(org.caller.tool("update", sobject=name, id=ids[name], fields=sent))
    check(org.caller.tool("create", sobject=name, fields=sent))
    assert org.get(name, ids[name])["Id"] == ids[name]


@examples(600)
@given(SOQL, st.just("") | st.just("") | st.text(max_size=3), st.integers(0, 80))
def test_any_query(org, soql, noise, at):
    check(org.caller.tool("query", q=soql[:at] + noise + soql[at:]))
