"""Steps with approval requests, licences and policy."""

import hashlib

from tests.support.api import ok
from tests.support.exchange import File

GOOD_SAMPLE = {"sample_size": 300, "corrections": 15, "meaning_errors": 0, "sample_ref": "Sheet 7"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


class Drafts(File):
    """A file with German drafts. By default each source is "Hello {name}", and each draft passes the checks."""

    def __init__(self, project, paths, drafts=None, **options):
        self.source = paths if isinstance(paths, dict) else dict.fromkeys(paths, "Hello {name}")
        super().__init__(project, self.source, **options)
        self.keys = {key["path"]: key["id"] for key in project.all_keys() if key["file_id"] == self.id}
        self.take(drafts or dict.fromkeys(paths, "Hallo {name}"), state="draft")

    def states(self):
        return {path: state for path, (state, _) in self.stored().items()}

    def edit(self, path, text, locale="de"):
        ok(self.api.translate(self.keys[path], locale, text))

    def move(self, path, *actions):
        for action in actions:
            ok(self.api.transition(self.keys[path], "de", action), 200)

    def waive(self, path, check):
        ok(self.api.put(f"/v1/keys/{self.keys[path]}/waivers/de/{check}", json={"reason": "Meant so"}))

    def classify(self, key_class, *paths):
        entries = [{"path": path, "class": key_class} for path in paths or self.keys]
        for start in range(0, len(entries), 1000):
            ok(self.api.put(f"{self.url}/context", json={"keys": entries[start : start + 1000]}))

    def ask(self, headers=None, **more):
        body = {"file": self.id, "locale": "de"} | more
        return self.api.post(f"{self.project.url}/approval-requests", json=body, headers=headers)

    def by_policy(self, headers=None, **more):
        body = {"file": self.id, "locale": "de"} | more
        return self.api.post(f"{self.project.url}/policy-approve", json=body, headers=headers)


def decide(api, request_id, decision="approve", **more):
    return api.post(f"/v1/approval-requests/{request_id}/decision", json={"decision": decision, **more})


def cancel(api, request_id, **options):
    return api.post(f"/v1/approval-requests/{request_id}/cancel", **options)


def read_request(api, request_id):
    return ok(api.get(f"/v1/approval-requests/{request_id}"))


def outcomes(request):
    """For a string that was skipped, what had changed."""
    assert all((item["outcome"] == "skipped_changed") == bool(item["changed"]) for item in request["items"])
    return {item["key"]: item["changed"] or item["outcome"] for item in request["items"]}


def send_sample(project, headers=None, **more):
    return project.api.post(f"{project.url}/licences", json={"locale": "de"} | GOOD_SAMPLE | more, headers=headers)


def licences(project):
    return ok(project.api.get(f"{project.url}/licences"))["licences"]


def grant_licence(project, **more):
    """Returns the licence's id."""
    licence = ok(send_sample(project, **more), 201)
    ok(decide(project.api, licence["approval_request_id"]))
    return licence["id"]


def set_legal_prefixes(project, *prefixes):
    ok(project.api.patch(project.url, json={"legal_prefixes": prefixes}))


def set_source_locale(project, tag):
    url = f"{project.url}/source-locale"
    ok(project.api.put(url, json={"source_locale": tag}, headers={"If-Match": project.api.get(url).headers["etag"]}))


def set_stored(stack, table, row_id, assignments):
    """Stands in for the passing of time, or for what a crash leaves behind."""
    with stack.database() as connection:
        assert connection.execute(f"UPDATE workflow.{table} SET {assignments} WHERE id = %s", [row_id]).rowcount == 1
