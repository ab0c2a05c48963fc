"""Read the JSON in `mappings/`, renamed for a job's own output field, and our scripts."""

import json
from functools import cache
from importlib.resources import files

from enricher.index.cluster import Json


def load_template(name: str, field: str) -> Json:
    """`field` is safe to put into JSON text: the settings allow only letters, digits, `_` and `-` in it."""
    return json.loads(_text_of(name).replace('"keyphrases', f'"{field}'))


def load_script(*names: str) -> str:
    """These `.painless` files, joined on one line."""
    texts = (files("enricher.index").joinpath(f"{name}.painless").read_text(encoding="utf-8") for name in names)
    return " ".join(" ".join(texts).split())


@cache
def _text_of(template: str) -> str:
    return files("enricher.mappings").joinpath(f"{template}.json").read_text(encoding="utf-8")
