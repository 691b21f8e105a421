"""`mindprint serve`."""

from typing import Annotated

import typer

from mindprint.cli.options import AsJson, Principal, local_services

app = typer.Typer()


@app.command(rich_help_panel="Connect")
def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8765,
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    principal: Principal = None,
    as_json: AsJson = False,
) -> None:
    """Serve the HTTP routes, and learn in the background. Local only."""
    import signal
    import sys

    from mindprint.cli.output import note, print_json
    from mindprint.server.server import Server

    del principal  # Each call's key says whose memory it is.
    server = Server(local_services("serve"), host, port)
    note(f"Serving on {server.url}. `mindprint keys create` makes a key. Ctrl-C stops.")
    if as_json:
        print_json({"url": server.url})
        sys.stdout.flush()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run()
