"""Read the JSON in `mappings/`, renamed for a job's own output field, and our scripts."""

import json
from importlib.resources import files

from enricher.index.cluster import Json


def load_template(name: str, field: str) -> Json:
    """`field` is safe to put into JSON text: the settings allow only letters, digits, `_` and `-` in it."""
    text = files("enricher.mappings").joinpath(f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text.replace('"keyphrases', f'"{field}'))


def load_script(*names: str) -> str:
    """These `.painless` files, joined on one line."""
    texts = (files("enricher.index").joinpath(f"{name}.painless").read_text(encoding="utf-8") for name in names)
    return " ".join(" ".join(texts).split())
