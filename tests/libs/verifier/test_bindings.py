import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from l10n_verifier import CommercialProfile
from l10n_verifier.bindings import Purpose, read_binding
from l10n_verifier.errors import RuleError
from l10n_verifier.gates import Side, gate_binding
from tests.support.bindings import (
    GONE,
    canonical,
    changed,
    commercial_binding,
    install_profile,
    plain_binding,
    sha256,
    texts,
)

PLAIN, RESOLVED, OPEN = plain_binding(), commercial_binding(resolved=True), commercial_binding(resolved=False)
OTHER = sha256("other")
SUMMARY, ROUTING = "commercial_review", "commercial_review_routing"
ROUTING_DIGEST, RESOLUTION_DIGEST = f"{ROUTING}_contract_sha256", "commercial_review_resolution_contract_sha256"
FIRST, SECOND = f"{ROUTING}.offers.0", f"{ROUTING}.offers.1"


def paths(value, prefix=""):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, member in members:
        yield f"{prefix}{name}"
        yield from paths(member, f"{prefix}{name}.")


def refused(binding, profile=None):
    try:
        read_binding(binding, profile)
    except RuleError as error:
        return error.field
    return None


@pytest.mark.parametrize("binding", [PLAIN, RESOLVED, OPEN, plain_binding("qualified_human", "not:bcp.47")])
def test_a_valid_binding_is_hashed_in_canonical_form(binding, profile):
    assert len(binding) == 27
    read = read_binding(dict(reversed(binding.items())), profile)
    assert (read.canonical, read.sha256) == (canonical(binding), sha256(canonical(binding)))


def test_every_member_is_needed_and_no_other_is_allowed(profile):
    named = [path for path in paths(OPEN) if not path[-1].isdigit() or path.endswith("256")]
    assert [path for path in named if not refused(changed(OPEN, path, GONE), profile)] == []
    assert [path for path in named if not refused(changed(OPEN, f"{path}_too", 1), profile)] == []


@pytest.mark.parametrize("value", [1.0, float("nan"), [[]], {"a": 1}, "", "a b", "\ud800", b"a", -1, 10**30])
def test_a_value_of_the_wrong_kind_is_refused_wherever_it_stands(value, profile):
    for binding in PLAIN, RESOLVED, OPEN:
        assert [path for path in paths(binding) if not refused(changed(binding, path, value), profile)] == []


@pytest.mark.parametrize(
    ("binding", "path", "value"),
    [
        (PLAIN, "schema", "blun.localization-quality-receipt-binding.v8"),
        (PLAIN, "review_kind", "Quality"),
        (PLAIN, "review_kind", ["quality"]),
        (PLAIN, "evidence_request_id", OTHER),
        (PLAIN, "evidence_request_id", f"blun-l10n-evidence-{OTHER.upper()}"),
        *((PLAIN, "job_id", token) for token in ("a/b", "a@b", "a+b", "a\n", "é", "a" * 257)),
        (PLAIN, "result_sha256", OTHER[1:]),
        (PLAIN, "source_sha256", OTHER),
        (PLAIN, "target_sha256", OTHER),
        (PLAIN, "review_provider", OPEN["review_provider"]),
        (OPEN, "review_provider", None),
        (OPEN, "review_provider.id", "first"),
        (PLAIN, "review_confidence.target_native", "medium"),
        (PLAIN, "quality_profile.locale", "fr"),
        (PLAIN, "quality_profile.commercial", None),
        (PLAIN, "human_review_required", 0),
        *((PLAIN, name, OPEN[name]) for name in OPEN if name.startswith("commercial_")),
        *((OPEN, name, None) for name in OPEN if name.startswith("commercial_")),
        (RESOLVED, ROUTING_DIGEST, None),
        (RESOLVED, ROUTING_DIGEST, OTHER),
        (RESOLVED, ROUTING, OPEN[ROUTING]),
        (RESOLVED, RESOLUTION_DIGEST, OPEN[RESOLUTION_DIGEST]),
        (RESOLVED, f"{SUMMARY}.status", "review_required"),
        (RESOLVED, f"{SUMMARY}.offer_count", 1001),
        (RESOLVED, f"{SUMMARY}.offer_count", True),
        (RESOLVED, f"{SUMMARY}.review_required_offers", OPEN[SUMMARY]["review_required_offers"]),
        (OPEN, "independent_review_required", False),
        (OPEN, RESOLUTION_DIGEST, OTHER),
        (OPEN, "quality_profile.commercial.profile", "other"),
        (OPEN, f"{SUMMARY}.schema", "other"),
        (OPEN, f"{SUMMARY}.profile", "other"),
        (OPEN, f"{SUMMARY}.status", "verified"),
        (OPEN, f"{SUMMARY}.review_evidence_contract_sha256", OTHER),
        *((OPEN, f"{SUMMARY}.review_required_dimensions.1", d) for d in ("renewal", "conditions", "colour")),
        *((OPEN, f"{SUMMARY}.review_required_offers.0.dimension", d) for d in ("renewal", "qualifiers")),
        *((OPEN, f"{SUMMARY}.review_required_offers.0.offer_indexes", i) for i in ([], [1, 0], [1, 1], [2], [True])),
        *((OPEN, f"{ROUTING}.{name}", OTHER) for name in ("schema", "profile", "contract_sha256")),
        (OPEN, f"{ROUTING}.offer_count", 2.0),
        (OPEN, f"{ROUTING}.offer_count", 3),
        (OPEN, f"{ROUTING}.source_length", 20),  # In UTF-16 code units.
        (OPEN, f"{ROUTING}.target_length", 23),  # In bytes.
        (OPEN, SECOND, GONE),
        (OPEN, f"{ROUTING}.offers", OPEN[ROUTING]["offers"][::-1]),
        (OPEN, f"{SECOND}.offer_index", True),
        (OPEN, SECOND, {"offer_index": 1, "source_spans": [], "target_spans": []}),
        (OPEN, f"{FIRST}.source_spans", [[7, 9], [2, 5]]),
        (OPEN, f"{FIRST}.source_spans", [[2, 5], [4, 9]]),
        *((OPEN, f"{FIRST}.target_spans", [span]) for span in ([2, 11], [2, 2], [5, 2], [1, 2], [2], [2, 5, 9])),
        (OPEN, f"{SECOND}.source_spans", [[10, 20]]),
    ],
)
def test_a_broken_rule_is_refused_by_its_field(binding, path, value, profile):
    assert refused(changed(binding, path, value), profile).split(".")[0] == path.split(".")[0]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (f"{FIRST}.target_spans", [[2, 10]]),  # Touching.
        (f"{FIRST}.target_spans", []),
        (f"{SECOND}.source_spans", [[0, 1]]),  # Before the first offer.
        (f"{SUMMARY}.review_required_offers", []),
        ("job_id", "a" * 256),
    ],
)
def test_what_the_rules_allow_at_their_edge_is_taken(path, value, profile):
    assert refused(changed(OPEN, path, value), profile) is None


def test_an_open_review_may_have_no_offers(profile):
    binding = changed(changed(OPEN, f"{ROUTING}.offers", []), f"{SUMMARY}.review_required_offers", [])
    assert refused(changed(changed(binding, f"{ROUTING}.offer_count", 0), f"{SUMMARY}.offer_count", 0), profile) is None


def test_a_text_is_native_unicode_within_its_limit():
    bad = ["", " \u2028\x1f", "a\0", "e\u0301", "a\ud800", "é" * 1_000_000 + "a"]
    assert [refused(PLAIN | texts("a", text)) for text in bad] == ["target_text"] * len(bad)
    assert refused(PLAIN | texts(" a\x01\x7f ", "é" * 1_000_000)) is None
    assert refused(PLAIN | texts('"' * 1_200_000, '"' * 1_200_000)) == "binding"


def test_digests_are_recomputed_for_the_name_of_the_profile_and_pinned_only_with_one(profile):
    renamed = json.loads(json.dumps(RESOLVED).replace("shop.commercial.v1", "shop.commercial.v2"))
    assert refused(renamed) is None
    assert refused(renamed, profile) == f"{SUMMARY}.review_evidence_contract_sha256"
    evidence = {"schema": "evidence.v1", "profile": "shop.commercial.v2", "result_schema": "shop.commercial.v2"}
    routing = {"schema": "routing.v1", "profile": "shop.commercial.v2", "result_schema": "routes"}
    renamed[SUMMARY]["review_evidence_contract_sha256"] = sha256(canonical(evidence))
    assert refused(renamed | {ROUTING_DIGEST: sha256(canonical(routing))}, profile) is None


def test_a_profile_may_have_a_bom_and_a_broken_one_names_its_file(tmp_path, profile):
    path = install_profile(tmp_path) / "resolution.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert CommercialProfile.load(tmp_path).digests("a") == profile.digests("a")
    for content in "{", "[]":
        path.write_text(content)
        with pytest.raises(ValueError, match=r"resolution\.json"):
            CommercialProfile.load(tmp_path)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 25) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)


@given(st.sampled_from(list(paths(OPEN))), JSON_VALUES)
def test_any_change_is_refused_by_rule_or_hashed_as_it_is(path, value):
    binding = changed(OPEN, path, value)
    assert refused(binding) or read_binding(binding).canonical == canonical(binding)


@given(st.text(), st.text(), st.sampled_from(list(Purpose)))
def test_any_two_files_give_a_valid_gate_binding(source, target, purpose):
    binding = gate_binding("p", Side.of("en", OTHER, source), Side.of("de", sha256(target), target), purpose, None)
    read = read_binding(json.loads(binding))
    assert (read.canonical, read.result_sha256, read.purpose) == (binding, sha256(target), purpose)


def test_a_text_that_only_its_escapes_make_too_long_gives_way_to_its_hash():
    assert Side.of("de", OTHER, '"' * 1_000_000).text == f"sha256:{OTHER}"


def test_the_gate_binding_never_changes():
    source, target = Side.of("en", sha256("a"), "a"), Side.of("de", sha256("b"), "b")
    bindings = b"".join(gate_binding("p", source, target, purpose, None) for purpose in Purpose)
    assert sha256(bindings) == "b3022d4015c8eb97ddd69e75717366354ad326b3981cf303039c2dfc49ae9615"
