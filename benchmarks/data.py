"""Labelled sets: JSON Lines files whose lines have `id`, `lang`, `title`, `text` and `keyphrases`."""

import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_set(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_sets(folder: Path) -> dict[str, list[Row]]:
    sets = {path.stem: read_set(path) for path in sorted(folder.glob("*.jsonl"))}
    if not sets:
        raise SystemExit(f"{folder} holds no .jsonl file.")
    return sets


def texts_of(row: Row) -> list[str]:
    return [row["title"], row["text"]]


def print_table(header: list[str], rows: list[list[Any]]) -> None:
    """As Markdown, ready for the docs."""
    print("| " + " | ".join(header) + " |\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
