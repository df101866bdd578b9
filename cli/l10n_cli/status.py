"""How far each locale is, over the files that l10n.toml names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from l10n_cli.checkout import Checkout
from l10n_cli.errors import Exit
from l10n_cli.project import Project

_CURRENT = ("draft", "reviewed", "approved")


@dataclass(frozen=True, slots=True)
class LocaleStatus:
    locale: str
    strings: int
    translated: int  # Of the current source text, and passing the blocking checks.
    approved: int
    untranslated: int
    outdated: int
    needs_attention: int
    blocked: int
    words_left: int

    def percent(self, count: int) -> float:
        """Rounded down, so that 100 means all."""
        return count * 1000 // self.strings / 10 if self.strings else 100.0


def status(checkout: Checkout, files: Sequence[Path], locales: Sequence[str], fail_under: float | None) -> Exit:
    stored, terminal = checkout.project.files(), checkout.terminal
    file_ids = {stored[source.path]["file_id"] for source in checkout.pushed(checkout.sources(files), stored)}
    tags = [locale.content_form for locale in checkout.required_locales(locales)]
    rows = checkout.each("Counting", tags, lambda tag: _locale_status(checkout.project, tag, file_ids))
    header = "Locale", "Translated", "Approved", "Untranslated", "Outdated", "Attention", "Blocked", "Words left"
    terminal.table([header, *map(_cells, rows)])

    measure = "approved" if checkout.config.state == "approved" else "translated"
    under = [row.locale for row in rows if getattr(row, measure) * 100 < (fail_under or 0) * row.strings]
    if under:
        terminal.note(f"Under {fail_under:g}% {measure}: {', '.join(under)}.", colour="red")
    return checkout.finish({"locales": rows, "under": under}, faults_found=bool(under))


def _locale_status(project: Project, tag: str, file_ids: Collection[str]) -> LocaleStatus:
    files = [progress for file_id, progress in project.progress(tag).items() if file_id in file_ids]
    keys = [file["keys"] for file in files]
    failing = project.failing_strings(tag, "blocking")
    blocked = sum(s["file_id"] in file_ids and s["translation"]["state"] in _CURRENT for s in failing)
    return LocaleStatus(
        tag,
        strings=sum(counts["total"] for counts in keys),
        translated=sum(counts["draft"] + counts["reviewed"] + counts["approved"] for counts in keys) - blocked,
        approved=sum(counts["approved"] for counts in keys),
        untranslated=sum(counts["untranslated"] for counts in keys),
        outdated=sum(counts["outdated"] for counts in keys),
        needs_attention=sum(counts["needs_attention"] for counts in keys),
        blocked=blocked,
        words_left=sum(
            f["words"]["untranslated"] + f["words"]["outdated"] + f["words"]["needs_attention"] for f in files
        ),
    )


def _cells(row: LocaleStatus) -> list[str]:
    counts = row.untranslated, row.outdated, row.needs_attention, row.blocked, row.words_left
    shares = (f"{row.percent(count):.1f}%" for count in (row.translated, row.approved))
    return [row.locale, *shares, *(f"{count:,}" for count in counts)]
