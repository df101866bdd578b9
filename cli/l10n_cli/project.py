"""One project's routes."""

from collections.abc import Iterable
from typing import cast

from l10n_cli import replies
from l10n_cli.connection import Connection, Query
from l10n_cli.errors import RefusedError
from l10n_cli.layout import Source
from l10n_language.errors import LanguageError
from l10n_language.locales import Locale, parse_locale


class Project:
    def __init__(self, connection: Connection, project_id: str) -> None:
        self.connection, self.id = connection, project_id
        self.url = f"/v1/projects/{project_id}"

    def record(self) -> replies.ProjectRecord:
        return cast(replies.ProjectRecord, self.connection.ask("GET", self.url))

    def files(self) -> dict[str, replies.FileRecord]:
        """By path."""
        return {file["path"]: file for file in self.connection.pages(f"{self.url}/files", "files")}

    def revisions(self, locales: Iterable[Locale], state: str | None = None) -> dict[str, replies.FileRevisions]:
        """By path."""
        query = {"locales": ",".join(locale.content_form for locale in locales) or None, "state": state}
        return {file["path"]: file for file in self.connection.ask("GET", f"{self.url}/revisions", query)["files"]}

    def target_locales(self) -> list[Locale]:
        return self._targets()[0]

    def _targets(self) -> tuple[list[Locale], int]:
        found = self.connection.ask("GET", f"{self.url}/locales")
        try:
            return [parse_locale(target["tag"]) for target in found["locales"]], found["version"]
        except LanguageError:
            raise self.connection.not_ours("a locale that is not valid") from None

    def add_target_locales(self, locales: Iterable[Locale]) -> list[Locale]:
        """Drops none. Returns those that are new."""
        while True:
            targets, version = self._targets()
            known = {target.identity_key for target in targets}
            if not (new := [locale for locale in locales if locale.identity_key not in known]):
                return []
            body = {"locales": [locale.content_form for locale in targets + new]}
            try:
                self.connection.send("PUT", f"{self.url}/locales", body=body, headers={"If-Match": f'"v{version}"'})
            except RefusedError as error:
                if error.code != "precondition_failed" or self._targets()[1] == version:
                    raise
            else:
                return new

    def upload(self, source: Source, content: bytes, *, dry_run: bool, carry_renames: bool = False) -> replies.Upload:
        rule = source.rule
        query: Query = {
            "path": source.path,
            "kind": rule.format.kind,
            "profile": rule.format.profile,
            "dialect": rule.format.dialect,
            "duplicates": rule.duplicates,
            "syntax": rule.syntax,
            "placeholder_pattern": rule.placeholder_pattern,
            "renames": "carry" if carry_renames else None,
            "dry_run": dry_run,
        }
        return cast(replies.Upload, self.connection.ask("POST", f"{self.url}/files", query, content))

    def move(self, file_id: str, path: str) -> None:
        self.connection.send("PATCH", f"{self.url}/files/{file_id}", body={"path": path})

    def delete(self, file_id: str) -> None:
        self.connection.send("DELETE", f"{self.url}/files/{file_id}")

    def import_translations(self, file_id: str, content: bytes, query: Query) -> replies.TranslationImport:
        path = f"{self.url}/files/{file_id}/translations"
        return cast(replies.TranslationImport, self.connection.ask("POST", path, query, content))

    def export(self, file_id: str, tag: str, state: str, fallback: str) -> bytes:
        query = {"locale": tag, "state": state, "fallback": fallback}
        response = self.connection.send("GET", f"{self.url}/files/{file_id}/export", query)
        if not response.headers.get("etag", "").removeprefix("W/").startswith('"r'):
            raise self.connection.not_ours("a page in place of the file")
        return response.content

    def merge(self, file_id: str, tag: str, content: bytes, taking: Query) -> replies.Merge:
        """`taking` names a state or a release."""
        query = {"locale": tag, "unseen": "keep", "report": True, **taking}
        return cast(replies.Merge, self.connection.ask("POST", f"{self.url}/files/{file_id}/merge", query, content))

    def lines(self, file_id: str, tag: str | None, content: bytes) -> dict[str, int]:
        """By the key's path."""
        found = self.connection.ask("POST", f"{self.url}/files/{file_id}/lines", {"locale": tag}, content)
        return cast(dict[str, int], found["lines"])

    def progress(self, tag: str) -> dict[str, replies.LocaleProgress]:
        """By file id."""
        found: replies.Progress = self.connection.ask("GET", f"{self.url}/progress", {"locale": tag})
        return {file["file_id"]: file["locales"][0] for file in found["files"]}

    def failing_strings(self, tag: str, qa: str) -> list[replies.StringView]:
        return list(self.connection.pages(f"{self.url}/strings", "strings", {"locale": tag, "qa": qa}))
