"""The documented rules for one file's German translations, written again without the product's code.

Each method does what the request of the same name should do, and returns the code that should refuse it, or None.
`events` gathers the audit events that should follow.
"""

from collections import Counter
from dataclasses import dataclass, field

from tests.support.approvals import sha256

LADDER = ["draft", "reviewed", "approved"]
STEPS = {
    "review": ("draft", "reviewed"),
    "reject": ("reviewed", "draft"),
    "approve": ("reviewed", "approved"),
    "revoke": ("approved", "reviewed"),
    "confirm": ("outdated", "draft"),
}
FORBIDDEN = "Servus"
# Translated prose in another file, which never changes. With it, a licence outlasts two changed keys but not three.
STEADY_KEYS = 20


@dataclass
class Key:
    path: str
    source: str
    key_class: str | None = "prose"
    active: bool = True
    text: str | None = None
    state: str = "untranslated"
    revision: int = 0
    source_changes: int = 0
    waivers: set = field(default_factory=set)
    signers: set = field(default_factory=set)
    # The text and the source that were last approved together.
    approved_as: tuple | None = None

    @property
    def version(self):
        return self.revision, self.source_changes


class Model:
    def __init__(self, sources):
        self.keys = {path: Key(path, source) for path, source in sources.items()}
        self.quorum, self.legal_prefixes, self.forbidding, self.policy_on = 1, (), False, True
        # While there is one, the version of each key that it was made for.
        self.request = self.licence = None
        self.licence_void = False
        self.events, self.approvals = [], Counter()

    def failing(self, key):
        if key.text is None:
            return set()
        failures = {
            "Q02": "{name}" in key.source and "{name}" not in key.text,
            "Q03": "{name}" in key.text and "{name}" not in key.source,
            "Q11": self.forbidding and FORBIDDEN in key.text,
        }
        return {check for check, fails in failures.items() if fails}

    def blocked(self, key):
        return bool(self.failing(key) - key.waivers)

    def legal(self, key):
        return key.key_class == "legal" or key.path.startswith(self.legal_prefixes)

    def undecided(self):
        return [key for key in self.keys.values() if key.active and key.state in ("draft", "reviewed")]

    def note(self, actor, action, key=None):
        about = (key.path, key.state, key.revision, sha256(key.source), sha256(key.text)) if key else ()
        self.events.append((actor, action, *about))

    def move(self, actor, key, state, road, action="translation_state"):
        key.state, key.signers = state, set()
        if state == "approved":
            assert key.active
            assert not self.blocked(key)
            key.approved_as = key.text, key.source
            self.approvals[road] += 1
        self.note(actor, action, key)

    def edit(self, actor, key, text):
        if not key.active:
            return "key_obsolete"
        key.text, key.revision, key.waivers = text, key.revision + 1, set()
        return self.move(actor, key, "draft", "edit", "translation")

    def upload(self, actor, sources):
        for key in self.keys.values():
            key.active = key.path in sources
            if key.active and key.source != sources[key.path]:
                key.source = sources[key.path]
                self._outdate(key)
        self.note(actor, "import")

    def change_source_locale(self, actor):
        for key in self.keys.values():
            self._outdate(key)
        self.licence_void = True
        self.note(actor, "project_source_locale.set")

    def _outdate(self, key):
        key.source_changes += 1
        if key.text is not None:
            key.state, key.waivers, key.signers = "outdated", set(), set()

    def transition(self, actor, key, action, revision=None):
        start, end = STEPS[action]
        if actor == "translator" and action != "confirm":
            return "forbidden"
        if not key.active:
            return "key_obsolete"
        if key.state != start:
            return "invalid_transition"
        if revision not in (None, key.revision):
            return "revision_mismatch"
        if action in ("review", "approve") and self.blocked(key):
            return "qa_failed"
        if action == "approve" and self.legal(key) and len(key.signers | {actor}) < self.quorum:
            if actor not in key.signers:
                key.signers.add(actor)
                self.note(actor, "translation_signoff", key)
            return None
        return self.move(actor, key, end, "transition")

    def waive(self, actor, key, check):
        if not key.active:
            return "key_obsolete"
        if check not in self.failing(key):
            return "check_not_failing"
        key.waivers.add(check)
        return self.note(actor, "qa_waiver.create", key)

    def end_waiver(self, actor, key, check):
        if check not in key.waivers:
            return "not_found"
        if key.state in ("reviewed", "approved"):
            return "waiver_in_use"
        key.waivers.remove(check)
        return self.note(actor, "qa_waiver.delete", key)

    def deliver(self, actor, key, source, text, wanted):
        """An XLIFF document of one unit."""
        if not key.active:
            return "xliff_unit_unknown"
        if source != key.source:
            return "source_changed"
        if rewritten := text != key.text:
            key.text, key.revision, key.waivers = text, key.revision + 1, set()
        elif key.state == "outdated":
            self.move(actor, key, "draft", "xliff")
        if actor == "translator" or self.blocked(key):
            wanted = "draft"
        elif wanted == "approved" and self.legal(key) and self.quorum > 1:
            wanted = "reviewed"
        if rewritten:
            self.move(actor, key, wanted, "xliff", "translation")
        elif LADDER.index(wanted) > LADDER.index(key.state):
            self.move(actor, key, wanted, "xliff")
        return self.note(actor, "xliff_import")

    def ask(self, actor):
        if self.request:
            return "approval_pending"
        self.request = {k.path: k.version for k in self.undecided() if not self.legal(k) and not self.blocked(k)}
        return self._raised(actor) if self.request else "nothing_to_approve"

    def _raised(self, actor):
        self.note(actor, "approval_request.created")
        self.note(actor, "approval_request.submitted")

    def settle(self, actor, decision):
        for key in self.undecided():
            if self.request.get(key.path) != key.version or self.legal(key):
                continue
            if decision == "approve" and not self.blocked(key):
                self.move(actor, key, "approved", "request")
            elif decision in ("reject", "request_changes"):
                self.move(actor, key, "draft", "request")
        self.request = None
        self.note(actor, "approval_request.settled")

    def grant_licence(self, actor):
        self._raised(actor)
        self.note(actor, "licence.requested")
        self.note(actor, "approval_request.settled")
        self._lapse(actor)
        self.licence, self.licence_void = {key.path: key.version for key in self.keys.values()}, False
        self.note(actor, "licence.activated")

    def fail_sample(self, actor):
        self.note(actor, "licence.sample_failed")
        self._lapse(actor)

    def _lapse(self, actor):
        if self.licence:
            self.note(actor, "licence.lapsed")
        self.licence = None

    def approve_by_policy(self, actor):
        if self.licence:
            prose = [key for key in self.keys.values() if key.active and key.text and key.key_class == "prose"]
            changed = sum(key.version != self.licence[key.path] for key in prose)
            if self.licence_void or changed > (len(prose) + STEADY_KEYS) / 10:
                self._lapse("workflow")
        if not self.licence:
            return "policy_unlicensed"
        if not self.policy_on:
            return "policy_disabled"
        for key in self.undecided():
            if key.key_class == "prose" and not self.legal(key) and not self.failing(key):
                self.move(actor, key, "approved", "policy")
        return None
