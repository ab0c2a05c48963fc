"""Read documents as they are now, whether or not they are searchable yet."""

from collections.abc import Iterator, Sequence
from typing import Any

from enricher.errors import UnavailableError
from enricher.index.bulk import in_groups
from enricher.index.cluster import Cluster, Json, UnreadableReplyError, path_of
from enricher.index.exactness import parse_decimal, parse_integer
from enricher.index.sizes import READ_SIZE

# A document's id and its routing, if it has one.
Reference = tuple[str, str | None]
# Marks a document of which we have only some fields, and which must therefore not be written.
PARTIAL = "is_partial"


def reference_of(hit: Json) -> Reference:
    return hit["_id"], hit.get("_routing")


def fetch(
    cluster: Cluster, index: str, references: Sequence[Reference], needed: Sequence[str], measured_to: int = -1
) -> Iterator[list[Json]]:
    """The whole of each document that still exists, in groups of a bounded size.

    The documents are of one page of a `ShardReader` that went up to `measured_to`, and are read together. One that
    has changed since may have any size, and is read alone. One whose source we cannot parse has only `needed`.
    """
    heads = read_heads(cluster, index, references)
    if len({head["_seq_no"] for head in heads if head["_seq_no"] <= measured_to}) == 1:
        # A page never ends between documents that share a number, so such a page may be of any size.
        measured_to = -1
    if measured := [reference_of(head) for head in heads if head["_seq_no"] <= measured_to]:
        yield _read_or_halve(cluster, index, measured, needed)
    others = ([reference_of(head)] for head in heads if head["_seq_no"] > measured_to)
    singles = (document for one in others for document in _read_or_halve(cluster, index, one, needed))
    yield from in_groups(singles, lambda document: len(str(document)), READ_SIZE)


def read_heads(cluster: Cluster, index: str, references: Sequence[Reference]) -> list[Json]:
    """The documents that exist, with their numbers and without their sources."""
    # Without the source, a reply leaves out the routing too.
    heads = zip(references, _get(cluster, index, references, _source="false"), strict=True)
    return [head | {"_routing": routing} for (_, routing), head in heads if head]


def read_whole(cluster: Cluster, index: str, references: Sequence[Reference]) -> list[Json]:
    """With their vectors, and with their numbers as they are spelt."""
    params = {"_source_exclude_vectors": "false"} if cluster.may_hide_vectors else {}
    found = _get(cluster, index, references, None, parse_float=parse_decimal, parse_int=parse_integer, **params)
    return list(filter(None, found))


def read_fields(cluster: Cluster, index: str, reference: Reference, fields: Sequence[str]) -> Json | None:
    (found,) = _get(cluster, index, [reference], {"_source": list(fields)})
    return {"_source": {}} | found | {PARTIAL: True} if found else None


def _read_or_halve(cluster: Cluster, index: str, references: Sequence[Reference], needed: Sequence[str]) -> list[Json]:
    """A reply holds each source as its writer sent it, so one that is not JSON spoils the whole."""
    try:
        return read_whole(cluster, index, references)
    except UnreadableReplyError:
        if len(references) == 1:
            # The engine writes a filtered source out itself.
            return list(filter(None, [read_fields(cluster, index, references[0], needed)]))
    half = len(references) // 2
    halves = references[:half], references[half:]
    return [document for some in halves for document in _read_or_halve(cluster, index, some, needed)]


def _get(
    cluster: Cluster, index: str, references: Sequence[Reference], each: Json | None = None, **params: Any
) -> list[Json | None]:
    if not references:
        return []
    wanted = [
        {"_id": id_, **({} if routing is None else {"routing": routing}), **(each or {})} for id_, routing in references
    ]
    documents = cluster.request("POST", path_of(index, "_mget"), {"docs": wanted}, **params)["docs"]
    if len(documents) != len(wanted):
        # A comment at the very end of one source has swallowed the next.
        raise UnreadableReplyError(cluster.url)
    for document in documents:
        kind = document.get("error", {}).get("type")
        if kind not in (None, "index_not_found_exception", "routing_missing_exception"):
            raise UnavailableError(f"Documents of {index} cannot be read now ({kind}).")
    # The name may have become an alias of another index.
    return [document if document.get("found") and document["_index"] == index else None for document in documents]
