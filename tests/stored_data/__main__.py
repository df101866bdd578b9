"""Writes this version's fixture: a backup of a small tenant, and what the server answered about it."""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from l10n_runtime.keyring import write_secret
from l10n_runtime.startup import THROWAWAY_MARK
from tests.stored_data.answers import answer
from tests.support.api import ok
from tests.support.approvals import Drafts, decide
from tests.support.audit_log import AuditLog
from tests.support.bindings import plain_binding
from tests.support.exchange import File
from tests.support.stack import Stack

JSON = b'\xef\xbb\xbf{\r\n\t"title": "Caf\\u00e9",\r\n\t"egg_one": "An egg",\r\n\t"egg_other": "{{count}} eggs"\r\n}'
YAML = b"# Ours\nen:\n  hello: 'Hello, %{name}'\n  precision: 2\n"
PO = b'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgctxt "verb"\nmsgid "Open"\nmsgstr ""\n'


def fill(stack, api):
    """Returns the paths to ask for."""
    project = api.new_project()
    ok(api.grant(api.new_member("translator@example.com")["id"], "translator", project_id=project.id, locale="de"))
    ok(api.post(f"{project.url}/glossary", json={"kind": "dnt", "source": "L10n"}))
    ok(api.put(f"{project.url}/style", json={"locale": "de", "scope": "default", "text": "Brief"}))
    files = [
        File(project, JSON),
        File(project, YAML, kind="yaml", profile="rails", path="config/locales/en.yml"),
        File(project, PO, kind="po", path="po/app.pot"),
        drafts := Drafts(project, ["asked", "waived"], path="drafts.json"),
    ]
    files[1].take(b"de:\n  hello: 'Hallo, %{name}'\n  precision: 0\n", state="approved")
    keys = project.key_ids()
    api.approve(keys["title"], "de", "Kaffeehaus")
    api.approve(keys["egg"], "de", {"one": "Ein Ei", "other": "{{count}} Eier"})
    ok(decide(api, request_id := ok(drafts.ask())["id"]))
    drafts.edit("waived", "Hallo")
    drafts.waive("waived", "Q02")
    release = ok(api.post(f"{project.url}/releases"))
    ok(project.upload(JSON.replace(b"Caf", b"Our caf")))
    ok(api.post(f"{project.url}/receipts", json={"binding": plain_binding()}))
    AuditLog(stack, api).anchor()

    lists = "files", "keys", "glossary", "style", "releases", "progress", "memory", "strings?locale=de"
    return [
        *("/v1/members", "/v1/grants", "/v1/workspaces", project.url, f"/v1/approval-requests/{request_id}"),
        *(f"{project.url}/{name}" for name in lists),
        *(f"{file.url}/export{query}" for file in files for query in ("", "?locale=de")),
        f"/v1/keys/{keys['title']}/translations/de/history",
        f"/v1/keys/{keys['title']}/suggestions/de",
        f"/v1/releases/{release['id']}/bundle.zip",
        f"/v1/audit/events?limit={len(api.events()) - 1}",
    ]


backup = Path(__file__).with_name(f"{version('l10n')}.zip")
with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack, stack.new_tenant() as api:
    answers = {path: answer(api, path) for path in fill(stack, api)}
    write_secret(stack.folder.secrets / THROWAWAY_MARK, b"These keys are published with the tests.\n")
    backup.unlink(missing_ok=True)
    stack.admin("backup", backup).check_returncode()
facts = {"tenant_id": api.tenant_id, "api_key": api.api_key, "answers": answers}
backup.with_suffix(".json").write_text(json.dumps(facts, ensure_ascii=False) + "\n")
print(f"Wrote {backup}. Once that version is released, its fixture never changes.")
