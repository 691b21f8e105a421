"""Gathers the commands and runs one.

Modules in `commands/` import nothing that needs Pydantic at the top. The rest is imported inside
the command, so that `--help` stays quick.
"""

import io
import os
import sys

import typer

from mindprint import __version__
from mindprint.entrypoints.cli.commands import (
    ask,
    data,
    hosts,
    keys,
    lists,
    memory_signal,
    observe,
    probe,
    review,
    serve,
    upkeep,
    workspace,
)
from mindprint.entrypoints.cli.output import report_error
from mindprint.errors import BadInput, MindprintError

# The help lists its panels in the order that their first commands are added.
_COMMANDS = (
    observe,
    ask,
    lists,
    hosts,
    serve,
    upkeep,
    data,
    keys,
    memory_signal,
    probe,
    review,
    workspace,
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="mindprint",
        help="Learn how one person thinks, so that an agent can answer for them.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )

    @app.callback(invoke_without_command=True)
    def options(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
        if version:
            print(f"mindprint {__version__}")
            raise typer.Exit

    for module in _COMMANDS:
        app.add_typer(module.app)
    return app


def main() -> None:
    # Under an ASCII locale, or in a pipe on Windows, a name with an accent could not be printed.
    if isinstance(sys.stdout, io.TextIOWrapper) and "PYTHONIOENCODING" not in os.environ:
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        build_app()()
    except MindprintError as error:
        report_error(error, as_json="--json" in sys.argv)
        sys.exit(2 if isinstance(error, BadInput) else 1)
