"""Random sequences of everything that can touch a translation, through REST, against an independent model."""

from collections import Counter

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support import approvals
from tests.support.api import ok, refusal
from tests.support.approvals import Drafts
from tests.support.workflow_model import FORBIDDEN, STEADY_KEYS, STEPS, Model

PATHS = ["a", "b", "c", "terms.d"]
SOURCES = ["Hello {name}", "Hi {name}", "Welcome"]
XLIFF_STATES = {"approved": "final", "reviewed": "reviewed", "draft": "translated"}
ONWARD = {"outdated": "confirm", "draft": "review", "reviewed": "approve", "approved": "revoke"}
XLIFF = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="{}" trgLang="de"><file id="f">
<unit id="{}"><segment state="{}"><source>{}</source><target>{}</target></segment></unit></file></xliff>"""

paths = st.sampled_from(PATHS)
texts = st.sampled_from(["Hallo {name}", f"{FORBIDDEN} {{name}}", "Moin {name}", "Hallo"])
approvers = st.sampled_from(["admin", "approver"])
anyone = st.sampled_from(["admin", "approver", "translator"])
xliff_states = st.sampled_from(["approved", "approved", *XLIFF_STATES])
seldom = st.sampled_from([False, False, False, True])


def agree(response, expected_refusal):
    assert (None if response.is_success else refusal(response)[1]) == expected_refusal, response.text


class Tenant:
    """What the sequences share. Each has a project of its own."""

    def __init__(self, api):
        self.api, self.workspace_id = api, api.new_workspace()
        self.clients = {"admin": api} | {
            name: api.with_grant(name, workspace_id=self.workspace_id) for name in ("approver", "translator")
        }
        self.names = {client.principal_id: name for name, client in self.clients.items()}
        self.approvals, self._seq = Counter(), 0

    def new_events(self):
        events = ok(self.api.get("/v1/audit/events", params={"after_seq": self._seq, "limit": 500}))["events"]
        self._seq += len(events)
        return events


class Workflow(RuleBasedStateMachine):
    """It begins with drafts of prose, a licence and an open request, so that each road to approval is near."""

    def __init__(self, tenant):
        super().__init__()
        self.tenant, self.clients, self.api = tenant, tenant.clients, tenant.api
        self.project, self.source_locale = self.api.new_project(workspace_id=tenant.workspace_id), "en"
        ok(self.api.put("/v1/settings", json={"legal_approval_quorum": 2}))
        Drafts(self.project, [f"k{n}" for n in range(STEADY_KEYS)], path="steady.json").classify("prose")
        self.file = Drafts(self.project, PATHS, syntax="icu")
        self.file.classify("prose")
        self.paths = {key_id: path for path, key_id in self.file.keys.items()}
        tenant.new_events()

        self.model = Model(self.file.source)
        self.model.quorum = 2
        for key in self.model.keys.values():
            key.text, key.state, key.revision = "Hallo {name}", "draft", 1
        self.sample(fails=False)
        self.ask()

    @rule(actor=anyone, path=paths, text=texts)
    def edit(self, actor, path, text):
        response = self.clients[actor].translate(self.file.keys[path], "de", text)
        agree(response, self.model.edit(actor, self.model.keys[path], text))

    @rule(path=paths, source=st.sampled_from([*SOURCES, None]))
    def upload(self, path, source):
        """Changes or drops one key, and brings back any that was dropped."""
        sources = {key.path: key.source for key in self.model.keys.values()} | {path: source}
        sources = {name: text for name, text in sources.items() if text}
        self.project.add_file(sources)
        self.model.upload("admin", sources)

    @rule(actor=anyone, path=paths, action=st.sampled_from(list(STEPS)), revision=st.sampled_from([None, 1, 2]))
    def transition(self, actor, path, action, revision):
        response = self.clients[actor].transition(self.file.keys[path], "de", action, revision=revision)
        agree(response, self.model.transition(actor, self.model.keys[path], action, revision))

    @rule(actors=st.lists(approvers, min_size=1, max_size=3), path=paths)
    def move_onward(self, actors, path):
        for actor in actors:
            self.transition(actor, path, ONWARD[self.model.keys[path].state], None)

    @rule(actor=approvers, action=st.sampled_from(["review", "approve", "confirm"]))
    def transition_all(self, actor, action):
        body = {"locale": "de", "action": action, "keys": [{"key_id": key_id} for key_id in self.paths]}
        report = ok(self.clients[actor].post(f"{self.project.url}/translations/bulk-transition", json=body))
        expected = [self.model.transition(actor, key, action) for key in self.model.keys.values()]
        assert [result.get("code") for result in report["results"]] == expected

    @precondition(lambda self: any(self.model.failing(key) or key.waivers for key in self.model.keys.values()))
    @rule(actor=approvers, data=st.data(), ends=seldom)
    def waive(self, actor, data, ends):
        found = [
            (key.path, check) for key in self.model.keys.values() for check in self.model.failing(key) | key.waivers
        ]
        path, check = data.draw(st.sampled_from(sorted(found)))
        url, key = f"/v1/keys/{self.file.keys[path]}/waivers/de/{check}", self.model.keys[path]
        if ends:
            agree(self.clients[actor].delete(url), self.model.end_waiver(actor, key, check))
        else:
            agree(self.clients[actor].put(url, json={"reason": "Meant so"}), self.model.waive(actor, key, check))

    @rule()
    def change_glossary(self):
        if self.model.forbidding:
            ok(self.api.delete(f"{self.project.url}/glossary/{self.term_id}"))
        else:
            term = {"kind": "forbidden", "locale": "de", "target": FORBIDDEN}
            self.term_id = ok(self.api.post(f"{self.project.url}/glossary", json=term))["id"]
        self.model.note("admin", "glossary_term.delete" if self.model.forbidding else "glossary_term.create")
        self.model.forbidding = not self.model.forbidding

    @rule(actor=anyone, path=paths, text=st.none() | texts, state=xliff_states, stale=seldom)
    def deliver_xliff(self, actor, path, text, state, stale):
        key = self.model.keys[path]
        source, text = SOURCES[0] if stale else key.source, text or key.text
        response = self.clients[actor].post(
            f"{self.project.url}/xliff/import",
            content=XLIFF.format(self.source_locale, self.file.keys[path], XLIFF_STATES[state], source, text),
            headers={"Content-Type": "application/octet-stream"},
        )
        agree(response, self.model.deliver(actor, key, source, text, state))

    @rule()
    def ask(self):
        response = self.file.ask()
        agree(response, self.model.ask("admin"))
        if response.is_success:
            self.request_id = response.json()["id"]
            assert [item["key"] for item in response.json()["items"]] == list(self.model.request)

    @rule(actor=approvers, decision=st.sampled_from(["approve"] * 4 + ["reject", "request_changes", "cancel"]))
    def settle(self, actor, decision):
        """Ends by raising the next request, so that one is open while the other rules change its strings."""
        if not self.model.request:
            self.ask()
            return
        if decision == "cancel":
            actor = "admin"
            ok(approvals.cancel(self.api, self.request_id))
        else:
            ok(approvals.decide(self.clients[actor], self.request_id, decision, reason="Because"))
        self.model.settle(actor, decision)
        self.ask()

    @rule(fails=seldom)
    def sample(self, fails):
        if fails:
            ok(approvals.send_sample(self.project, meaning_errors=1))
            self.model.fail_sample("admin")
        else:
            approvals.grant_licence(self.project)
            self.model.grant_licence("admin")

    @rule()
    def approve_by_policy(self):
        agree(self.file.by_policy(), self.model.approve_by_policy("admin"))

    @rule(path=paths, key_class=st.sampled_from(["legal", "prose", "claim", None]))
    def classify(self, path, key_class):
        if self.model.keys[path].active:
            self.file.classify(key_class, path)
            self.model.keys[path].key_class = key_class
            self.model.note("admin", "key_context.set")

    @rule(setting=st.sampled_from(["prefixes", "quorum", "switch", "source locale"]))
    def change_setting(self, setting):
        model = self.model
        if setting == "prefixes":
            model.legal_prefixes = () if model.legal_prefixes else ("terms.",)
            approvals.set_legal_prefixes(self.project, *model.legal_prefixes)
            model.note("admin", "project.update")
        elif setting == "quorum":
            model.quorum = 3 - model.quorum
            ok(self.api.put("/v1/settings", json={"legal_approval_quorum": model.quorum}))
            model.note("admin", "settings.update")
        elif setting == "switch":
            model.policy_on = not model.policy_on
            ok(self.api.put(f"{self.project.url}/policy", json={"locale": "de", "enabled": model.policy_on}))
            model.note("admin", "policy_switch.set")
        else:
            self.source_locale = "nl" if self.source_locale == "en" else "en"
            approvals.set_source_locale(self.project, self.source_locale)
            model.change_source_locale("admin")

    @invariant()
    def only_a_text_that_was_approved_against_the_current_source_is_approved(self):
        found = self.api.pages(f"{self.project.url}/translations", "translations", locale="de")
        stored = {self.paths[t["key_id"]]: t for t in found if t["key_id"] in self.paths}
        assert {path: (t["state"], t["text"], t["revision"]) for path, t in stored.items()} == {
            key.path: (key.state, key.text, key.revision) for key in self.model.keys.values() if key.active
        }
        for path, translation in stored.items():
            key = self.model.keys[path]
            assert translation["state"] != "approved" or key.approved_as == (translation["text"], key.source)

    @precondition(lambda self: len(self.model.events) >= 50)  # A read of the log costs as much as several steps.
    @invariant()
    def each_change_has_exactly_its_audit_events(self):
        assert [self._gist(event) for event in self.tenant.new_events()] == self.model.events
        self.model.events.clear()

    def _gist(self, event):
        gist = self.tenant.names.get(event["actor_id"], event["actor_id"]), event["action"]
        if event["target_type"] != "key":
            return gist
        facts = (event["payload"][name] for name in ("state", "revision", "source_sha256", "target_sha256"))
        return *gist, self.paths[event["target_id"]], *facts

    def teardown(self):
        self.each_change_has_exactly_its_audit_events()
        self.tenant.approvals.update(self.model.approvals)


def test_no_sequence_of_changes_approves_an_unchecked_text_or_misses_an_audit_event(api):
    tenant = Tenant(api)
    run_state_machine_as_test(
        lambda: Workflow(tenant),
        # Shrinking through REST would take many minutes. A failure prints its steps all the same.
        settings=settings(max_examples=12, stateful_step_count=60, phases=[Phase.generate], report_multiple_bugs=False),
    )
    assert set(tenant.approvals) == {"transition", "xliff", "request", "policy"}
