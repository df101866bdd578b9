"""A client whose work goes on in the background: a job drafts each new file, and one request approves the drafts."""

import time
from collections import Counter

from tests.chaos.retries import Client
from tests.support.api import ok
from tests.support.approvals import decide

_KEYS = 60


class Pipeline(Client):
    def __init__(self, admin):
        super().__init__(admin)
        self.files = {}  # Their sources.

    def work(self):
        api, number = self.api, len(self.files)
        source = {f"key{key}": f"Line {key} of {self.project.id[-6:]} {number}" for key in range(_KEYS)}
        uploaded = self.acknowledge("source imports", self.project.upload(source, path=f"{number}.json"), {"import": 1})
        started = api.post(f"{self.project.url}/translate-jobs", json={"locales": ["de"]})
        job_id = self.acknowledge("drafting jobs", started, {"translate_job.start": 1})["id"]
        give_up_at = time.monotonic() + 180
        while (job := ok(api.get(f"/v1/translate-jobs/{job_id}")))["state"] != "done":
            assert job["state"] != "failed" and time.monotonic() < give_up_at, job  # noqa: PT018
            time.sleep(0.1)
        self.events[job_id] = Counter({"translation": _KEYS, "translate_job.end": 1})

        asked = api.post(f"{self.project.url}/approval-requests", json={"file": uploaded["file_id"], "locale": "de"})
        raised = {"approval_request.created": 1, "approval_request.submitted": 1}
        request_id = self.acknowledge("approval requests", asked, raised)["id"]
        settled = {"approval_request.settled": 1, "translation_state": _KEYS}
        self.acknowledge("decisions", decide(api, request_id), settled)
        self.files[uploaded["file_id"]] = source

    @property
    def sources(self):
        return [text for source in self.files.values() for text in source.values()]
