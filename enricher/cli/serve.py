"""`enricher serve`."""

from typing import Annotated

from typer import Option

from enricher.cli import options
from enricher.cli.run import exit_on_sigterm


def serve(
    serve_port: Annotated[int | None, Option("--port", help="0 takes any free port.", show_default="8000")] = None,
    serve_host: Annotated[
        str | None, Option("--host", help="Any but loopback needs ENRICHER_SERVE_TOKEN.", show_default="127.0.0.1")
    ] = None,
) -> None:
    """Serve the facet explorer and the HTTP API."""
    settings = options.settings_from(locals())
    from enricher.web.server import serve_until_stopped

    exit_on_sigterm()
    serve_until_stopped(settings)
