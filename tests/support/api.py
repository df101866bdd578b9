"""A REST client for one principal, with the steps that many tests begin with."""

import json
import uuid

import httpx

SESSION_COOKIE = "__Host-l10n_session"


def ok(response, status=None):
    """The JSON body of a success."""
    assert response.status_code == status if status else response.is_success, (response.status_code, response.text)
    return response.json()


def refusal(response):
    """The status and the code of a problem."""
    assert response.headers["content-type"] == "application/problem+json", (response.status_code, response.text)
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


def as_json(content):
    if isinstance(content, bytes):
        return content
    return json.dumps(content, indent=2, ensure_ascii=False).encode() + b"\n"


class Api(httpx.Client):
    """Gives each change a new Idempotency-Key, unless the test sets one; an empty one is left out."""

    def __init__(self, url, tenant_id, api_key=None, session=None):
        """With neither a key nor a session cookie's value, it has no credential."""
        headers = {"Authorization": f"Bearer {api_key}", "L10n-Tenant": tenant_id} if api_key else {}
        if session:
            headers["Cookie"] = f"{SESSION_COOKIE}={session}"
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False, verify=False)
        self.tenant_id, self.api_key, self.session = tenant_id, api_key, session

    @classmethod
    def signed_in_by(cls, response):
        """A client with the session that this response starts. It has `principal_id`."""
        session = ok(response, 200)
        url = response.url.join("/")
        client = cls(url, session["tenant_id"], session=response.cookies[SESSION_COOKIE])
        client.principal_id = session["principal_id"]
        return client

    def through(self, url):
        """The same credential, at another gateway."""
        return Api(url, self.tenant_id, self.api_key, self.session)

    def build_request(self, method, url, **options):
        request = super().build_request(method, url, **options)
        if method not in ("GET", "HEAD") and not request.headers.setdefault("Idempotency-Key", str(uuid.uuid4())):
            del request.headers["Idempotency-Key"]
        return request

    def pages(self, path, name, **parameters):
        """Every item of a paged list."""
        items, parameters = [], {"limit": 500} | parameters
        while True:
            page = ok(self.get(path, params=parameters))
            items += page[name]
            if page["next_cursor"] is None:
                return items
            parameters["cursor"] = page["next_cursor"]

    def grant(self, principal_id, template, **scope):
        return self.post("/v1/grants", json={"principal_id": principal_id, "template": template, "scope": scope})

    def new_member(self, email=None, **more):
        body = {"email": email or f"{uuid.uuid4().hex}@example.com", **more}
        return ok(self.post("/v1/members", json=body), 201)

    def new_account(self):
        """A client for a new service account that has no grant. It has `principal_id` and `key_id`."""
        account_id = ok(self.post("/v1/service-accounts", json={"label": "Test account"}), 201)["id"]
        issued = ok(self.post(f"/v1/service-accounts/{account_id}/keys", json={}), 201)
        client = Api(self.base_url, self.tenant_id, issued["api_key"])
        client.principal_id, client.key_id = account_id, issued["key_id"]
        return client

    def with_grant(self, template, **scope):
        """As `new_account`, with one grant and its `grant_id`. The scope is workspace_id, project_id, locale."""
        client = self.new_account()
        client.grant_id = ok(self.grant(client.principal_id, template, **scope), 201)["id"]
        return client

    def new_workspace(self):
        return ok(self.post("/v1/workspaces", json={"slug": f"w-{uuid.uuid4().hex}", "name": "Workspace"}), 201)["id"]

    def new_project(self, source_locale="en", workspace_id=None):
        body = {"slug": f"p-{uuid.uuid4().hex}", "name": "Project", "source_locale": source_locale}
        body["workspace_id"] = workspace_id or self.new_workspace()
        return Project(self, ok(self.post("/v1/projects", json=body), 201))

    def events(self, action=None):
        """The tenant's audit events, oldest first."""
        events = []
        while page := ok(self.get("/v1/audit/events", params={"after_seq": len(events), "limit": 500}))["events"]:
            events += page
        return [event for event in events if action in (None, event["action"])]

    def translate(self, key_id, locale, value, **more):
        body = {"text": value} if isinstance(value, str) else {"forms": value}
        return self.put(f"/v1/keys/{key_id}/translations/{locale}", json=body | more)

    def translation(self, key_id, locale):
        return ok(self.get(f"/v1/keys/{key_id}/translations/{locale}"))

    def transition(self, key_id, locale, action, **more):
        return self.post(f"/v1/keys/{key_id}/translations/{locale}/transition", json={"action": action, **more})

    def approve(self, key_id, locale, value):
        """Translates, reviews and approves."""
        ok(self.translate(key_id, locale, value))
        ok(self.transition(key_id, locale, "review"))
        return ok(self.transition(key_id, locale, "approve"))


class Project:
    def __init__(self, api, created):
        self.api, self.id, self.workspace_id = api, created["id"], created["workspace_id"]
        self.url = f"/v1/projects/{self.id}"

    def upload(self, content, path="en.json", kind="json", headers=None, **parameters):
        """`content` is the file's bytes, or data to write as JSON."""
        headers = {"Content-Type": "application/octet-stream"} | (headers or {})
        parameters |= {"kind": kind, "path": path}
        return self.api.post(f"{self.url}/files", params=parameters, content=as_json(content), headers=headers)

    def add_file(self, content, **options):
        """Uploads, and returns the file's id."""
        return ok(self.upload(content, **options), 201)["file_id"]

    def all_keys(self):
        return self.api.pages(f"{self.url}/keys", "keys")

    def key_ids(self):
        """By path."""
        return {key["path"]: key["id"] for key in self.all_keys()}

    def export(self, file_id, **parameters):
        return self.api.get(f"{self.url}/files/{file_id}/export", params=parameters)
