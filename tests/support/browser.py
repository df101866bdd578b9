"""Chromium, driven by Playwright, for the web app's tests and benchmark."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.api import SESSION_COOKIE

TABS = ["", "translate", "files", "drafting", "approvals", "releases", "glossary", "style", "policy", "settings"]
PAGES = ["inbox", "members", "service-accounts", "usage", "audit", "settings"]
_AXE = Path(__file__).resolve().parents[2] / ".venv/axe-core/node_modules/axe-core/axe.min.js"
_PATIENCE_MS = 15_000


@contextmanager
def chromium():
    # The headless shell is the same engine without a window's toolbars, which are slow to start for each test.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not (program := os.environ.get("L10N_TEST_CHROMIUM") or installed):
        pytest.skip("No chromium on PATH, and no L10N_TEST_CHROMIUM")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        # The pages need no other host, so no other name resolves.
        arguments = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        # Without a graphics card, imitating one only costs time.
        yield playwright.chromium.launch(executable_path=program, args=[*arguments, "--disable-gpu"])


def new_page(browser, url, faults, **options):
    """A tab with cookies of its own. Uncaught errors and refusals by the page's policy are added to `faults`."""
    page = browser.new_context(base_url=url, **{"viewport": {"width": 1360, "height": 800}} | options).new_page()
    page.set_default_timeout(_PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on("console", lambda message: faults.append(message.text) if "Security Policy" in message.text else None)
    return page


def sign_in(page, link):
    page.goto(link)
    page.get_by_role("button", name="Sign in to L10n").click()
    expect(page.get_by_role("heading", name="Projects", exact=True)).to_be_visible()


def start_session(page, session):
    """As `sign_in`, without loading two pages."""
    cookie = {"name": SESSION_COOKIE, "value": session, "domain": "127.0.0.1", "path": "/", "secure": True}
    page.context.add_cookies([cookie])


def accessibility_faults(page):
    """What axe-core finds in the page as it stands."""
    if not _AXE.exists():
        pytest.skip("axe-core is not installed: run scripts/install-browser.sh")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then(result => result.violations)")
    return [(each["impact"], each["id"], each["nodes"][0]["html"][:200]) for each in found]


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def submit(page, button, **fields):
    """Fills in the open dialog by its fields' names, sends it, and waits for it to close. A file is (name, bytes)."""
    dialog = page.get_by_role("dialog").last
    for name, value in fields.items():
        control = dialog.locator(f"[name={name}]")
        if isinstance(value, tuple):
            control.set_input_files({"name": value[0], "mimeType": "application/octet-stream", "buffer": value[1]})
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
    if button:
        title = dialog.get_by_role("heading").first.text_content()
        press(dialog, button)
        expect(page.get_by_role("dialog", name=title, exact=True)).to_be_hidden()


def open_editor(page, project, locale, query=""):
    """Returns the first field of the translation."""
    page.goto(f"/app/projects/{project.id}/translate?locale={locale}&{query}")
    field = page.locator(".targets textarea").first
    expect(field).to_be_focused()
    return field


def expect_string(page, path):
    expect(page.locator(".pane h2")).to_have_text(path)
