"""The command's entry point."""

import logging
import os
import sys
from typing import Annotated

import typer

from enricher.cli import curate, demo, evaluate, extract, models, operate, rules, run, serve
from enricher.errors import EnricherError

app = typer.Typer(
    help="Keyphrase facets for any OpenSearch or Elasticsearch index.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"yrank-enricher {version('yrank-enricher')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    pass


for command in (demo.demo, run.run, run.watch, run.worker, serve.serve, extract.extract, extract.explain):
    app.command()(command)
app.command("eval")(evaluate.evaluate)
for step in (curate.preview, curate.learn, curate.topics, curate.tag, rules.rules):
    app.command()(step)
for control in (operate.status, operate.failures, operate.pause, operate.resume, operate.throttle):
    app.command()(control)
for ending in (operate.forget, operate.remove):
    app.command()(ending)
app.add_typer(models.app, name="models")


def main() -> None:
    # gRPC, which the OpenSearch client imports, and the tokenizers would otherwise talk of every fork.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    # The engines take sources nested 1,000 deep, which is more than Python would parse or walk.
    sys.setrecursionlimit(3000)
    # A terminal that cannot show a label must not end the command.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="enricher")
    except EnricherError as error:
        logging.getLogger("enricher").error("Error: %s", error)
        sys.exit(2)
