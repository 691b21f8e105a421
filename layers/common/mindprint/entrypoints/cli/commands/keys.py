"""`mindprint keys`."""

from typing import TYPE_CHECKING, Annotated

import typer

from mindprint.entrypoints.cli.options import AsJson, Principal, local_services
from mindprint.entrypoints.cli.output import print_json, print_lines
from mindprint.errors import BadInput

if TYPE_CHECKING:
    from mindprint.runtime.keys import ApiKey
    from mindprint.runtime.services import Services

app = typer.Typer()
keys = typer.Typer(
    help="Make, list and revoke API keys. Local only, or with --stack.", no_args_is_help=True
)
app.add_typer(keys, name="keys", rich_help_panel="Connect")

Stack = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A deployed stack, reached with your AWS credentials."),
]


@keys.command()
def create(
    all_principals: Annotated[
        bool, typer.Option("--all-principals", help="A key that names a principal in each call.")
    ] = False,
    scope: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S",
            help="write, read, sources, private, consent or admin.",
            show_default="the first four",
        ),
    ] = None,
    stack: Stack = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Make a key and print it. It cannot be shown again."""
    from mindprint.memory.caller import DEFAULT_PRINCIPAL, DEFAULT_SCOPES, Scope
    from mindprint.runtime.keys import create_key

    if all_principals and principal is not None:
        raise BadInput("--all-principals, --principal: give one or the other")
    if unknown := sorted(set(scope or ()) - set(Scope)):
        raise BadInput(f"--scope: {unknown[0]} is not one of {', '.join(Scope)}")
    owner = None if all_principals else DEFAULT_PRINCIPAL if principal is None else principal
    scopes = map(Scope, scope) if scope else DEFAULT_SCOPES
    secret, key = create_key(_services(stack), owner, scopes)
    if as_json:
        print_json({"key": secret, **_described(key)})
    else:
        print(secret)


@keys.command("list")
def list_(stack: Stack = None, principal: Principal = None, as_json: AsJson = False) -> None:
    """List the keys of all principals, or of one."""
    from mindprint.runtime.keys import list_keys

    found = [key for key in list_keys(_services(stack)) if principal in (None, key.principal)]
    if as_json:
        print_json({"keys": [_described(key) for key in found], "next": None})
    else:
        print_lines([_line(key) for key in found] or ["No keys yet."])


@keys.command()
def revoke(
    key_id: Annotated[str, typer.Argument(metavar="ID")],
    stack: Stack = None,
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Stop a key from working, at once."""
    from mindprint.runtime.keys import revoke_key

    del principal  # The id alone names a key.
    key = revoke_key(_services(stack), key_id)
    if as_json:
        print_json(_described(key))
    else:
        print_lines([_line(key)])


def _services(stack: str | None) -> "Services":
    from mindprint.bootstrap import services_of_stack

    return local_services("keys") if stack is None else services_of_stack(stack)


def _described(key: "ApiKey") -> dict[str, object]:
    return key.model_dump(mode="json", exclude={"hash"})


def _line(key: "ApiKey") -> str:
    state = "revoked" if key.revoked_at else f"made {key.created_at:%Y-%m-%d}"
    return f"{key.id}  {key.principal or '(all principals)'}  {','.join(key.scopes)}  {state}"
