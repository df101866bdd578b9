"""Sends changed sources, and the translations that the server lacks."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from l10n_cli import push_report, replies
from l10n_cli.checkout import Checkout
from l10n_cli.config import NAME
from l10n_cli.connection import Query
from l10n_cli.errors import ClientError, Exit, RefusedError
from l10n_cli.layout import Source, Target, files_on_disk
from l10n_cli.push_report import PushedSource, PushedTranslation
from l10n_cli.terminal import counted, shortened
from l10n_language.locales import Locale


@dataclass(frozen=True, slots=True)
class PushOptions:
    files: Sequence[Path]
    locales: Sequence[str]
    translations: bool
    state: str
    overwrite: bool
    carry_renames: bool
    prune: bool
    dry_run: bool
    yes: bool


@dataclass(frozen=True, slots=True)
class _Plan:
    source: Source
    content: bytes
    stored: replies.FileRecord | None  # At another path, if the file has moved.
    preview: replies.Upload | None

    @property
    def path(self) -> str:
        return self.source.path


class Push:
    def __init__(self, checkout: Checkout, options: PushOptions) -> None:
        self._checkout, self._options = checkout, options
        self._project, self._terminal = checkout.project, checkout.terminal
        self._not_allowed: list[str] = []

    def run(self) -> Exit:
        checkout, options = self._checkout, self._options
        sources, stored = checkout.sources(options.files), self._project.files()
        locales = self._locales(sources)
        targets = checkout.targets(sources, locales)
        named = {source.path for source in checkout.sources()}
        unnamed = {path: file for path, file in stored.items() if path not in named}
        gone = {file["sha256"]: file for path, file in unnamed.items() if not checkout.repository.matches(path)}

        plans = checkout.each_file("Comparing", sources, lambda source: self._plan(source, stored, gone))
        for plan in plans:
            unnamed.pop(plan.stored["path"] if plan.stored else "", None)
        pruned = sorted(unnamed) if options.prune and not checkout.failures else []
        self._confirm(plans, pruned)

        pushed = checkout.each_file("Sources", plans, self._push_source)
        push_report.show_sources(self._terminal, pushed)
        if not options.dry_run:
            self._add_locales(locales)
            checkout.each("Deleting", pruned, lambda path: self._project.delete(unnamed[path]["file_id"]))
        self._terminal.say(*(f"{path}: deleted on the server; pushing it again restores it" for path in pruned))
        if unnamed and not options.prune:
            self._terminal.note(f"The project also has files that {NAME} does not name. --prune deletes them:")
            self._terminal.note(*shortened([f"  {path}" for path in sorted(unnamed)]))

        translations = self._push_translations(targets, locales, pushed)
        push_report.show_translations(self._terminal, translations)
        if self._not_allowed:
            files = counted(len(self._not_allowed), "translated file")
            self._terminal.note(f"This key may not translate, so the server still lacks {files}.")
        if options.dry_run:
            self._terminal.say("This was a dry run: nothing was changed.")
        result = {"dry_run": options.dry_run, "sources": pushed, "translations": translations, "deleted": pruned}
        return checkout.finish(result)

    def _locales(self, sources: Sequence[Source]) -> list[Locale]:
        checkout = self._checkout
        on_disk = {
            locale: path for source in sources for locale, path in files_on_disk(checkout.repository, source).items()
        }
        if not (self._options.locales or checkout.config.locales):
            return checkout.locales([locale.content_form for locale in (*on_disk, *checkout.locales())])
        listed = {locale.identity_key for locale in checkout.config.locales or on_disk}
        unlisted = [locale.content_form for locale in on_disk if locale.identity_key not in listed]
        if unlisted and (tags := ", ".join(locale.content_form for locale in checkout.locales(unlisted))):
            self._terminal.note(f"There are files in {tags}. To push them, add that to locales in {NAME}.")
        return checkout.locales(self._options.locales)

    def _plan(
        self, source: Source, stored: Mapping[str, replies.FileRecord], gone: dict[str, replies.FileRecord]
    ) -> _Plan:
        content = self._checkout.read_source(source)
        sha256 = hashlib.sha256(content).hexdigest()
        file, rule = stored.get(source.path) or gone.pop(sha256, None), source.rule
        if (
            file
            and file["sha256"] == sha256
            and rule.syntax in (None, file["syntax"])
            and rule.placeholder_pattern in (None, file["placeholder_pattern"] or "")
        ):
            return _Plan(source, content, file, None)
        return _Plan(source, content, file, self._upload(source, content, dry_run=True))

    def _upload(self, source: Source, content: bytes, *, dry_run: bool) -> replies.Upload:
        return self._project.upload(source, content, dry_run=dry_run, carry_renames=self._options.carry_renames)

    def _confirm(self, plans: Sequence[_Plan], pruned: Sequence[str]) -> None:
        """Asks before anything is changed. A translation saved over its source looks just like this."""
        risks = [f"{path}: this deletes the file on the server." for path in pruned]
        for plan in plans:
            if plan.stored and (preview := plan.preview):
                carried = preview["renamed"] if self._options.carry_renames else 0
                lost, before = preview["changed"] + preview["obsoleted"] - carried, plan.stored["keys"]
                if lost > max(before / 2, 1):
                    risks.append(
                        f"{plan.path}: this changes or removes {lost:,} of its {before:,} strings, which outdates or "
                        "hides their translations. Is it the right file, in the source language?"
                    )
        if not risks or self._options.yes:
            return
        self._terminal.note(*risks)
        if not self._options.dry_run and not (self._terminal.can_ask and self._terminal.confirm("Push anyway?")):
            raise ClientError(
                "Nothing was pushed. See the changes with --dry-run, or accept them with --yes.", "declined"
            )

    def _push_source(self, plan: _Plan) -> PushedSource:
        stored, upload = plan.stored, plan.preview
        moved_from = stored["path"] if stored and stored["path"] != plan.path else None
        if not self._options.dry_run:
            if stored and moved_from:
                self._project.move(stored["file_id"], plan.path)
            upload = upload and self._upload(plan.source, plan.content, dry_run=False)
        result = "new" if not stored else "updated" if upload else "moved" if moved_from else "unchanged"
        return PushedSource(plan.path, result, moved_from, upload)

    def _add_locales(self, locales: Sequence[Locale]) -> None:
        try:
            self._project.add_target_locales(locales)
        except RefusedError as error:
            self._terminal.note(f"Not all of these locales are among the project's targets: {error}")

    def _push_translations(
        self, targets: Sequence[Target], locales: Sequence[Locale], pushed: Sequence[PushedSource]
    ) -> list[PushedTranslation]:
        options, stored = self._options, self._project.revisions(locales)
        sources = {source.path: source for source in pushed}

        def push(target: Target) -> PushedTranslation | None:
            source = sources[target.source.path]
            file = stored.get(source.path) or stored.get(source.moved_from or "")
            # A revision is the file's version plus its changes in the locale. So a push that was cut short resumes.
            is_first = not file or file["revisions"][target.tag] == file["version"]
            if not (is_first or options.translations) or not (content := self._checkout.repository.read(target.path)):
                return None
            if not file:  # In a dry run, where there is no source to read it against.
                return PushedTranslation(target.path, target.tag, None)
            query: Query = {
                "locale": target.tag,
                "state": options.state,
                "overwrite": options.overwrite,
                # There, the source's text marks a string as untranslated.
                "source_copies": "skip" if target.source.fallback == "source" else None,
                "dry_run": options.dry_run,
            }
            try:
                report = self._project.import_translations(file["file_id"], content, query)
            except RefusedError as error:
                if error.code != "forbidden" or options.translations:
                    raise
                self._not_allowed.append(target.path)
                return None
            return PushedTranslation(target.path, target.tag, report)

        return self._checkout.each_file("Translations", [t for t in targets if t.source.path in sources], push)
