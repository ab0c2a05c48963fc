"""Elasticsearch keeps the vectors of a new index outside its source, and a read leaves them out unless it asks.

We write back what we read, so each kind of vector must be shown to come back, in a trial, before we write to its index.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import uuid4

from enricher.errors import UnavailableError
from enricher.index.bulk import send_bulk
from enricher.index.cluster import Cluster, Json, RejectedError, path_of
from enricher.index.description import Description
from enricher.index.documents import read_whole
from enricher.index.feed import refresh
from enricher.index.routes import Change, keeping_version, pipeline_name

_TYPES = ("dense_vector", "sparse_vector", "rank_vectors")
_SETTING = "index.mapping.exclude_source_vectors"
_TRIAL_SETTINGS = {
    _SETTING: True,
    "index.hidden": True,
    "index.number_of_shards": 1,
    "index.number_of_replicas": 0,
    "index.default_pipeline": "_none",
    "index.final_pipeline": "_none",
}
_DIMENSIONS = 8
# For a cosine, the engine stores a vector's direction and its length apart, and multiplies them again in 32 bits.
_ROUNDING = 1e-6


class VectorKind(NamedTuple):
    type: str
    element_type: str
    is_indexed: bool
    is_nested: bool


def vector_kinds(cluster: Cluster, index: Description) -> tuple[VectorKind, ...]:
    """Those in the index, on an engine that may leave them out of a read."""
    return tuple(sorted(set(_kinds_in(index.mapping, False)))) if cluster.may_hide_vectors else ()


def hides_vectors(cluster: Cluster, index: str) -> bool:
    """The default depends on the release that made the index."""
    params = {"flat_settings": "true", "include_defaults": "true"}
    entry = (cluster.find(path_of(index, "_settings", _SETTING), **params) or {}).get(index, {})
    return (entry.get("defaults", {}) | entry.get("settings", {})).get(_SETTING) != "false"


def why_vectors_not_kept(cluster: Cluster, scratch_prefix: str, kinds: Sequence[VectorKind]) -> str | None:
    """Enrich a document with these kinds of vector, in an index made for that. Our pipeline must be in place."""
    index = f"{scratch_prefix}-trial-{uuid4().hex}"
    mapping = {"dynamic": False, "properties": {f"v{place}": _mapping_of(kind) for place, kind in enumerate(kinds)}}
    source = {f"v{place}": _value_of(kind) for place, kind in enumerate(kinds)}
    try:
        cluster.request("PUT", path_of(index), {"settings": _TRIAL_SETTINGS, "mappings": mapping})
        cluster.request("PUT", path_of(index, "_doc", "1"), source)
        (result,) = send_bulk(cluster, index, [keeping_version(Change(_read(cluster, index)), pipeline_name(cluster))])
        stored = _read(cluster, index)["_source"]
    except RejectedError as error:
        return f"the cluster refuses our trial of its vectors ({error.status} {error.kind})"
    finally:
        cluster.request("DELETE", path_of(index), ignore_unavailable="true")
    if "error" in result:
        return f"the cluster refuses the write in our trial of its vectors ({result['error']['type']})"
    for kind, (name, value) in zip(kinds, source.items(), strict=True):
        if not _is_same(value, stored.get(name)):
            return f"in a trial, a read did not give back a {kind.type} field ({_SETTING})"
    return None


def _kinds_in(mapping: Json, is_nested: bool) -> Iterator[VectorKind]:
    for field in mapping.get("properties", {}).values():
        if field.get("type") in _TYPES:
            yield VectorKind(field["type"], field.get("element_type", "float"), field.get("index", True), is_nested)
        yield from _kinds_in(field, is_nested or field.get("type") == "nested")


def _mapping_of(kind: VectorKind) -> Json:
    field: Json = {"type": kind.type}
    if kind.type != "sparse_vector":
        field |= {"element_type": kind.element_type, "dims": _DIMENSIONS * (8 if kind.element_type == "bit" else 1)}
    if not kind.is_indexed:
        field["index"] = False
    return {"type": "nested", "properties": {"vector": field}} if kind.is_nested else field


def _value_of(kind: VectorKind) -> Any:
    """Its numbers are exact in every element type."""
    is_whole = kind.element_type in ("byte", "bit")
    vector = [place - 3 if is_whole else place - 2.5 for place in range(_DIMENSIONS)]
    value = {"dense_vector": vector, "rank_vectors": [vector, vector[::-1]], "sparse_vector": {"a": 0.5, "b": 2.0}}
    return [{"name": "bare"}, {"vector": value[kind.type]}] if kind.is_nested else value[kind.type]


def _read(cluster: Cluster, index: str) -> Json:
    # Before a refresh, a read would come from the transaction log, which has the source as it was sent.
    refresh(cluster, index)
    for document in read_whole(cluster, index, [("1", None)]):
        return document
    raise UnavailableError(f"A trial document could not be read from {index}.")


def _is_same(sent: Any, read: Any) -> bool:
    if isinstance(sent, dict):
        return isinstance(read, dict) and sent.keys() == read.keys() and all(_is_same(sent[k], read[k]) for k in sent)
    if isinstance(sent, list):
        return isinstance(read, list) and len(sent) == len(read) and all(map(_is_same, sent, read))
    if isinstance(sent, str):
        return sent == read
    return isinstance(read, int | float) and math.isclose(sent, read, rel_tol=_ROUNDING)
