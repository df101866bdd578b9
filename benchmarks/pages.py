"""A manager's work in Chromium, then every page. The page's own clock times it, from the click to the next frame."""

import statistics

from benchmarks.catalogues import nested_json, unfinished
from tests.support.api import ok
from tests.support.browser import PAGES, TABS, chromium, follow, new_page, press, start_session, submit
from tests.support.engine import ScriptedEngine, allow_ai

# `drawn` waits until the page shows `text` and is idle, and gives the time since the last click or page load.
_STOPWATCH = """
let clicked = 0;
addEventListener("click", (event) => (clicked = event.timeStamp), true);
window.drawn = async (text) => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  for (;;) {
    await frame();
    const [now, said] = [performance.now() - clicked, document.body?.textContent ?? ""];
    const isIdle = document.querySelector("main > *") && !document.querySelector("main[aria-busy], dialog form");
    if (isIdle && said.includes(text) && !/(Loading|Verifying the log)…/.test(said)) return now;
    if (now > 120_000 || said.includes("This page did not load")) throw new Error(said.slice(-500));
  }
};
"""


def run(bench):
    stack, faults = bench.start_stack(bench.enter_context(ScriptedEngine()).settings), []
    with chromium() as browser:
        for source, target in bench.catalogues(bench.sizes):
            print(f"  {len(source):,} keys")
            allow_ai(stack, api := stack.new_tenant())
            with new_page(browser, stack.url, faults) as page:
                start_session(page, stack.signed_in_member(api, "org_admin").session)
                page.add_init_script(_STOPWATCH)
                project = api.new_project()
                _work(bench, page, project, source, unfinished(target))
                _open_each(bench, page, project)
    assert faults == []


def _work(bench, page, project, source, target):
    def timed(what, button, shows="", **fields):
        submit(page, None, **fields)
        bench.settle(project.api)
        press(page.get_by_role("dialog"), button)
        bench.report(what, page.evaluate("text => drawn(text)", shows), "ms")

    def choose(menu, entry):
        press(page, menu)
        press(page, entry)

    page.goto(f"/app/projects/{project.id}/files")
    page.get_by_role("button", name="Upload a source file").click()
    timed("Upload a source file", "Upload", "Uploaded", content=("en.json", nested_json(source)))
    press(page, "Import translations")
    timed("Import a translated file", "Import", "Imported into", content=("de.json", nested_json(target)), locale="de")
    submit(page, "Close")
    choose("More for en.json", "Download a translation…")
    with page.expect_download():
        timed("Download a translation", "Download", state="usable")
    choose("More for en.json", "Export XLIFF…")
    with page.expect_download() as saved:
        timed("Export XLIFF", "Export")
    press(page, "Import XLIFF")
    timed("Import it", "Import", "Imported into", content=("de.xlf", saved.value.path().read_bytes()))
    submit(page, "Close")

    for action in "Mark reviewed", "Approve":
        page.goto(f"/app/projects/{project.id}/translate?locale=de")
        choose("Change all", f"{action}…")
        timed(f"Every string: {action.lower()}", action, " changed")

    page.goto(f"/app/projects/{project.id}/releases")
    press(page, "Make a release")
    timed("Make a release", "Release", "Release 1")
    follow(page, "AI drafting")
    press(page, "Draft with AI")
    timed("Draft the rest, with an engine that answers at once", "Start", "Done")


def _open_each(bench, page, project):
    def opening(address):
        page.goto(address, wait_until="commit")
        return page.evaluate("drawn('')")

    [file] = project.api.pages(f"{project.url}/files", "files")
    request = ok(project.api.post(f"{project.url}/approval-requests", json={"file": file["id"], "locale": "de"}))
    bench.settle(project.api)
    tabs = {f"the project's {tab or 'overview'}": tab for tab in TABS} | {"a request": f"approvals/{request['id']}"}
    addresses = {"the projects": "/"} | {name: f"/app/{name}" for name in PAGES}
    for name, address in (
        addresses | {name: f"/app/projects/{project.id}/{tab}" for name, tab in tabs.items()}
    ).items():
        bench.report(f"Open {name}", statistics.median(opening(address) for _ in range(3)), "ms")
