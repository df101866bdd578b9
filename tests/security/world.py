"""One tenant with one of everything that a route can name. Each thing is made when a row first asks for it.

A name that ends in `_id` is an id, which another tenant must get 404 for. After a DELETE succeeds, the last id of its
path is made anew.
"""

import uuid
from functools import cached_property

from tests.support.api import ok
from tests.support.approvals import send_sample


class World:
    locale = "de"
    check = "Q02"
    page, asset = "inbox", "any/icon.svg"

    def __init__(self, stack):
        api = stack.new_tenant()
        self.stack, self.api, self.project = stack, api, api.new_project()
        self.tenant_id, self.project_id, self.workspace_id = api.tenant_id, self.project.id, self.project.workspace_id
        self.file_id = self.project.add_file({"greeting": "Hello"})
        self.key_id = self.project.key_ids()["greeting"]
        ok(api.translate(self.key_id, self.locale, "Hallo"))

    @cached_property
    def spare_file_id(self):
        return self.project.add_file({"spare": "Spare"}, path="spare.json")

    @cached_property
    def member_id(self):
        return self.api.new_member()["id"]

    @cached_property
    def service_account_id(self):
        return self.api.new_account().principal_id

    @cached_property
    def key_holder_id(self):
        return self.api.new_account().principal_id

    @cached_property
    def api_key_id(self):
        return ok(self.api.post(f"/v1/service-accounts/{self.key_holder_id}/keys"))["key_id"]

    @cached_property
    def grantee_id(self):
        return self.api.new_member()["id"]

    @cached_property
    def grant_id(self):
        return ok(self.api.grant(self.grantee_id, "viewer", project_id=self.project_id))["id"]

    @cached_property
    def seq(self):
        return next(event["seq"] for event in self.api.events() if event["target_id"] == self.file_id)

    @cached_property
    def term_id(self):
        return ok(self.api.post(f"{self.project.url}/glossary", json={"kind": "dnt", "source": uuid.uuid4().hex}))["id"]

    @cached_property
    def waived_key_id(self):
        self.project.add_file({"waived": "Hello, {{name}}"}, path="waived.json")
        key_id = self.project.key_ids()["waived"]
        ok(self.api.translate(key_id, self.locale, "Hallo"))
        ok(self.api.put(f"/v1/keys/{key_id}/waivers/{self.locale}/{self.check}", json={"reason": "Meant"}))
        return key_id

    @cached_property
    def request_id(self):
        return ok(send_sample(self.project))["approval_request_id"]

    @cached_property
    def release_id(self):
        return ok(self.api.post(f"{self.project.url}/releases"))["id"]

    @cached_property
    def job_id(self):
        """Written directly, as no job starts on a stack without an engine."""
        with self.stack.database() as database:
            [(job_id,)] = database.execute(
                """
                INSERT INTO ai.jobs (tenant_id, project_id, workspace_id, id, locales, file_ids, selection, created_by,
                                     state, due_at)
                VALUES (%s, %s, %s, gen_random_uuid(), '{}', '{}', '', '', 'done', NULL) RETURNING id::text
                """,
                [self.tenant_id, self.project_id, self.workspace_id],
            )
        return job_id
