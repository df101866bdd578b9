"""Writes each translated file where the app expects it, and loses nothing that is only here."""

import hashlib
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import Checkout
from l10n_cli.config import NAME
from l10n_cli.errors import ClientError, Exit, RefusedError
from l10n_cli.layout import Source, Target
from l10n_cli.pull_cache import PullCache, Remembered, stamp
from l10n_cli.push_report import listed
from l10n_cli.releases import find_release
from l10n_cli.terminal import counted, shortened
from l10n_language.locales import Locale


@dataclass(frozen=True, slots=True)
class PullOptions:
    files: Sequence[Path]
    locales: Sequence[str]
    state: str | None
    release: str | None
    dry_run: bool


@dataclass(frozen=True, slots=True)
class Pulled:
    path: str
    locale: str
    result: str  # created, updated, unchanged, or untranslated where there is nothing to make a file of.
    changed: int = 0
    added: int = 0
    kept: list[replies.KeptText] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


class Pull:
    def __init__(self, checkout: Checkout, options: PullOptions) -> None:
        if options.release and options.state:
            raise ClientError("Pass --release or --state, not both: a release holds what was approved.")
        self._checkout, self._options = checkout, options
        self._project, self._terminal = checkout.project, checkout.terminal
        self._state = options.state or checkout.config.state
        self._release = options.release and find_release(checkout, options.release)["id"]
        self._locales = checkout.required_locales(options.locales)
        self._stored = self._project.revisions(self._locales, self._state)
        self._cache = PullCache(checkout.repository.root)
        self._progress: dict[str, dict[str, replies.LocaleProgress]] = {}

    def run(self) -> Exit:
        checkout = self._checkout
        sources = checkout.pushed(checkout.sources(self._options.files), self._stored)
        pulled = checkout.each_file("Pulling", checkout.targets(sources, self._locales), self._pull)
        self._cache.save()
        self._show(pulled)
        self._note_drift(sources, self._locales)
        return checkout.finish({"dry_run": self._options.dry_run, "files": pulled})

    def _pull(self, target: Target) -> Pulled:
        file, local = self._stored[target.source.path], self._checkout.repository.read(target.path)
        terms = (
            file["file_id"],
            file["sha256"],
            target.tag,
            self._release or (self._state, file["revisions"][target.tag]),
        )
        known = self._cache.by_path.get(target.path)
        if local and known and known.stamp == stamp(local, *terms):
            return Pulled(target.path, target.tag, "unchanged", kept=known.kept, skipped=known.skipped)

        content, pulled = self._fetch(target, file["file_id"], local)
        if content and content != local and not self._options.dry_run:
            self._checkout.repository.replace(target.path, local, content)
        if content:
            self._cache.by_path[target.path] = Remembered(stamp(content, *terms), pulled.kept, pulled.skipped)
        return pulled

    def _fetch(self, target: Target, file_id: str, local: bytes | None) -> tuple[bytes | None, Pulled]:
        nothing = None, Pulled(target.path, target.tag, "untranslated")
        is_new = not (local and local.strip())
        if is_new and not self._release:
            if not self._has_translations(target, file_id):
                return nothing
            content = self._project.export(file_id, target.tag, self._state, target.source.fallback)
            return content, Pulled(target.path, target.tag, "created")
        try:
            taking = {"release": self._release} if self._release else {"state": self._state}
            merged = self._project.merge(file_id, target.tag, b"" if is_new else local or b"", taking)
        except RefusedError as error:
            if error.code != "not_in_release":
                raise
            return nothing
        new = merged["content_base64"]
        result = "unchanged" if new is None else "created" if is_new else "updated"
        counts = merged["changed"], merged["added"]
        pulled = Pulled(target.path, target.tag, result, *counts, merged["kept"], merged["skipped"])
        return local if new is None else b64decode(new), pulled

    def _has_translations(self, target: Target, file_id: str) -> bool:
        if target.tag not in self._progress:
            self._progress[target.tag] = self._project.progress(target.tag)
        keys = self._progress[target.tag][file_id]["keys"]
        unapproved = keys["draft"] + keys["reviewed"] + keys["outdated"]
        return keys["approved"] + (unapproved if self._state == "usable" else 0) > 0

    def _show(self, pulled: Sequence[Pulled]) -> None:
        terminal = self._terminal
        for file in pulled:
            if file.result in ("created", "updated"):
                terminal.say(f"{file.path}: {listed({'changed': file.changed, 'added': file.added}) or file.result}")
            kept = [
                f"{file.path}:{text['line']}: kept {text['key']}: the server has "
                + ("another text, and has never seen this one" if text["conflict"] else "never seen this text")
                for text in file.kept
            ]
            terminal.note(*shortened(kept))
            skipped = [f"{file.path}: {key} was not written, as something else stands there" for key in file.skipped]
            terminal.note(*shortened(skipped))
        if kept_texts := [text for file in pulled for text in file.kept]:
            terminal.note("Send local texts with `l10n push --translations`.")
            if any(text["conflict"] for text in kept_texts):
                terminal.note("Where both sides changed, --overwrite keeps yours; delete yours to get the server's.")
        results = [file.result for file in pulled]
        counts = {result: results.count(result) for result in ("created", "updated", "unchanged")}
        summary = listed(counts | {"with nothing to take yet": results.count("untranslated")})
        dry_run = " This was a dry run: nothing was written." if self._options.dry_run else ""
        terminal.say(f"{counted(len(pulled), 'file')}{summary and ': '}{summary}.{dry_run}")

    def _note_drift(self, sources: Sequence[Source], locales: Sequence[Locale]) -> None:
        for source in sources:
            with suppress(ClientError, OSError):
                if (
                    hashlib.sha256(self._checkout.read_source(source)).hexdigest()
                    != self._stored[source.path]["sha256"]
                ):
                    self._terminal.note(f"{source.path} differs from the server's, which the translations are for.")
        if self._checkout.config.locales and not self._options.locales:
            known = {locale.identity_key for locale in locales}
            if more := [
                found.content_form for found in self._project.target_locales() if found.identity_key not in known
            ]:
                self._terminal.note(
                    f"The project also has {', '.join(more)}. To pull that, add it to locales in {NAME}."
                )
