"""The checks on real projects' translations. Run it with `-s` to see the figures of docs/qa.md."""

from collections import Counter
from random import Random

import pytest

from l10n_language.locales import parse_locale
from l10n_language.messages import detect_syntax
from l10n_language.qa import Rules, Subject, failures
from l10n_language.values import texts_of
from tests.libs.language.qa_damage import damaged
from tests.services.catalog.formats.corpus import PAIRS, SOURCES, document, translated

OWN_PATTERNS = {"jabref": "%0", "docsy": "{{ .Name }}", "hugo-papermod": "{{ .Name }}", "wallabag": "%name%"}
# Model-labelled: for each project, the blocked translations that are defects, and those that are false alarms.
LABELLED = {
    "deskclock": (2, 0),
    "django-oscar": (2, 0),
    "excalidraw": (2, 0),
    "feishin": (0, 3),  # Other references, which exist.
    "focus-android": (1, 0),
    "gitblit": (6, 0),
    "hedgedoc": (4, 0),
    "hoppscotch": (13, 0),
    "jabref": (5, 0),
    "jenkins": (4, 0),
    "mastodon-ios": (0, 1),  # A zero form with nobody to name.
    "omegat": (7, 3),  # It doubles apostrophes itself before formatting.
    "openfoodnetwork": (28, 4),  # The site's name in place of its placeholder.
    "openstreetmap-website": (11, 0),
    "privacybadger": (1, 0),
    "rails-i18n": (1, 30),  # Rails passes %{attribute} to every error; %{model} is left implied.
    "redmine": (12, 0),
    "rubygems.org": (10, 31),  # The site's name in place of its placeholder, or left implied.
    "uptime-kuma": (16, 0),
    "wagtail": (6, 0),
    "wallabag": (5, 1),  # Uses a name that the source does not print.
    "warehouse": (2, 0),
    "zulip-mobile": (2, 0),
}


class Project:
    """A source, and its translations that are not marked fuzzy."""

    def __init__(self, source):
        self.source, self.name = source, str(source).split("/")[1]
        units = document(source).units
        self.syntax = detect_syntax((t for unit in units for t in texts_of(unit.value)), document(source).syntaxes)
        self.sound, self.blocked = [], []
        for theirs in [translated(pair) for pair in PAIRS if pair.source == source]:
            rules = Rules(self.syntax, parse_locale("en"), theirs.locale)
            for unit in units:
                attention = theirs.attention.get(unit.identity)
                if unit.identity in theirs.values and not (attention and attention.fuzzy):
                    subject = Subject(unit.value, theirs.values[unit.identity], ordinal=unit.ordinal)
                    is_blocked = failures(subject, rules, blocking_only=True)
                    (self.blocked if is_blocked else self.sound).append((subject, rules))


@pytest.fixture(scope="module")
def projects():
    return [Project(source) for source in SOURCES]


def test_each_projects_syntax_is_detected(projects):
    def detected(project):
        return project.syntax.pattern if project.name in OWN_PATTERNS else project.syntax.name

    assert [(p.name, detected(p)) for p in projects] == [
        (p.name, OWN_PATTERNS.get(p.name, p.source.syntax)) for p in projects
    ]


def test_false_alarms_are_under_one_in_a_thousand(projects):
    blocked = Counter()
    for project in projects:
        blocked[project.name] += len(project.blocked)
    total = sum(len(project.sound) for project in projects) + blocked.total()
    false_alarms = sum(sound for _, sound in LABELLED.values())
    print(f"\n{total:,} translations, {blocked.total()} blocked, {false_alarms} false alarms")
    assert +blocked == {name: sum(counts) for name, counts in LABELLED.items()}, "Read the new verdicts, and label them"
    assert false_alarms < total / 1000


def test_seeded_damage_is_caught_99_times_in_100(projects):
    random, tried, blocked, warned = Random(0), Counter(), Counter(), Counter()
    for project in projects:
        for subject, rules in project.sound:
            target = subject.target
            for kind, text in damaged(target if isinstance(target, str) else target["other"], project.syntax, random):
                value = text if isinstance(target, str) else target | {"other": text}
                failed = failures(Subject(subject.source, value, ordinal=subject.ordinal), rules)
                tried[kind] += 1
                if any(result.blocking for result in failed):
                    blocked[kind] += 1
                elif kind == "dropped" and any(result.check == "Q20" and "other" in result.detail for result in failed):
                    warned[kind] += 1
    for kind, count in tried.items():
        print(f"\n{kind}: {count:,} tried, {blocked[kind]:,} blocked, {warned[kind]:,} counts reported by Q20", end="")
    assert len(tried) == 5
    assert [kind for kind, count in tried.items() if blocked[kind] + warned[kind] < 0.99 * count] == []
