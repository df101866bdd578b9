"""All that the command prints and asks. Text from a server or a file never reaches the terminal as control codes."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import typer

# Control characters, line separators, surrogates, and the marks that reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_LISTED = 10


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], f"  and {rest:,} more; --json lists all"] if rest > 1 else list(lines)


class Terminal:
    """Results go to standard output, as lines or as one JSON value. Everything else goes to standard error."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json

    @property
    def can_ask(self) -> bool:
        return sys.stdin.isatty() and sys.stderr.isatty()

    def say(self, *lines: str, colour: str | None = None) -> None:
        if not self.as_json:
            for line in lines:
                _write(line, colour, err=False)

    def note(self, *lines: str, colour: str | None = "yellow") -> None:
        for line in lines:
            _write(line, colour, err=True)

    def result(self, data: object) -> None:
        if self.as_json:
            print(json.dumps(data, default=asdict))

    def table(self, rows: Sequence[Sequence[str]], left: int = 1) -> None:
        """The first `left` columns hold words, and the others numbers."""
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row))
            self.say("  ".join(cells).rstrip())

    def confirm(self, question: str, *, default: bool = False) -> bool:
        return typer.confirm(printable(question), default=default, err=True)

    def ask(self, question: str, default: str | None = None, *, secret: bool = False) -> str:
        answer = typer.prompt(
            question, default and printable(default), hide_input=secret, show_default=bool(default), err=True
        )
        return str(answer).strip()

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int, str], None]]:
        """Gives a function that takes how much is done by now, and a remark."""
        hidden = not (total and sys.stderr.isatty())
        with typer.progressbar(
            range(total), label=label, file=sys.stderr, hidden=hidden, show_pos=True, width=24
        ) as bar:

            def show(done: int, remark: str) -> None:
                bar.label = f"{label}{printable(remark)}"
                bar.update(done - bar.pos)

            yield show


def _write(line: str, colour: str | None, *, err: bool) -> None:
    if colour and not os.environ.get("NO_COLOR"):
        typer.secho(printable(line), fg=colour, err=err)
    else:
        typer.echo(printable(line), err=err)
