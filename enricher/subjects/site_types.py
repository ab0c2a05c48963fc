"""Kinds of site, each with the tags that its editors typically use. `data/README.md` describes the files."""

from functools import cache
from importlib.resources import files


@cache
def load_site_types() -> dict[str, list[str]]:
    """The English tags of each kind of site, the most used first."""
    site_types = {}
    folder = files("enricher.subjects").joinpath("data", "site_types")
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        for line in file.read_text(encoding="utf-8").splitlines():
            name, tags = line.split("|")
            site_types[name.strip()] = [tag.strip() for tag in tags.split(",")]
    return site_types
