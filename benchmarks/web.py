"""The editor in Chromium, on up to 100,000 translations. The page's own clock times it, up to the next frame."""

import statistics

from playwright.sync_api import expect

from benchmarks.catalogues import nested_json
from benchmarks.cli import LOCALES
from tests.support.browser import chromium, new_page, start_session
from tests.support.exchange import File

# `shown` is the wait from the start of the page's loading, or else from the last key, until another string is drawn.
_STOPWATCH = """
let began = 0, path, finish;
const restart = () => (window.shown = new Promise((resolve) => (finish = resolve)));
restart();
addEventListener("keydown", (event) => ((began = event.timeStamp), restart()), true);
new MutationObserver(() => {
  const now = document.querySelector(".pane h2")?.textContent;
  if (now === path) return;
  path = now;
  const ended = finish;
  requestAnimationFrame(() => setTimeout(() => ended(performance.now() - began)));
}).observe(document, { childList: true, subtree: true });
"""


def run(bench):
    with chromium() as browser:
        for source, target in bench.catalogues(sorted({10_000, 100_000, *bench.sizes})):
            locales = LOCALES[:10] if len(source) <= 10_000 else ["de"]
            print(f"  {len(source):,} keys in {len(locales)} of the project's locales")
            _run(bench, browser, source, target, locales)


def _run(bench, browser, source, target, locales):
    api, faults = bench.stack.new_tenant(), []
    file = File(api.new_project(), nested_json(source))
    for locale in locales:
        file.take(nested_json(target), locale, state="approved")
    with bench.stack.database() as database:  # Otherwise this would time the clean-up after the imports.
        bench.settle(api)
        database.execute("VACUUM ANALYZE")
    session = bench.stack.signed_in_member(api, "approver").session

    def new_tab():
        page = new_page(browser, bench.stack.url, faults)
        start_session(page, session)
        page.add_init_script(_STOPWATCH)
        return page

    def wait(page):
        elapsed = page.evaluate("shown")
        expect(page.locator(".aids")).not_to_contain_text("Loading")
        return elapsed

    def opening(page, query=""):
        page.goto(f"/app/projects/{file.project.id}/translate?locale=de{query}", wait_until="commit")
        return wait(page)

    def first_visit():
        with new_tab() as fresh:
            return opening(fresh)

    def pressing(key, typed=""):
        page.keyboard.insert_text(typed)
        page.wait_for_timeout(400)  # As a person pauses, while the checks run.
        page.keyboard.press(key)
        return wait(page)

    def report(what, action, runs, at_most=None):
        bench.report(what, statistics.median(action() for _ in range(runs)), "ms", at_most=at_most)

    def drafts():
        found = api.pages(f"{file.project.url}/strings", "strings", locale="de", state="draft")
        return {(string["key_id"], string["translation"]["revision"]) for string in found}

    page, imported_as_drafts = new_tab(), drafts() if bench.files else set()
    opening(page)
    last_key = next(reversed(source))[-1]
    report("Open the editor, with the browser's cache empty", first_visit, 5)
    report("Open the editor", lambda: opening(page), 7, at_most=500)
    report("Open it on a search that only the last key matches", lambda: opening(page, f"&q={last_key}"), 3)
    opening(page)
    report("Save and next", lambda: pressing("Enter", "Neu "), 21, at_most=100)
    report("Save, review, approve and next", lambda: pressing("Alt+a", "Neu "), 7)
    report("Next", lambda: pressing("Alt+ArrowDown"), 7)
    assert len(drafts() - imported_as_drafts) == 21
    assert faults == []
    page.close()
