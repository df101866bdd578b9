"""Steps with a project's release gate."""

from tests.support.api import ok
from tests.support.stack import wait_for


class Gate:
    def __init__(self, project, *purposes, **more):
        self.project, self.api, self.url = project, project.api, f"{project.url}/release-gate"
        self.set(*purposes, **more)

    def set(self, *purposes, **more):
        return ok(self.api.put(self.url, json={"purposes": purposes, **more}), 200)

    def checks(self, **selection):
        """With their bindings."""
        return self.api.pages(f"{self.url}/bindings", "checks", **selection)

    def status(self, **selection):
        return ok(self.api.get(f"{self.url}/status", params=selection))

    def issue(self, check, api=None):
        return ok((api or self.api).post(f"{self.project.url}/receipts", json={"binding": check["binding"]}), 201)[
            "receipt"
        ]

    def submit(self, pairs, api=None, retry=False, **selection):
        """`pairs` are of a check and a receipt."""
        receipts = [{"binding_sha256": check["binding_sha256"], "receipt": receipt} for check, receipt in pairs]
        body = {"receipts": receipts, "retry": retry}
        return (api or self.api).post(f"{self.url}/receipts", params=selection, json=body)

    def settled(self, **selection):
        """Every check, once none is pending."""

        def done():
            checks = self.status(**selection)["checks"]
            return all(check["state"] != "pending" for check in checks) and checks

        return wait_for(done)

    def satisfy(self, **selection):
        ok(self.submit([(check, self.issue(check)) for check in self.checks(**selection)], **selection), 202)
        return self.settled(**selection)

    def release(self, **options):
        return self.api.post(f"{self.project.url}/releases", json=options)

    def lacking(self, code="receipts_missing", **options):
        """What a refused release says that it lacks."""
        problem = ok(self.release(**options), 409)
        assert problem["code"] == code
        return [(group["locale"], group["purpose"], group["state"], group["files"]) for group in problem["missing"]]


def translated_project(api, **translations):
    """One file of one string, approved in each of the given locales. The project has `key_id` and `file_id`."""
    project = api.new_project()
    project.file_id = project.add_file({"greeting": "Hello"})
    project.key_id = project.key_ids()["greeting"]
    for locale, text in translations.items():
        api.approve(project.key_id, locale, text)
    return project
