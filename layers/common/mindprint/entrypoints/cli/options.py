"""The options that every command takes, and the way from them to a backend."""

from typing import TYPE_CHECKING, Annotated

import typer

from mindprint.errors import BadInput

if TYPE_CHECKING:
    from mindprint.entrypoints.api.operation import Operation, Q, R
    from mindprint.entrypoints.client.backend import Backend
    from mindprint.runtime.services import Services

Principal = Annotated[
    str | None,
    typer.Option("--principal", metavar="NAME", help="Whose memory.", show_default="me"),
]
AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="TIME", help="Count only what was said by then.")
]
SettingsFile = Annotated[
    str | None, typer.Option("--settings", metavar="FILE", help="Those that `connect` saved.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]


def backend_for(principal: str | None) -> "Backend":
    """The server at MINDPRINT_URL if that is set, else this machine's data."""
    from mindprint.entrypoints.client.backend import open_backend
    from mindprint.runtime.settings import Settings

    return open_backend(Settings.from_environment(), principal)


def local_services(command: str) -> "Services":
    """For a command that has no route."""
    from mindprint.bootstrap import build_services
    from mindprint.runtime.settings import Settings

    settings = Settings.from_environment()
    if settings.url:
        raise BadInput(f"`mindprint {command}` is local only. Unset MINDPRINT_URL to run it.")
    return build_services(settings)


def call(principal: str | None, operation: "Operation[Q, R]", /, **fields: object) -> "R":
    return backend_for(principal).call(operation, **fields)
