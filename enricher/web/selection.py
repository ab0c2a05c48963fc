"""The parameters that describe a reader's search, and the refusal of any that a route does not know."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request
from pydantic import Field

from enricher.errors import suggest
from enricher.operations.collection import redirected
from enricher.search.browser import Choice, Search
from enricher.search.layout import OUR_FACETS
from enricher.web import limits

_RESERVED = {*OUR_FACETS, *"job q any all page size facets facet find under offset id index text".split()}
_Label = Annotated[str, Field(min_length=1, max_length=limits.LABEL_CHARACTERS)]
_Phrase = Annotated[str, Field(min_length=1, max_length=limits.QUERY_CHARACTERS)]


def _repeated(description: str) -> object:
    return Query(max_length=limits.CHOSEN_VALUES, description=description)


def own_facets(fields: Sequence[str]) -> dict[str, str]:
    """The user's fields by their parameters. A field keeps its name, unless that has a meaning here."""
    return {f"field.{name}" if name in _RESERVED or name.startswith("not_") else name: name for name in fields}


def _own_names(request: Request) -> list[str]:
    return list(own_facets(request.app.state.catalogue.settings.serve_filters))


async def _search(
    request: Request,
    q: Annotated[
        str,
        Query(max_length=limits.QUERY_CHARACTERS, description='Words, `"a phrase"`, `a OR b`, `NOT a` or `-a`.'),
    ] = "",
    topic: Annotated[tuple[_Label, ...], _repeated("A topic's label, or its path: `sport > cricket`.")] = (),
    person: Annotated[tuple[_Label, ...], _repeated("A person's name.")] = (),
    organisation: Annotated[tuple[_Label, ...], _repeated("An organisation's name.")] = (),
    place: Annotated[tuple[_Label, ...], _repeated("A place's name.")] = (),
    phrase: Annotated[tuple[_Phrase, ...], _repeated("A keyphrase, in any case.")] = (),
    any_: Annotated[
        tuple[_Label, ...], Query(alias="any", description="A facet of whose values a document needs only one.")
    ] = (),
    all_: Annotated[
        tuple[_Label, ...], Query(alias="all", description="A facet of whose values a document needs all.")
    ] = (),
) -> Search:
    """The facets above are declared for the reference. Exclusions and the user's own fields are read alike."""
    names = [*OUR_FACETS, *_own_names(request)]
    for parameter, given in (("any", any_), ("all", all_)):
        for name in set(given) - set(names):
            raise HTTPException(422, f"{parameter}: there is no facet {name[:80]!r}.{suggest(name, names)}")
    for name in set(any_) & set(all_):
        raise HTTPException(422, f"any: {name!r} is also given as `all`.")
    modes = dict.fromkeys(any_, True) | dict.fromkeys(all_, False)
    choices = {name: Choice(_values(request, name), _values(request, f"not_{name}"), modes.get(name)) for name in names}
    return Search(q, {name: choice for name, choice in choices.items() if choice != Choice()})


def _values(request: Request, name: str) -> tuple[str, ...]:
    values = tuple(dict.fromkeys(request.query_params.getlist(name)))
    if len(values) > limits.CHOSEN_VALUES or not all(0 < len(value) <= limits.LABEL_CHARACTERS for value in values):
        bounds = f"{limits.CHOSEN_VALUES} values, each of 1 to {limits.LABEL_CHARACTERS:,} characters"
        raise HTTPException(422, f"{name}: give at most {bounds}.")
    return values


async def refuse_unknown_parameters(request: Request) -> None:
    """A misspelt filter would otherwise give a plausible, wrong answer."""
    if not request.query_params:
        return
    operation = request.app.openapi()["paths"][request.scope["route"].path][request.method.lower()]
    known = {parameter["name"] for parameter in operation.get("parameters", ())}
    remedy = ""
    if known.issuperset(OUR_FACETS):
        known |= {prefix + name for name in (*OUR_FACETS, *_own_names(request)) for prefix in ("", "not_")}
        remedy = " To filter by a field of your own, name it in ENRICHER_SERVE_FILTERS."
    for name in sorted(request.query_params.keys() - known):
        raise HTTPException(422, f"{name[:80]}: there is no such parameter.{suggest(name[:80], known)}{remedy}")


def _redirected(request: Request, search: Annotated[Search, Depends(_search)]) -> Search:
    if "topic" not in search.choices:
        return search
    jobs = request.app.state.catalogue
    return redirected(jobs.store, jobs.open(request.query_params.get("job")).job, search)


Searching = Annotated[Search, Depends(_redirected)]
