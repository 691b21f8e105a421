"""`mindprint observe`."""

from pathlib import Path
from typing import Annotated

import typer

from mindprint.cli.options import AsJson, Principal, backend_for

app = typer.Typer()


@app.command(rich_help_panel="Learn")
def observe(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON Lines or JSON.")],
    me: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A speaker who is the principal.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Store nothing.")] = False,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Store messages and learn from them."""
    from mindprint.cli.jobs import conclude, follow
    from mindprint.cli.output import print_json
    from mindprint.importers.json_files import read_json_file
    from mindprint.importers.speakers import principal_speakers
    from mindprint.messages.records import is_own

    read = [read_json_file(path) for path in files]
    names = [principal_speakers({m.speaker for m in messages}, me or []) for messages in read]
    if dry_run:
        shown = [
            message.model_dump(mode="json") | {"own": is_own(message.speaker, own)}
            for messages, own in zip(read, names, strict=True)
            for message in messages
        ]
        print_json({"messages": shown})
        return
    backend = backend_for(principal)
    jobs = [
        job
        for messages, own in zip(read, names, strict=True)
        for job in backend.submit(messages, [], own)
    ]
    conclude(follow(backend, jobs), as_json)
