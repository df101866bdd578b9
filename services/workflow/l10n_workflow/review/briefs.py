"""One string with all that an editor shows beside it."""

from collections.abc import Iterator
from dataclasses import replace

from l10n_language import qa
from l10n_language.locales import Locale
from l10n_language.messages import Syntax, code_spans
from l10n_language.plural_examples import plural_examples
from l10n_language.values import CATEGORIES, texts_of
from l10n_proto.workflow.v1 import briefs_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import LOCALE_PERMISSIONS, scope_of
from l10n_runtime.transaction import Call
from l10n_workflow.files import File
from l10n_workflow.judging import covering_locales, judge, rules_for
from l10n_workflow.review.listing import views_of
from l10n_workflow.states import STEPS
from l10n_workflow.strings import String, readable_string

_EXAMPLES = 3


class BriefService:
    proto = pb

    def get_brief(self, request: pb.GetBriefRequest, call: Call) -> pb.GetBriefResponse:
        locale = requested_locale(request.locale)
        with call.transaction(snapshot=True) as tx:
            project, file, string = readable_string(tx, request.key_id, locale)
            rules = rules_for(tx, project, file, locale)
            verdict = judge(string, rules)  # The stored results may be of older rules.
            string = replace(string, failed_checks=verdict.failed_checks, blocked=bool(verdict.blocking))
            held = [each for each in LOCALE_PERMISSIONS if tx.caller.can(each, scope_of(project, locale.identity_key))]
            return pb.GetBriefResponse(
                project_id=project.id,
                string=views_of(tx, project, {file.id: file}, locale, [string]).strings[0],
                obsolete=string.obsolete,
                source=_source_forms(string, rules.syntax),
                forms=_forms_to_send(string, file, locale),
                inline_forms=_inline_forms(string, rules),
                terms=_terms(tx, project.id, string, rules),
                styles=_styles(tx, project.id, locale, legal=string.is_legal(project)),
                permissions=sorted(held),
                actions=[
                    name for name, step in STEPS.items() if string.state in step.starts and step.permission in held
                ],
            )


def _source_forms(string: String, syntax: Syntax) -> list[pb.SourceForm]:
    if isinstance(source := string.source, str):
        return [pb.SourceForm(parts=_parts(source, syntax))]
    return [pb.SourceForm(category=name, parts=_parts(source[name], syntax)) for name in CATEGORIES if name in source]


def _parts(text: str, syntax: Syntax) -> Iterator[pb.SourcePart]:
    position = 0
    for code in code_spans(text, syntax):
        if position < code.start:
            yield pb.SourcePart(text=text[position : code.start], kind="prose")
        yield pb.SourcePart(text=text[code.start : code.end], kind=code.kind)
        position = code.end
    if position < len(text):
        yield pb.SourcePart(text=text[position:], kind="prose")


def _plural_forms(locale: Locale, ordinal: bool) -> list[pb.PluralForm]:
    return [
        pb.PluralForm(category=category, examples=numbers[:_EXAMPLES], has_more=len(numbers) > _EXAMPLES)
        for category, numbers in plural_examples(locale, ordinal=ordinal).items()
    ]


def _forms_to_send(string: String, file: File, locale: Locale) -> list[pb.PluralForm]:
    # In Rails, an imported translation may have forms where the source has none.
    if isinstance(string.source, str) and not (file.profile == "rails" and isinstance(string.value, dict)):
        return []
    forms = _plural_forms(locale, string.ordinal)
    if file.own_zero and forms[0].category != "zero":
        forms.insert(0, pb.PluralForm(category="zero", examples=["0"], is_optional=True))
    return forms


def _inline_forms(string: String, rules: qa.Rules) -> list[pb.PluralForm]:
    kinds = {selector.kind for text in texts_of(string.source) for selector in rules.parse(text).selectors}
    if kinds.isdisjoint({"plural", "selectordinal"}):
        return []
    return _plural_forms(rules.target_locale, ordinal="plural" not in kinds)


def _terms(session: Session, project_id: str, string: String, rules: qa.Rules) -> list[pb.TermHit]:
    found = dict.fromkeys(
        term
        for prose in (rules.parse(text).prose for text in texts_of(string.source))
        for terms in (*rules.glossary.find(prose, longest_only=True), *rules.untranslatable.find(prose))
        for term in terms
    )
    if not found:
        return []
    rows = session.execute(
        """
        SELECT kind, source, target, note FROM terms
        WHERE project_id = %s AND locale = ANY (%s) AND source = ANY (%s) ORDER BY length(locale)
        """,
        [project_id, covering_locales(rules.target_locale), [term.source for term in found]],
    )
    notes = {qa.Term(kind, source, target): note for kind, source, target, note in rows}
    return [pb.TermHit(kind=term.kind, source=term.source, target=term.target, note=notes.get(term)) for term in found]


def _styles(session: Session, project_id: str, locale: Locale, *, legal: bool) -> list[str]:
    rows = session.execute(
        """
        SELECT text FROM styles WHERE project_id = %s AND locale = ANY (%s) AND (scope = 'default' OR %s)
        ORDER BY scope, length(locale)
        """,
        [project_id, covering_locales(locale), legal],
    )
    return [text for (text,) in rows]
