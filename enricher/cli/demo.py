"""`enricher demo`."""

from pathlib import Path
from typing import Annotated

import typer

from enricher.cli import options
from enricher.cli.run import exit_on_sigterm


def demo(
    file: Annotated[
        Path | None, typer.Argument(help="Your documents, in any format that `extract` reads.", show_default=False)
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Exit after showing the facets.")] = False,
    fields: options.Fields = None,
    language: options.Language = None,
    names: Annotated[bool, typer.Option(help="Also find people, organisations and places.")] = True,
    workers: options.Workers = None,
) -> None:
    """Start a private OpenSearch and Redis, enrich 300 news articles or your file, and show the facets."""
    settings = options.settings_from(locals())
    from enricher.cli.demo_steps import run_demo

    exit_on_sigterm()
    raise typer.Exit(0 if run_demo(file, settings, once) else 1)
