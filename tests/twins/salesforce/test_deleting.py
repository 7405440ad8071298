from tests.twins.salesforce.org import refused, succeeded


def test_a_deleted_record_is_seen_only_by_query_all(org):
    account = org.create("Account", Name="Alder")
    assert succeeded(org.delete("Account", account), 204) is None
    soql = "SELECT Name, IsDeleted FROM Account WHERE Name = 'Alder'"
    assert (org.values(soql), org.values(soql, "queryAll")) == ([], [("Alder", True)])
    assert org.values("SELECT Id FROM Account WHERE IsDeleted = true") == []
    refused(org.rest("GET", f"/sobjects/Account/{account}"), "NOT_FOUND", 404)
    refused(org.patch("Account", account, Name="Back"), "ENTITY_IS_DELETED", 404)
    refused(org.delete("Account", account), "ENTITY_IS_DELETED", 404)
    refused(org.post("Contact", LastName="Ames", AccountId=account), "ENTITY_IS_DELETED")


def test_a_delete_cascades_and_clears_other_lookups(org):
    account = org.id_of("Account", "Name = 'Meridian Cold Chain'")
    contacts = org.values(f"SELECT Id FROM Contact WHERE AccountId = '{account}'")
    branch = org.create("Account", Name="Meridian South", ParentId=account)
    junior = org.create("Contact", LastName="Ames", AccountId=branch, ReportsToId=contacts[0])
    assert len(org.delete("Account", account).changes) == 1 + len(contacts) + 2 + 2
    for sobject, count in (("Contact", len(contacts)), ("Opportunity", 1), ("Task", 1)):
        assert org.values(f"SELECT AccountId FROM {sobject} WHERE IsDeleted = true", "queryAll") == [account] * count
    assert (org.get("Account", branch)["ParentId"], org.get("Contact", junior)["ReportsToId"]) == (None, None)


def test_cases_and_won_deals_keep_an_account(org):
    account = org.id_of("Account", "Name = 'Harbor & Pine Grocers'")
    case, deal = (org.id_of(sobject, f"AccountId = '{account}'") for sobject in ("Case", "Opportunity"))
    message = refused(org.delete("Account", account), "DELETE_FAILED")["message"]
    assert f"associated with the following cases.: {org.get('Case', case)['CaseNumber']}\n" in message
    assert "closed won" in message
    succeeded(org.delete("Case", case), 204)
    assert "Fernway Fleet" in refused(org.delete("Account", account), "DELETE_FAILED")["message"]
    succeeded(org.delete("Opportunity", deal), 204)
    succeeded(org.delete("Account", account), 204)


def test_a_contacts_case_stops_the_whole_cascade(org):
    account, other = org.create("Account", Name="Alder"), org.create("Account", Name="Birch")
    contact = org.create("Contact", LastName="Ames", AccountId=account)
    org.create("Case", ContactId=contact, AccountId=other)
    refused(org.delete("Contact", contact), "DELETE_FAILED")
    refused(org.delete("Account", account), "DELETE_FAILED")
    assert org.get("Account", account)["IsDeleted"] is False
