"""`mindprint demo` and `observe`."""

from typing import Annotated, Any

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal
from mindprint.entrypoints.cli.output import show

app = typer.Typer()
_CHOOSE, _SETTLE = "What to import", "If a file is ambiguous"


@app.command(rich_help_panel="Learn")
def demo(principal: Principal = None, as_json: AsJson = False) -> None:
    """Learn from the bundled messages in a scratch folder, and show the result. Local only."""
    from mindprint.entrypoints.cli.demo import demonstrate, render_demonstration

    show(demonstrate(principal), as_json, render_demonstration)


def _option(name: str, metavar: str, panel: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel)


@app.command(rich_help_panel="Learn")
def observe(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files, folders, zips or git repositories; - is standard input."
        ),
    ],
    me: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The principal's name, address or id. May be repeated."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the messages as read, and store nothing.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before a paid import.")
    ] = False,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private",
            help="Mark all as private, or none. By default direct messages, chat apps' logs, "
            "mail and chats with assistants are private.",
            show_default=False,
            rich_help_panel=_CHOOSE,
        ),
    ] = None,
    since: Annotated[
        str | None, _option("--since", "TIME", _CHOOSE, "Only from this time on, as 2026-01-31.")
    ] = None,
    limit: Annotated[
        int | None, _option("--limit", "N", _CHOOSE, "Only the first N messages.")
    ] = None,
    channel: Annotated[
        list[str] | None,
        _option("--channel", "NAME", _CHOOSE, "Only this channel, chat or label. * is a wildcard."),
    ] = None,
    exclude_channel: Annotated[
        list[str] | None, _option("--exclude-channel", "NAME", _CHOOSE, "Leave this one out.")
    ] = None,
    file_format: Annotated[
        str | None, _option("--format", "NAME", _SETTLE, "Such as notes, transcript or csv.")
    ] = None,
    encoding: Annotated[
        str | None, _option("--encoding", "NAME", _SETTLE, "Such as cp1251.")
    ] = None,
    date_order: Annotated[
        str | None, _option("--date-order", "dmy|mdy|ymd", _SETTLE, "How to read 01/02/03.")
    ] = None,
    column: Annotated[
        list[str] | None,
        _option("--column", "FIELD=HEADING", _SETTLE, "Where a field is, as speaker=Who."),
    ] = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Import messages and learn from them.

    Reads JSON Lines, JSON, CSV, text, Markdown, mail, WebVTT, git history, and the exports of
    ChatGPT, Claude, Claude Code, Codex, Slack, WhatsApp, Telegram, Messenger, Instagram and
    Discord. The format is told from the content.
    """
    from mindprint.entrypoints.cli import importing
    from mindprint.importers.options import ImportOptions
    from mindprint.memory.validation import parse

    given = {
        "me": me or [],
        "since": since,
        "limit": limit,
        "private": private,
        "channels": channel or [],
        "exclude_channels": exclude_channel or [],
        "format": file_format,
        "encoding": encoding,
        "date_order": date_order,
        "columns": dict(each.partition("=")[::2] for each in column or []),
    }
    with importing.reading(files, parse(ImportOptions, given)) as batch:
        if dry_run:
            importing.preview(batch, as_json)
        else:
            importing.learn(batch, principal, may_ask=not yes and "-" not in files, as_json=as_json)
