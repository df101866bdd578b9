"""How far each file has come in each locale, from the running totals."""

from collections import Counter, defaultdict

from l10n_proto.workflow.v1 import review_pb2 as pb
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Call
from l10n_workflow.projects import permitted_project
from l10n_workflow.review.filters import files_in
from l10n_workflow.snapshots import locale_tags

_WHOLE_PROJECT = ""


class ProgressService:
    proto = pb

    def get_progress(self, request: pb.GetProgressRequest, call: Call) -> pb.GetProgressResponse:
        only = requested_locale(request.locale) if request.locale else None
        with call.transaction(snapshot=True) as tx:
            project = permitted_project(tx, request.project_id, Permission.READ)
            files = files_in(tx, project, request.file_id)
            tags = {only.identity_key: only.canonical} if only else project.target_locales or locale_tags(tx, project)
            totals = tx.bulk(
                "file_id, locale, state, sum(keys), sum(words)",
                "FROM tallies WHERE file_id = ANY (%s::uuid[]) GROUP BY file_id, locale, state",
                [[file.id for file in files]],
            )
        keys: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        words: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for file_id, locale, state, key_count, word_count in totals:
            for place in file_id, _WHOLE_PROJECT:
                keys[place, locale][state] += key_count
                words[place, locale][state] += word_count

        def by_locale(place: str, key_count: int, word_count: int) -> list[pb.LocaleProgress]:
            return [
                pb.LocaleProgress(
                    locale=tags[locale],
                    keys=_counts(key_count, keys[place, locale]),
                    words=_counts(word_count, words[place, locale]),
                )
                for locale in sorted(tags)
            ]

        all_keys, all_words = sum(file.key_count for file in files), sum(file.word_count for file in files)
        return pb.GetProgressResponse(
            project_id=project.id,
            keys=all_keys,
            words=all_words,
            locales=by_locale(_WHOLE_PROJECT, all_keys, all_words),
            files=[
                pb.FileProgress(
                    file_id=file.id, path=file.path, locales=by_locale(file.id, file.key_count, file.word_count)
                )
                for file in files
            ],
        )


def _counts(total: int, by_state: Counter[str]) -> pb.Counts:
    return pb.Counts(total=total, untranslated=total - by_state.total(), **by_state)
