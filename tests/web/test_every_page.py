"""Every page, filled with text that looks like markup."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import PAGES, TABS, accessibility_faults, open_editor, press

MARKUP = "<script>window.ran=1</script><img id=injected src=x onerror=window.ran=1>"


@pytest.fixture
def addresses(api, project):
    url = project.url
    ok(api.patch(url, json={"name": MARKUP}))
    ok(api.put("/v1/settings", json={"display_name": MARKUP}))
    file_id = project.add_file({MARKUP: f"{MARKUP} {{name}}", "plain": "Plain"}, path="<img src=x>.json")
    keys = project.key_ids()
    ok(api.translate(keys[MARKUP], "de", f"{MARKUP} {{name}}!"))
    api.approve(keys["plain"], "de", "Schlicht")
    ok(api.put(f"{url}/files/{file_id}/context", json={"keys": [{"path": MARKUP, "context": MARKUP}]}))
    ok(api.post(f"{url}/glossary", json={"kind": "dnt", "source": MARKUP, "note": MARKUP}))
    ok(api.put(f"{url}/style", json={"locale": "de", "scope": "default", "text": MARKUP}))
    ok(api.post(f"{url}/releases"))
    ok(api.put(f"{url}/release-gate", json={"purposes": ["quality"]}))
    request = ok(api.post(f"{url}/approval-requests", json={"file": file_id, "locale": "de"}))
    tabs, pages = [*TABS, f"approvals/{request['id']}"], [*PAGES, "nowhere"]
    return ["/", *(f"/app/projects/{project.id}/{tab}" for tab in tabs), *(f"/app/{page}" for page in pages)]


def visit(page, address):
    """As a link does, without loading the app again."""
    page.evaluate("url => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')) }", address)
    expect(page.locator("main[aria-busy]")).to_have_count(0)
    expect(page.get_by_text(re.compile("This page did not load|Checking the receipts"))).to_have_count(0)


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": {"width": 380, "height": 700}}],
    ids=["light", "dark and narrow"],
)
def test_every_page_shows_markup_as_text_fits_the_screen_and_passes_axe(person, addresses, options):
    page, found = person("org_admin", "/", name=MARKUP, options=options), {}
    for address in addresses:
        visit(page, address)
        faults = accessibility_faults(page)
        if page.evaluate("window.ran || document.querySelector('#injected, body script')"):
            faults.append("markup was not kept as text")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append("wider than the screen")
        found |= {address: faults} if faults else {}
    assert found == {}


@pytest.mark.usefixtures("addresses")
def test_a_script_in_a_string_stays_text_and_the_policy_refuses_markup(person, project):
    page = person("project_manager", options={"color_scheme": "dark"})
    expect(open_editor(page, project, "de")).to_have_value(f"{MARKUP} {{name}}!")
    expect(page.locator(".pane .source")).to_have_text(f"{MARKUP} {{name}}")
    expect(page.locator(".pane h2")).to_have_text(MARKUP)
    expect(page.locator(".aids section").last).to_contain_text(MARKUP)
    assert accessibility_faults(page) == []
    press(page, "Edit context")
    assert accessibility_faults(page) == []
    assert page.evaluate("window.ran") is None
    assert page.evaluate("try { document.body.innerHTML = '<b>' } catch (error) { error.name }") == "TypeError"
