from tests.support.api import ok


def test_names_stay_in_the_tenant_and_addresses_with_those_who_manage_members(stack, api):
    named, nameless, erased = api.new_member(display_name="Named"), api.new_member(), api.new_member(display_name="X")
    ok(api.post(f"/v1/members/{erased['id']}/erase"))

    def names(client):
        ids = ",".join(member["id"] for member in (named, nameless, erased))
        return ok(client.get("/v1/names", params={"ids": ids}))["names"]

    assert names(api) == {named["id"]: "Named", nameless["id"]: nameless["email"]}
    assert names(api.with_grant("translator")) == {named["id"]: "Named"}
    assert names(stack.new_tenant()) == {}
