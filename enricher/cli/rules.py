"""`enricher rules`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options

if TYPE_CHECKING:
    from enricher.operations.rule_edits import EditPreview


def rules(
    index: options.Index,
    file: Annotated[Path | None, typer.Argument(help="The new rules. Without it, print the present ones.")] = None,
    yes: options.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the effect.")] = False,
    output_field: options.OutputField = None,
) -> None:
    """Show the effect of new vocabulary rules on a job, then apply them."""
    settings, store = options.connect(output_field=output_field)
    from enricher.jobs.blobs import rules_of
    from enricher.operations.job_choice import choose_job
    from enricher.operations.rule_edits import apply_rules, preview_rules
    from enricher.rules.rules import Rules

    new = Rules.load(file) if file else None
    job = choose_job(store, index, settings.given("output_field"))
    if new is None:
        print(rules_of(store, job).text, end="")
        return
    preview = preview_rules(store, job, new)
    _print_preview(preview)
    if dry_run:
        return
    if preview.effects and not yes:
        typer.confirm("Apply these rules?", abort=True, err=True)
    apply_rules(store, job.id, new, edited_version=job.rules)
    applied = "Applied. The job's watcher rewrites those documents, now or when it next runs."
    print(applied if preview.effects else "Saved.")


def _print_preview(preview: "EditPreview") -> None:
    for effect in preview.effects:
        print(f"{'+' if effect.is_added else '-'} {effect.rule}  ({effect.documents:,} documents)")
    if preview.uncounted:
        print(f"... and {preview.uncounted:,} more")
    print(f"About {preview.documents:,} documents will be rewritten." if preview.effects else "No rule changes.")
