"""Commands that correct one entry, fact or pattern, and that show what a team sees."""

from typing import Annotated

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, backend_for, call
from mindprint.entrypoints.cli.output import show
from mindprint.errors import BadInput

app = typer.Typer()
_PANEL = "Correct"
EntryId = Annotated[str | None, typer.Option("--entry", metavar="ID", help="The entry.")]
FactId = Annotated[str | None, typer.Option("--fact", metavar="ID", help="The fact.")]
Slug = Annotated[str | None, typer.Option("--pattern", metavar="SLUG", help="The pattern.")]
NewWording = Annotated[str | None, typer.Option(metavar="TEXT", help="For an entry.")]

_MARKS = {
    "confirm": ({"ruling": "confirmed"}, "Confirm an entry, a fact or a pattern as right."),
    "reject": ({"ruling": "rejected"}, "Reject one: it is neither served nor learned again."),
    "share": ({"sharing": "shared"}, "Show its wording to teammates, even if it is private."),
    "hide": ({"sharing": "hidden"}, "Keep it from teammates, even if it is public."),
}


def _add_command(name: str, change: dict[str, str], help_text: str) -> None:
    @app.command(name, help=help_text, rich_help_panel=_PANEL)
    def command(
        entry: EntryId = None,
        fact: FactId = None,
        pattern: Slug = None,
        principal: Principal = None,
        as_json: AsJson = False,
    ) -> None:
        _correct(entry, fact, pattern, principal, as_json, **change)


for _name, (_change, _help) in _MARKS.items():
    _add_command(_name, _change, _help)


@app.command(rich_help_panel=_PANEL)
def reword(
    text: Annotated[
        str | None,
        typer.Argument(help="The entry's position, the fact, or the pattern's template."),
    ] = None,
    entry: EntryId = None,
    fact: FactId = None,
    pattern: Slug = None,
    reasoning: NewWording = None,
    topic: NewWording = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Put it in your own words, which learning then leaves alone."""
    if entry is None and (reasoning is not None or topic is not None):
        raise BadInput("--reasoning, --topic: only an entry has these")
    if text is None and reasoning is None and topic is None:
        raise BadInput('TEXT: give the new wording, as in `reword --entry ID "Rent first."`')
    wording = {"position": text, "reasoning": reasoning, "topic": topic}
    if entry is None:
        wording = {"template" if fact is None else "text": text}
    _correct(entry, fact, pattern, principal, as_json, **wording)


@app.command(rich_help_panel=_PANEL)
def undo(
    what: Annotated[
        list[str], typer.Argument(metavar="WHAT...", help="ruling, wording or sharing.")
    ],
    entry: EntryId = None,
    fact: FactId = None,
    pattern: Slug = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Take back a ruling (confirm, reject), a wording, or a sharing (share, hide)."""
    _correct(entry, fact, pattern, principal, as_json, undo=what)


@app.command("show", rich_help_panel="Look")
def show_one(
    entry: EntryId = None,
    fact: FactId = None,
    pattern: Slug = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Show an entry or a fact with its history, or a pattern with the quotes behind it."""
    from mindprint.entrypoints.api.routes.review import ENTRY, FACT, PATTERN
    from mindprint.entrypoints.cli.rendering import render_entry_detail, render_pattern_detail

    _check_one(entry, fact, pattern)
    if entry is not None:
        show(call(principal, ENTRY, id=entry), as_json, render_entry_detail)
    elif fact is not None:
        show(call(principal, FACT, id=fact), as_json, render_entry_detail)
    else:
        show(call(principal, PATTERN, slug=pattern), as_json, render_pattern_detail)


@app.command(rich_help_panel=_PANEL)
def preview(
    question: Annotated[str | None, typer.Argument(help="Ask this as a teammate.")] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Show what a teammate, whose key has only `read`, would see or be told."""
    from mindprint.entrypoints.api.routes import lists
    from mindprint.entrypoints.api.routes.ask import ASK
    from mindprint.entrypoints.cli.commands.ask import render_answer
    from mindprint.entrypoints.cli.rendering import Preview, render_preview

    teammate = backend_for(principal).as_teammate()
    if question is not None:
        show(teammate.call(ASK, question=question), as_json, render_answer)
        return
    seen = Preview(
        entries=teammate.call(lists.ENTRIES, status="all").entries,
        facts=teammate.call(lists.FACTS, status="all").facts,
        patterns=teammate.call(lists.PATTERNS, status="all").patterns,
        voice=teammate.call(lists.VOICE).voice,
    )
    show(seen, as_json, render_preview)


def _correct(
    entry: str | None,
    fact: str | None,
    pattern: str | None,
    principal: str | None,
    as_json: bool,
    **change: object,
) -> None:
    from mindprint.entrypoints.api.routes.review import CORRECT_ENTRY, CORRECT_FACT, CORRECT_PATTERN
    from mindprint.entrypoints.cli.rendering import render_reviewed

    _check_one(entry, fact, pattern)
    if entry is not None:
        show(call(principal, CORRECT_ENTRY, id=entry, **change), as_json, render_reviewed)
    elif fact is not None:
        show(call(principal, CORRECT_FACT, id=fact, **change), as_json, render_reviewed)
    else:
        show(call(principal, CORRECT_PATTERN, slug=pattern, **change), as_json, render_reviewed)


def _check_one(*named: str | None) -> None:
    if sum(each is not None for each in named) != 1:
        raise BadInput("--entry, --fact, --pattern: give exactly one")
