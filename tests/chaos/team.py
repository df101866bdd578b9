"""A client that edits, imports, approves and releases at random, and knows what must be stored."""

import hashlib
import io
import json
import random
import uuid
import zipfile
from dataclasses import dataclass

from tests.chaos.retries import Client
from tests.support.api import ok
from tests.support.bindings import plain_binding
from tests.support.exchange import File

EDITED = {f"edited{number}": f"Edited text {number}" for number in range(8)}
IMPORTED_KEYS = 100
_ACTIONS = {"draft": {"review": "reviewed"}, "reviewed": {"approve": "approved"}, "approved": {"revoke": "reviewed"}}


def source_file(version):
    """Each version changes every text, adds a key and drops one, so any mix of two versions shows."""
    return {f"key{number}": f"Text {number} of {version}" for number in range(version, version + IMPORTED_KEYS)}


def translated_file(version, delivery):
    return {key: f"{text} in {delivery}" for key, text in source_file(version).items()}


@dataclass
class String:
    text: str | None = None
    state: str = "untranslated"
    revision: int = 0
    changes: int = 0


class Team(Client):
    """German is edited string by string in one file. French is imported, approved, into another."""

    def __init__(self, admin, seed):
        super().__init__(admin)
        self._random = random.Random(seed)
        self.edited = File(self.project, EDITED, path="edited.json")
        self.imported = File(self.project, source_file(1), path="imported.json")
        self.key_ids = self.project.key_ids()
        self.german = {path: String() for path in EDITED}
        self.version, self.deliveries = 1, 0
        self.french = {}  # The approved texts.
        self.memory = {}  # Targets, by locale and source.
        self.releases, self.members, self.projects = {}, set(), {self.project.id}

    def work(self):
        jobs = {
            self.edit: 5,
            self.move: 8,
            self.import_source: 1,
            self.import_translations: 1,
            self.release: 1,
            self.add_member: 1,
            self.add_project: 1,
            self.issue_receipt: 1,
        }
        self._random.choices(list(jobs), jobs.values())[0]()

    def edit(self):
        path = self._random.choice(list(EDITED))
        string, text = self.german[path], f"Text {self._random.getrandbits(32)}"
        # With the revision, a write that was applied twice is refused, and so noticed at once.
        response = self.api.translate(self.key_ids[path], "de", text, revision=string.revision)
        self.acknowledge("edits", response, {"translation": 1})
        self.german[path] = String(text, "draft", string.revision + 1, string.changes + 1)

    def move(self):
        path = self._random.choice(list(EDITED))
        string = self.german[path]
        for action, state in _ACTIONS.get(string.state, {}).items():
            self.acknowledge(
                "transitions", self.api.transition(self.key_ids[path], "de", action), {"translation_state": 1}
            )
            string.state, string.changes = state, string.changes + 1
            if action == "approve":
                self.memory["de", EDITED[path]] = string.text
            elif action == "revoke":
                del self.memory["de", EDITED[path]]

    def import_source(self):
        response = self.project.upload(source_file(self.version + 1), path="imported.json")
        report = self.acknowledge("source imports", response, {"import": 1})
        self.version, self.french = self.version + 1, {}
        counts = [report[name] for name in ("version", "added", "changed", "obsoleted")]
        assert counts == [self.version, 1, IMPORTED_KEYS - 1, 1], report

    def import_translations(self):
        content = translated_file(self.version, self.deliveries + 1)
        response = self.imported.send("translations", content, locale="fr", state="approved", overwrite=True)
        report = self.acknowledge(
            "translation imports", response, {"translation_import": 1, "translation": IMPORTED_KEYS}
        )
        assert report["written"] == IMPORTED_KEYS, report
        self.deliveries, self.french = self.deliveries + 1, content
        self.memory |= {("fr", text): content[key] for key, text in source_file(self.version).items()}

    def release(self):
        german = {path: string.text for path, string in self.german.items() if string.state == "approved"}
        expected = {}
        for locale, edited, imported in ("de", german, {}), ("fr", {}, self.french):
            if edited or imported:
                expected[f"{locale}/edited.json"] = EDITED | edited
                expected[f"{locale}/imported.json"] = source_file(self.version) | imported
        if not expected:
            return
        release = self.acknowledge("releases", self.api.post(f"{self.project.url}/releases"), {"release": 1})
        self.releases[release["id"]] = release["sha256"]
        with zipfile.ZipFile(io.BytesIO(self.bundle(release["id"]))) as archive:
            assert {name: json.loads(archive.read(name)) for name in archive.namelist()} == expected

    def bundle(self, release_id):
        content = self.api.get(f"/v1/releases/{release_id}/bundle.zip").raise_for_status().content
        assert hashlib.sha256(content).hexdigest() == self.releases[release_id]
        return content

    def add_member(self):
        response = self.api.post("/v1/members", json={"email": f"{uuid.uuid4().hex}@example.com"})
        self.members.add(self.acknowledge("members", response, {"member.create": 1})["id"])

    def add_project(self):
        body = {"workspace_id": self.project.workspace_id, "slug": f"p-{uuid.uuid4().hex}", "name": "More"}
        response = self.api.post("/v1/projects", json=body | {"source_locale": "en"})
        project_id = self.acknowledge("projects", response, {"project.create": 1})["id"]
        self.projects.add(project_id)
        ok(self.api.get(f"/v1/projects/{project_id}/keys"))  # The workflow service has its copy.

    def issue_receipt(self):
        response = self.api.post(f"{self.project.url}/receipts", json={"binding": plain_binding()})
        self.acknowledge("receipts", response, {"receipt_issue": 1})
