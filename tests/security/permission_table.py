"""Who may call each route. test_permission_table.py fails for any route that has no row here.

To add a route, add one line to ROWS, beside those of its feature:

    Row("PUT /v1/projects/{project_id}/style", MANAGE, query={"locale": "de"}, json={"register": "formal"}),

- The second argument is one of the sets of templates below. They are written out from the documented rules, and
  never imported from the product.
- Give just enough `query`, `json`, `content` and `headers` for the request to reach its permission check. Those who
  are allowed may then get a refusal such as 409, 422 or 503; all others must get 403.
- Each `{name}` in the path, the query or the JSON is an attribute of `World` (world.py). A new kind of id needs one.
- A route whose permission depends on the request gets a row for each case.
"""

from dataclasses import dataclass, field

from tests.support.approvals import GOOD_SAMPLE
from tests.support.bindings import plain_binding

ORG_ADMIN = {"org_admin"}
AUDIT_READ = ORG_ADMIN | {"org_auditor"}
USAGE_READ = ORG_ADMIN | {"org_billing"}
MEMBERS_MANAGE = ORG_ADMIN | {"member_manager"}
WORKSPACE_ADMIN = ORG_ADMIN | {"ws_admin"}
MANAGE = WORKSPACE_ADMIN | {"project_manager"}
APPROVE = MANAGE | {"approver"}
REVIEW = APPROVE | {"reviewer"}
TRANSLATE = REVIEW | {"translator"}
FILES_WRITE = MANAGE | {"ci", "push"}
JOBS_RUN = MANAGE | {"ci", "runner"}
GLOSSARY_WRITE = MANAGE | {"terminologist"}
RELEASE = MANAGE | {"publisher"}
# `{locale}` is "de".
EXPORT = TRANSLATE | {"ci", "build", "publisher", "approver of French"}
READ = EXPORT | {"viewer", "push", "runner", "terminologist"}
# Any valid credential; a signed-in member but no API key; no credential at all.
AUTHENTICATED, SESSION, PUBLIC = "authenticated", "session", "public"


@dataclass(frozen=True)
class Row:
    route: str
    allowed: set | str
    query: dict = field(default_factory=dict)
    json: object = None
    content: bytes | None = None  # Sent as application/octet-stream, unless `headers` says otherwise.
    headers: dict = field(default_factory=dict)


P = "/v1/projects/{project_id}"
FILE = P + "/files/{file_id}"
TRANSLATION = "/v1/keys/{key_id}/translations/{locale}"
ACCOUNT = "/v1/service-accounts/{service_account_id}"
NEW_PROJECT = {"workspace_id": "{workspace_id}", "slug": "new", "name": "New", "source_locale": "en"}
NEW_GRANT = {"principal_id": "{grantee_id}", "template": "viewer", "scope": {"project_id": "{project_id}"}}

# fmt: off
ROWS = [
    # Platform
    *(Row(f"{verb} {path}", PUBLIC) for verb in ("GET", "HEAD") for path in ("/healthz", "/readyz", "/openapi.json")),
    *(Row(f"{verb} {path}", PUBLIC) for verb in ("GET", "HEAD") for path in ("/llms.txt", "/docs")),

    # The web app, and what its editor reads
    *(Row(f"GET {path}", PUBLIC) for path in ("/", "/app/{page}", "/static/{asset}")),
    Row("GET /v1/keys/{key_id}/brief/{locale}", READ),
    Row("GET /v1/names", AUTHENTICATED, query={"ids": "00000000-0000-0000-0000-000000000000"}),
    Row("POST /v1/files/recognise", AUTHENTICATED, query={"path": "en.json", "source_locale": "en"}, content=b"{}"),

    # Sessions
    Row("GET /auth/login", PUBLIC),
    Row("GET /auth/callback", PUBLIC),
    Row("GET /auth/link", PUBLIC),
    Row("POST /auth/link", PUBLIC),
    Row("GET /auth/logged-out", PUBLIC),
    Row("POST /auth/backchannel-logout", PUBLIC),
    Row("GET /auth/tenants", SESSION),
    Row("POST /auth/switch-tenant", SESSION, json={"tenant_id": "{tenant_id}"}),
    Row("POST /auth/logout", SESSION),

    # Members, service accounts, grants and settings
    Row("GET /v1/me", AUTHENTICATED),
    Row("GET /v1/members", MEMBERS_MANAGE),
    Row("POST /v1/members", MEMBERS_MANAGE, json={"email": "new@example.com"}),
    Row("GET /v1/members/{member_id}", MEMBERS_MANAGE),
    Row("DELETE /v1/members/{member_id}", MEMBERS_MANAGE),
    Row("POST /v1/members/{member_id}/erase", MEMBERS_MANAGE),
    Row("GET /v1/service-accounts", MEMBERS_MANAGE),
    Row("POST /v1/service-accounts", MEMBERS_MANAGE, json={"label": "new"}),
    Row(f"GET {ACCOUNT}", MEMBERS_MANAGE),
    Row(f"DELETE {ACCOUNT}", MEMBERS_MANAGE),
    Row(f"GET {ACCOUNT}/keys", MEMBERS_MANAGE),
    Row(f"POST {ACCOUNT}/keys", MEMBERS_MANAGE),
    Row("DELETE /v1/service-accounts/{key_holder_id}/keys/{api_key_id}", MEMBERS_MANAGE),
    Row("GET /v1/grants", MEMBERS_MANAGE),
    Row("POST /v1/grants", WORKSPACE_ADMIN, json=NEW_GRANT),
    Row("POST /v1/grants", MEMBERS_MANAGE, json={"principal_id": "{grantee_id}", "template": "member_manager"}),
    Row("DELETE /v1/grants/{grant_id}", WORKSPACE_ADMIN),
    Row("GET /v1/settings", ORG_ADMIN),
    Row("PUT /v1/settings", ORG_ADMIN, json={}),

    # Audit
    Row("GET /v1/audit/events", AUDIT_READ),
    Row("GET /v1/audit/verify", AUDIT_READ),
    Row("GET /v1/audit/export", AUDIT_READ, query={"format": "ndjson"}),
    Row("GET /v1/audit/keys", AUDIT_READ),

    # Workspaces and projects
    Row("GET /v1/workspaces", AUTHENTICATED),
    Row("POST /v1/workspaces", ORG_ADMIN, json={"slug": "new", "name": "New"}),
    Row("GET /v1/workspaces/{workspace_id}", READ | {"manager of a sibling project"}),
    Row("PATCH /v1/workspaces/{workspace_id}", WORKSPACE_ADMIN, json={"name": "New"}),
    Row("GET /v1/projects", AUTHENTICATED),
    Row("POST /v1/projects", WORKSPACE_ADMIN, json=NEW_PROJECT),
    Row(f"GET {P}", READ),
    Row(f"PATCH {P}", MANAGE, json={"name": "New"}),

    # Locales
    Row("GET /v1/locales", AUTHENTICATED),
    Row("POST /v1/locales/validate", AUTHENTICATED, json={"tag": "de"}),
    Row("GET /v1/locales/{locale}/profile", AUTHENTICATED),
    Row(f"GET {P}/locales", READ),
    Row(f"PUT {P}/locales", MANAGE, json={"locales": ["de", "fr"]}, headers={"If-Match": '"v0"'}),
    Row(f"GET {P}/source-locale", READ),
    Row(f"PUT {P}/source-locale", MANAGE, json={"source_locale": "en"}, headers={"If-Match": '"s0"'}),

    # Files
    Row(f"POST {P}/files", FILES_WRITE, query={"kind": "json", "path": "new.json"}, content=b'{"a": "b"}'),
    Row(f"GET {P}/files", READ),
    Row(f"GET {P}/revisions", READ),
    Row(f"GET {FILE}", READ),
    Row(f"PATCH {FILE}", FILES_WRITE, json={}),
    Row(f"DELETE {P}/files/{{spare_file_id}}", FILES_WRITE),
    Row(f"POST {FILE}/restore", FILES_WRITE),
    Row(f"POST {FILE}/translations", TRANSLATE, query={"locale": "{locale}"}, content=b"{}"),
    Row(f"POST {FILE}/merge", EXPORT, query={"locale": "{locale}"}, content=b"{}"),
    Row(f"POST {FILE}/lines", READ, content=b"{}"),
    Row(f"GET {FILE}/export", EXPORT),
    Row(f"GET {FILE}/imports/{{seq}}/manifest", READ),

    # Translations
    Row(f"GET {P}/keys", READ),
    Row(f"GET {P}/translations", READ, query={"locale": "de"}),
    Row(f"GET {TRANSLATION}", READ),
    Row(f"PUT {TRANSLATION}", TRANSLATE, json={"text": "Hallo"}),
    Row(f"POST {TRANSLATION}/transition", TRANSLATE, json={"action": "confirm"}),
    Row(f"POST {TRANSLATION}/transition", REVIEW, json={"action": "review"}),
    Row(f"POST {TRANSLATION}/transition", REVIEW, json={"action": "reject"}),
    Row(f"POST {TRANSLATION}/transition", APPROVE, json={"action": "approve"}),
    Row(f"POST {TRANSLATION}/transition", APPROVE, json={"action": "revoke"}),

    # Releases
    Row(f"GET {P}/releases", READ),
    Row(f"POST {P}/releases", RELEASE),
    Row("GET /v1/releases/{release_id}", READ),
    Row("GET /v1/releases/{release_id}/bundle.zip", EXPORT),
    Row("POST /v1/releases/{release_id}/withdraw", RELEASE),

    # QA, glossary and style
    Row("GET /v1/keys/{key_id}/annotations/{locale}", READ),
    Row("POST /v1/keys/{key_id}/annotations/{locale}", READ, json={"text": "Hallo"}),
    Row("PUT /v1/keys/{key_id}/waivers/{locale}/{check}", APPROVE, json={"reason": "Meant"}),
    Row("DELETE /v1/keys/{waived_key_id}/waivers/{locale}/{check}", APPROVE),
    Row(f"GET {P}/glossary", READ),
    Row(f"POST {P}/glossary", GLOSSARY_WRITE, json={"kind": "dnt", "source": "Zorp"}),
    Row(f"GET {P}/glossary/{{term_id}}", READ),
    Row(f"PUT {P}/glossary/{{term_id}}", GLOSSARY_WRITE, json={"kind": "dnt", "source": "Quux"}),
    Row(f"DELETE {P}/glossary/{{term_id}}", GLOSSARY_WRITE),
    Row(f"GET {P}/glossary.csv", READ),
    Row(f"POST {P}/glossary.csv", GLOSSARY_WRITE, content=b"kind,source\ndnt,Zorp"),
    Row(f"GET {P}/style", READ),
    Row(f"PUT {P}/style", GLOSSARY_WRITE, json={"locale": "de", "scope": "default", "text": "Brief"}),
    Row(f"GET {P}/invisible-characters", READ),
    Row(f"PUT {P}/invisible-characters", MANAGE, json={"locale": "fa", "allowed": ["RLM"]}),
    Row(f"GET {FILE}/context", READ),
    Row(f"PUT {FILE}/context", FILES_WRITE, json={"keys": [{"path": "greeting"}]}),

    # Review
    Row(f"GET {P}/strings", READ, query={"locale": "de"}),
    Row(f"GET {P}/progress", READ),
    Row(f"GET {TRANSLATION}/history", READ),
    Row(f"POST {P}/translations/bulk-edit", TRANSLATE, json={"locale": "de", "replace": {"find": "x", "with": "y"}}),
    *(
        Row(f"POST {P}/translations/bulk-transition", allowed, json={"locale": "de", "action": action, "filter": {}})
        for action, allowed in (("confirm", TRANSLATE), ("review", REVIEW), ("approve", APPROVE))
    ),

    # Approvals and policy
    Row(f"POST {P}/approval-requests", RELEASE, json={"file": "{file_id}", "locale": "de"}),
    Row(f"GET {P}/approval-requests", READ),
    Row("GET /v1/approval-requests", AUTHENTICATED),
    Row("GET /v1/approval-requests/{request_id}", READ),
    Row("POST /v1/approval-requests/{request_id}/decision", APPROVE, json={"decision": "reject", "reason": "No"}),
    Row("POST /v1/approval-requests/{request_id}/cancel", RELEASE),
    Row("POST /v1/futex/webhook", PUBLIC),
    Row(f"GET {P}/licences", READ),
    Row(f"POST {P}/licences", RELEASE, json={"locale": "fr", **GOOD_SAMPLE}),
    Row(f"GET {P}/policy", READ),
    Row(f"PUT {P}/policy", MANAGE, json={"locale": "de", "enabled": True}),
    Row(f"POST {P}/policy-approve", RELEASE, json={"file": "{file_id}", "locale": "de"}),

    # Exchange

    # XLIFF
    Row(f"POST {P}/xliff/export", EXPORT, json={"file": "{file_id}", "locale": "de"}),
    Row(f"POST {P}/xliff/import", TRANSLATE, content=(
        b'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
        b'<file id="f"><group id="g"/></file></xliff>'
    )),

    # AI and translation memory
    Row("GET /v1/keys/{key_id}/suggestions/{locale}", READ),
    Row(f"GET {P}/memory", EXPORT),
    Row(f"POST {P}/memory", GLOSSARY_WRITE, content=b"<tmx/>"),
    Row(f"DELETE {P}/memory/imported", GLOSSARY_WRITE),
    Row(f"POST {P}/translate", JOBS_RUN, json={"file": "{file_id}", "locale": "de"}),
    Row(f"POST {P}/translate-jobs", JOBS_RUN, json={"locales": ["de"], "files": ["{file_id}"]}),
    Row(f"GET {P}/translate-jobs", READ),
    Row("GET /v1/translate-jobs/{job_id}", READ),
    Row("POST /v1/translate-jobs/{job_id}/cancel", JOBS_RUN),
    Row("GET /v1/usage", USAGE_READ),

    # Receipts
    Row(f"POST {P}/receipts", RELEASE, json={"binding": plain_binding("quality")}),
    Row(f"POST {P}/receipts", REVIEW, json={"binding": plain_binding("independent_model")}),
    Row(f"POST {P}/receipts", set(), json={"binding": plain_binding("qualified_human")}),  # No API key may.
    Row("POST /v1/receipts/verify", AUTHENTICATED, json={}),
    Row(f"GET {P}/release-gate", READ),
    Row(f"PUT {P}/release-gate", MANAGE, json={"purposes": []}),
    Row(f"GET {P}/release-gate/status", EXPORT),
    Row(f"GET {P}/release-gate/bindings", EXPORT),
    # Each receipt needs more, by its purpose: see tests/services/receipts/test_gate.py.
    Row(f"POST {P}/release-gate/receipts", EXPORT, json={"receipts": [{"binding_sha256": "0" * 64, "receipt": "r"}]}),
    Row("GET /v1/releases/{release_id}/receipts", READ),

    # Pages
]
