"""`mindprint reindex`."""

import typer

from mindprint.cli.options import AsJson, Principal, backend_for

app = typer.Typer()


@app.command(rich_help_panel="Upkeep")
def reindex(principal: Principal = None, as_json: AsJson = False) -> None:
    """Rebuild the search index, such as after changing the embedding model."""
    from mindprint.api.routes.reindex import REINDEX
    from mindprint.cli.jobs import follow
    from mindprint.cli.output import show
    from mindprint.validation import NoFields

    backend = backend_for(principal)
    job = follow(backend, [backend.call(REINDEX, NoFields()).job_id])
    show(job, as_json, lambda _: ["The search index is rebuilt."])
