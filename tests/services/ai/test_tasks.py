import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l10n_ai.drafting.expansion import NeedsHumanError
from l10n_ai.drafting.masking import SENTINEL, AnswerError
from l10n_ai.drafting.prompts import read_answer
from l10n_ai.drafting.tasks import Assignment, Task
from l10n_language.messages import SYNTAX_NAMES
from l10n_proto.workflow.v1.drafts_pb2 import DraftBrief, DraftKey, DraftSelection
from l10n_runtime.wire import value_fields

NODE_MODULES = Path(__file__).parents[3] / ".venv/oracles/node_modules"


def task_for(source, syntax, locale="de", ordinal=False, **brief):
    assignment = Assignment(DraftSelection(locale=locale), DraftBrief(source_locale="en", syntax=syntax, **brief), "")
    task = Task.of(assignment, DraftKey(source=value_fields(source), ordinal=ordinal))
    task.prepare([])
    return task


def texts(task):
    return [item["text"] for item in task.items]


@pytest.mark.parametrize(
    ("syntax", "source", "shown", "answer", "stored"),
    [
        ("icu", "The '{'day'}' of {d, date}", "The {day} of ⟦1⟧", "L'⟦1⟧ {day}", "L''{d, date} '{'day'}'"),
        ("icu", '<a href="{u}">Go</a>', "⟦1⟧Go⟦2⟧", "⟦1⟧Los⟦2⟧", '<a href="{u}">Los</a>'),
        ("i18next", " Hi {{a}}, $t(b)\n", "Hi ⟦1⟧, ⟦2⟧", "⟦ 2 ⟧: ⟦1⟧ da\n\n", " $t(b): {{a}} da\n"),
        ("ruby", "%{n} at %<p>.2f", "⟦1⟧ at ⟦2⟧", "⟦1⟧ zu ⟦2⟧ %", "%{n} zu %<p>.2f %"),
        ("printf", "%s is 5%% of %d", "⟦1⟧ is 5% of ⟦2⟧", "⟦1⟧ sind 5 % von ⟦2⟧", "%s sind 5 %% von %d"),
        ("printf", "%s sent %s", "⟦1⟧ sent ⟦2⟧", "⟦2⟧ von ⟦1⟧", "%2$s von %1$s"),
        ("printf", "Half", "Half", "50 %", "50 %"),
        ("java-messageformat", "Don''t {0}", "Don't ⟦1⟧", "N'⟦1⟧ pas", "N''{0} pas"),
        ("java-messageformat", "Agenda", "Agenda", "L'agenda", "L'agenda"),
        ("vue", "Mail {a} at @:b", "Mail ⟦1⟧ at ⟦2⟧", "⟦1⟧ @ ⟦2⟧", "{a} {'@'} @:b"),
        ("chrome", "$WHO$ owes $$5", "⟦1⟧ owes $5", "⟦1⟧ doit 5 $", "$WHO$ doit 5 $$"),
        ("none", "Type ⟦1⟧", "Type ⟦1⟧1⟦2⟧", "⟦1⟧1⟦2⟧ tippen", "⟦1⟧ tippen"),
    ],
)
def test_code_is_hidden_from_the_engine_and_prose_is_escaped_for_the_app(syntax, source, shown, answer, stored):
    task = task_for(source, syntax)
    assert (texts(task), task.value_from([answer])) == ([shown], stored)


@pytest.mark.parametrize(
    ("source", "syntax", "brief"),
    [
        ("%s sent %s", "printf", {"kind": "po"}),
        ("{} sent {}", "none", {"placeholder_pattern": "{name}"}),
        ("%*d sent %s", "printf", {}),
    ],
)
def test_placeholders_that_cannot_be_numbered_must_keep_their_order(source, syntax, brief):
    task = task_for(source, syntax, **brief)
    assert task.value_from(["⟦1⟧ an ⟦2⟧"]) == source.replace("sent", "an")
    with pytest.raises(AnswerError):
        task.value_from(["⟦2⟧ von ⟦1⟧"])


def test_a_plural_gets_the_targets_forms_and_only_a_form_for_one_number_may_omit_the_count():
    source = {"zero": "No eggs", "one": "An egg", "other": "{{count}} eggs"}
    russian, arabic = (task_for(source, "i18next", locale, own_zero=True) for locale in ("ru", "ar"))
    assert texts(russian) == ["No eggs", *["⟦1⟧ eggs"] * 4]
    assert russian.items[1]["when"] == "the count is 1, 21, 31 and the like"
    with pytest.raises(AnswerError):
        russian.value_from(["Нет", "Яйцо", *["⟦1⟧ яиц"] * 3])
    assert texts(arabic) == ["No eggs", "An egg", *["⟦1⟧ eggs"] * 4]
    forms = arabic.value_from(["لا", "بيضة", "بيضتان", *["⟦1⟧ بيضات"] * 3])
    assert forms == {"zero": "لا", "one": "بيضة", "two": "بيضتان"} | dict.fromkeys(
        ("few", "many", "other"), "{{count}} بيضات"
    )
    assert task_for(source, "i18next", "ja").value_from(["⟦1⟧個"]) == {"other": "{{count}}個"}


def test_vues_forms_are_translated_one_by_one():
    task = task_for("no cars | one car | {n} cars", "vue")
    assert task.value_from(["keine", "eins", "⟦1⟧ Autos"]) == "keine | eins | {n} Autos"


@pytest.mark.parametrize(
    ("source", "syntax", "reason"),
    [
        ("{n, plural, one {A}}", "icu", "source_invalid"),
        ("{n, plural, other {A}", "icu", "source_invalid"),
        ("{n, plural, other {A}}", "none", "icu_in_other_syntax"),
        ("{0,choice,0#a|1#b}", "java-messageformat", "choice_argument"),
        ("{g, select, " + " ".join(f"k{n} {{A}}" for n in range(36)) + " other {B}}", "icu", "too_many_variants"),
        ("".join(f"{{g{n}, select, other {{A}}}}" for n in range(2000)), "icu", "too_many_variants"),
    ],
    ids=range(6),
)
def test_what_cannot_be_expanded_needs_a_person(source, syntax, reason):
    with pytest.raises(NeedsHumanError) as raised:
        task_for(source, syntax)
    assert raised.value.reason == reason


def test_a_message_may_have_36_variants():
    assert len(task_for("{a, plural, other {# x}} {b, plural, other {# y}}", "icu", "ar").items) == 36


def test_an_answer_may_come_in_a_fence_or_after_thoughts():
    content = '<think>{"a": 1}</think>```json\n{"translations": [{"id": 1, "text": "Ja"}]}\n```'
    assert read_answer([task_for("Yes", "icu")], content) == [["Ja"]]


PIECES = [*"ab '{}#%$@|<>/⟦⟧1", "{n}", "{0}", "%s", "%d", "%{n}", "{{n}}", "$N$", "<b>", "</b>", "⟦1⟧", "⟦2⟧", "⟦3⟧"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(max_examples=400)
@given(st.sampled_from(SYNTAX_NAMES), TEXTS, TEXTS, st.randoms(use_true_random=False))
def test_any_answer_is_refused_or_keeps_exactly_the_placeholders(syntax, source, noise, rng):
    task = task_for(source, syntax)
    answers = []
    for text in texts(task):
        pieces = [*(match[0] for match in SENTINEL.finditer(text)), " x ", noise]
        answers.append("".join(rng.sample(pieces, len(pieces))))
    try:
        value = task.value_from(answers)
    except AnswerError:
        return
    given_names, kept_names = (
        {code.name for code in task.assignment.rules.parse(text).placeholders} for text in (source, value)
    )
    assert kept_names == given_names


INVITATION = (
    "{host} {gender, select, female {invites {n, plural, offset:1 =0 {nobody} =1 {{guest}} one {{guest} and a friend}"
    " other {{guest} and # friends}} to her party}"
    " other {has <b>{n, plural, offset:1 =0 {no guests} other {# more}}</b>}}."
)
FILES = "{files, plural, one {A file} other {# files}} in {folders, plural, one {# folder} other {# folders}}"
LIKES = "{n, plural, =1 {{guest} likes it} other {# people like it}}"
SHARED = "{n, plural, offset:1 one {{gender, select, female {She} other {He}} and # pal} other {# pals}} came"
FORMAT = """
const { IntlMessageFormat } = require("intl-messageformat");
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([message, locale, values]) =>
  new IntlMessageFormat(message, locale + "-u-nu-latn").format({ ...values, b: (parts) => `*${parts.join("")}*` }))));
"""
# For each count, the first of the numbers that its CLDR category stands for.
FIRST_OF_CATEGORY = {
    "ru": {1: 1, 2: 2, 5: 5, 11: 5, 21: 1, 22: 2, 100: 5, 101: 1},
    "ar": {1: 1, 2: 2, 3: 3, 10: 3, 11: 11, 99: 11, 100: 100, 103: 3},
    "ja": {1: 1, 2: 1, 21: 1},
}


def formatted(cases):
    if not (shutil.which("node") and (NODE_MODULES / "intl-messageformat").exists()):
        pytest.skip("intl-messageformat is not installed")
    environment = os.environ | {"NODE_PATH": str(NODE_MODULES)}
    return json.loads(
        subprocess.check_output(["node", "-e", FORMAT], input=json.dumps(cases).encode(), env=environment)
    )


def labelled(source, locale):
    """Translated by an engine that only adds, to each sentence, the case that it was told the sentence is for."""
    task = task_for(source, "icu", locale)
    assert not set("{}#<") & set("".join(texts(task)))

    def label(item):
        return " ".join(condition.split(" is ")[1].split(",")[0] for condition in item["when"].split("; "))

    return task.value_from([f"[{label(item)}] {item['text']}" for item in task.items])


@pytest.mark.parametrize("locale", FIRST_OF_CATEGORY)
def test_nested_messages_format_with_the_right_variant_for_each_count(locale):
    first = FIRST_OF_CATEGORY[locale]
    invitation, files, shared = (labelled(source, locale) for source in (INVITATION, FILES, SHARED))
    people = {"host": "Ana", "guest": "Bo"}
    expected = [
        (invitation, people | {"gender": "female", "n": 0}, "[female 0] Ana invites nobody to her party."),
        (invitation, people | {"gender": "female", "n": 1}, "[female 1] Ana invites Bo to her party."),
        (invitation, people | {"gender": "x", "n": 0}, "[anything else 0] Ana has *no guests*."),
    ]
    for count, example in first.items():
        only_one = locale == "ar" and count == 1
        friends, some = ("a friend", "A file") if only_one else (f"{count} friends", f"{count} files")
        values = people | {"n": count + 1}
        expected += [
            (
                invitation,
                values | {"gender": "female"},
                f"[female {example}] Ana invites Bo and {friends} to her party.",
            ),
            (invitation, values | {"gender": "x"}, f"[anything else {example}] Ana has *{count} more*."),
            (files, {"files": count, "folders": 2}, f"[{example} {first[2]}] {some} in 2 folders"),
        ]
    told = 1 if locale == "ar" else 2  # Arabic has a form for one alone, and the others get =2.
    expected.append((shared, {"n": 2, "gender": "female"}, f"[{told} female] She and 1 pal came"))
    assert formatted([(message, locale, values) for message, values, _ in expected]) == [text for *_, text in expected]


@pytest.mark.parametrize("key", ["=1", "one"])
@pytest.mark.parametrize(("locale", "example"), [("ru", 21), ("ja", 2)])
def test_a_sentence_that_is_only_for_one_is_kept_for_one_alone(key, locale, example):
    message = labelled(LIKES.replace("=1", key), locale)
    shown = formatted([(message, locale, {"n": count, "guest": "Bo"}) for count in (1, 21)])
    assert shown == ["[1] Bo likes it", f"[{example}] 21 people like it"]


def test_a_form_with_a_placeholder_of_its_own_is_not_made_from_other():
    task = task_for({"one": "{{guest}} likes it", "other": "{{count}} like it"}, "i18next", "ru")
    assert task.value_from(texts(task))["one"] == "{{guest}} likes it"


def test_ordinals_take_the_targets_categories():
    task = task_for("{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}} try", "icu", "fr")
    assert texts(task) == ["⟦1⟧st try", "⟦1⟧th try"]
    assert task.value_from(["⟦1⟧er essai", "⟦1⟧e essai"]) == "{n, selectordinal, one {#er essai} other {#e essai}}"
