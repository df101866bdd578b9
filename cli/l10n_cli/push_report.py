"""What a push did, in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from l10n_cli import replies
from l10n_cli.terminal import Terminal, counted, shortened

_WHY_KEPT = {
    "edited_here": "it was edited on the server, whose text stays; --overwrite replaces that",
    "superseded": "the server has a newer text, which `l10n pull` fetches",
}


@dataclass(frozen=True, slots=True)
class PushedSource:
    path: str
    result: str  # new, updated, moved or unchanged.
    moved_from: str | None
    upload: replies.Upload | None


@dataclass(frozen=True, slots=True)
class PushedTranslation:
    path: str
    locale: str
    report: replies.TranslationImport | None  # None in a dry run, where the source is new.


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)


def show_sources(terminal: Terminal, sources: Sequence[PushedSource]) -> None:
    for source in sources:
        if source.moved_from:
            terminal.say(f"{source.path}: moved from {source.moved_from}, with its translations")
        if (upload := source.upload) is None:
            continue
        if source.result == "new":
            terminal.say(f"{source.path}: new, {counted(upload['keys'], 'string')}")
            continue
        counts = {"added": upload["added"], "changed": upload["changed"], "obsoleted": upload["obsoleted"]}
        summary = listed(counts | {"restored": upload["restored"], "renamed": upload["renamed"]})
        outdated = f"; {counted(upload['outdated'], 'translation')} outdated" if upload["outdated"] else ""
        terminal.say(f"{source.path}: {summary or 'no string changed'}{outdated}")
        if changes := upload.get("changes"):
            terminal.say(*shortened([f"  + {key}" for key in changes["added"] + changes["restored"]]), colour="green")
            terminal.say(*shortened([f"  ~ {key}" for key in changes["changed"]]), colour="yellow")
            terminal.say(*shortened([f"  - {key}" for key in changes["obsoleted"]]), colour="red")
            if changes["renamed"]:
                terminal.say("  With --carry-renames, a key that was only renamed keeps its translations.")
    if unchanged := sum(source.result == "unchanged" for source in sources):
        terminal.say(f"{counted(unchanged, 'source file')} unchanged.")


def show_translations(terminal: Terminal, translations: Sequence[PushedTranslation]) -> None:
    for pushed in translations:
        if (report := pushed.report) is None:
            terminal.say(f"{pushed.path}: would be imported as {pushed.locale}")
            continue
        counts = {
            "written": report["written"],
            "unchanged": report["unchanged"],
            "raised in state": report["raised"],
            "held at a lower state": report["clamped"],
            "blocked by QA": report["blocked"],
            "in need of attention": report["needs_attention"],
            "not in the source": report["unknown_keys"],
            "not taken": report["kept"] + report["refused"],
        }
        terminal.say(f"{pushed.path} ({pushed.locale}): {listed(counts) or 'no translations'}")
        not_taken = [
            f"  {pushed.path}:{note['line']}: {note['key']}: "
            + (note.get("detail") or _WHY_KEPT.get(reason := note.get("reason", ""), reason))
            for note in report["notes"]
            if note["result"] in ("kept", "refused")
        ]
        terminal.note(*shortened(not_taken))
    if any(pushed.report and pushed.report["blocked"] for pushed in translations):
        terminal.say("`l10n check` lists what QA blocks.")
