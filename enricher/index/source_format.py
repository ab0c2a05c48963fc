"""Tell a source that was sent as JSON from one sent as YAML, CBOR or SMILE.

A read converts those to JSON without a word, rounding their decimals, so what we wrote back would not be what was
stored. Only a search script sees the stored bytes.
"""

from collections.abc import Sequence

from enricher.index.cluster import Cluster, Json, RejectedError
from enricher.index.documents import Reference, reference_of
from enricher.index.templates import load_script

_FIRST_BYTE = {"first": {"script": load_script("first_byte")}}
# An object, white space, a comment or a byte order mark.
_STARTS_OF_JSON = b"{ \t\r\n/\xef"


def are_json(cluster: Cluster, index: str, documents: Sequence[Json]) -> list[bool | None]:
    """None for a document that is not searchable yet. Where the script is refused, all count as JSON."""
    if cluster.may_see_stored_bytes and documents:
        try:
            starts = _first_bytes(cluster, index, documents)
        except RejectedError as error:
            # A 404 is about the index.
            cluster.may_see_stored_bytes = error.status == 404
        else:
            found = (starts.get((reference_of(document), document["_seq_no"])) for document in documents)
            return [None if start is None else start in _STARTS_OF_JSON for start in found]
    return [True] * len(documents)


def _first_bytes(cluster: Cluster, index: str, documents: Sequence[Json]) -> dict[tuple[Reference, int], int]:
    filters = [
        {"ids": {"values": [document["_id"] for document in documents]}},
        {"terms": {"_seq_no": [document["_seq_no"] for document in documents]}},
    ]
    body = {"query": {"bool": {"filter": filters}}, "script_fields": _FIRST_BYTE, "seq_no_primary_term": True}
    # Without `stored_fields`, a search with script fields leaves out the routing.
    body |= {"_source": False, "stored_fields": ["_routing"], "size": len(documents)}
    params: Json = {"preference": "_primary"} if cluster.is_opensearch else {}
    found = cluster.search(index, body, **params)["hits"]
    if found["total"]["value"] > len(documents):
        # Under other routings, other shards have the same ids.
        found = cluster.search(index, body | {"size": found["total"]["value"]}, **params)["hits"]
    return {(reference_of(hit), hit["_seq_no"]): hit["fields"]["first"][0] % 256 for hit in found["hits"]}
