import pytest

from tests.support.api import SESSION_COOKIE, ok
from tests.support.browser import chromium, new_page, start_session


# Not for the whole session: Playwright keeps an event loop running in this thread, which other tests cannot share.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser, stack):
    """Opens a browser tab with no session. The test fails if any page throws, or breaks its security policy."""
    faults = []
    yield lambda **options: new_page(browser, stack.url, faults, **options)
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def person(tab, stack, api):
    """Opens a tab in which a new member with this grant has signed in, at `address` or else still blank."""

    def signed_in(template, address=None, name=None, options=None, **scope):
        page = tab(**options or {})
        member = api.new_member(display_name=name or template)
        ok(api.grant(member["id"], template, **scope))
        start_session(page, stack.redeem(stack.sign_in_link(api.tenant_id, member["email"])).cookies[SESSION_COOKIE])
        if address:
            page.goto(address)
        return page

    return signed_in
