"""The web app's pages for drafting and usage. They are tested here, where there is an engine."""

from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import accessibility_faults, chromium, follow, new_page, press, start_session, submit


def test_a_manager_starts_drafting_watches_it_and_reviews_the_drafts(ai_stack, api, project, gate):
    project.add_file({"open": "Open", "close": "Close"})
    ok(api.translate(project.key_ids()["close"], "de", "Schließen"))
    faults = []
    with chromium() as browser:
        page = new_page(browser, ai_stack.url, faults)
        start_session(page, ai_stack.signed_in_member(api, "org_admin").session)
        page.goto(f"/app/projects/{project.id}")
        press(page, "Add locales")
        submit(page, "Add locales", locales="de")
        follow(page, "AI drafting")
        press(page, "Draft with AI")
        submit(page, "Start")
        expect(page.get_by_text("0 of 1 string")).to_be_visible()
        expect(page.locator("main button")).to_have_text(["Stop"])
        assert accessibility_faults(page) == []

        gate.set()
        follow(page, "Review the drafts")
        expect(page.get_by_label("Translation in German")).to_have_value("DE Open")
        expect(page.locator(".tally")).to_have_text("1 string")
        follow(page, "AI usage")
        expect(page.locator(".figures dd").first).to_have_text(f"{ok(api.get('/v1/usage'))['ai_tokens']['used']:,}")
    assert faults == []
