"""QA failures, each at its place in the repository."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import Checkout
from l10n_cli.errors import Exit
from l10n_cli.layout import Target
from l10n_cli.terminal import counted


@dataclass(frozen=True, slots=True)
class Finding:
    path: str
    line: int | None
    locale: str
    key: str
    check: str
    name: str
    blocking: bool
    detail: str


def check(checkout: Checkout, files: Sequence[Path], locales: Sequence[str], *, local: bool, warnings: bool) -> Exit:
    stored, chosen = checkout.project.files(), checkout.required_locales(locales)
    targets = checkout.targets(checkout.pushed(checkout.sources(files), stored), chosen)
    file_ids = {path: file["file_id"] for path, file in stored.items()}
    if local:
        found = checkout.each_file("Checking", targets, lambda t: _in_local_file(checkout, t, file_ids[t.source.path]))
    else:
        found = _on_server(checkout, targets, file_ids, "failed" if warnings else "blocking")
    findings = sorted(
        (finding for findings in found for finding in findings if finding.blocking or warnings),
        key=lambda finding: (finding.path, finding.line or 0, finding.locale),
    )
    for at in findings:
        place, level = f"{at.path}:{at.line}" if at.line else at.path, "error" if at.blocking else "warning"
        line = f"{place}: {level}: {at.key} ({at.locale}): {at.detail} [{at.check} {at.name}]"
        checkout.terminal.say(line, colour="red" if at.blocking else "yellow")
    errors = sum(finding.blocking for finding in findings)
    checkout.terminal.say(
        counted(errors, "error") + (f", {counted(len(findings) - errors, 'warning')}." if warnings else ".")
    )
    return checkout.finish({"findings": findings}, faults_found=errors > 0)


def _findings(path: str, line: int | None, tag: str, key: str, checks: Iterable[replies.Check]) -> list[Finding]:
    return [
        Finding(path, line, tag, key, failed["check"], failed["name"], failed["blocking"], failed["detail"] or "")
        for failed in checks
        if "waiver" not in failed
    ]


def _in_local_file(checkout: Checkout, target: Target, file_id: str) -> list[Finding]:
    """A rehearsed import judges the file's texts, and stores nothing."""
    if not (content := checkout.repository.read(target.path)):
        return []
    query = {"locale": target.tag, "overwrite": "true", "dry_run": "true"}
    findings = []
    for note in checkout.project.import_translations(file_id, content, query)["notes"]:
        place = target.path, note["line"], target.tag, note["key"]
        findings += _findings(*place, note["checks"])
        if note["result"] == "refused":
            findings.append(Finding(*place, "refused", note.get("reason", ""), True, note.get("detail", "")))
    return findings


def _on_server(
    checkout: Checkout, targets: Sequence[Target], file_ids: Mapping[str, str], qa: str
) -> list[list[Finding]]:
    project, tags = checkout.project, list(dict.fromkeys(target.tag for target in targets))
    failing: dict[tuple[str, str], list[replies.StringView]] = defaultdict(list)
    for tag, strings in zip(
        tags, checkout.each("Checking", tags, lambda t: project.failing_strings(t, qa)), strict=True
    ):
        for string in strings:
            failing[string["file_id"], tag].append(string)

    def lines_in(path: str, file_id: str, tag: str | None) -> dict[str, int]:
        content = checkout.repository.read(path)
        return project.lines(file_id, tag, content) if content else {}

    def locate(target: Target) -> list[Finding]:
        """A text that was never pulled is shown at its source."""
        file_id = file_ids[target.source.path]
        strings, here = failing[file_id, target.tag], lines_in(target.path, file_id, target.tag)
        in_source = lines_in(target.source.path, file_id, None) if any(s["path"] not in here for s in strings) else {}
        findings = []
        for string in strings:
            key = string["path"]
            path, line = (target.path, here[key]) if key in here else (target.source.path, in_source.get(key))
            findings += _findings(path, line, target.tag, key, string["failed_checks"])
        return findings

    return checkout.each_file("Locating", [t for t in targets if (file_ids[t.source.path], t.tag) in failing], locate)
