"""Page through the distinct labels that keyword fields hold. No request costs more than one page of them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from enricher.index.cluster import Cluster, Json, path_of
from enricher.index.targets import chunks

_PAGE = 2000
# Few labels begin with most starts, so the page after a skip is this much smaller, and then grows.
_SHRINKING = 40
_LAST_CHARACTER = "\U0010ffff"


class LabelField(NamedTuple):
    path: str
    # The field to ask: the path itself, or its subfield in indices that guessed its type.
    name: str
    indices: str


def label_fields(cluster: Cluster, indices: Iterable[str], paths: Sequence[str]) -> Iterator[LabelField]:
    """Those of the paths that these concrete indices map."""
    for some in chunks(indices):
        asked = ",".join(f"{root}*" for root in sorted({path.partition(".")[0] for path in paths}))
        reply = cluster.find(path_of(some, "_field_caps"), fields=asked, ignore_unavailable="true") or {}
        for path in paths:
            for name in (path, f"{path}.keyword"):
                if keyword := reply.get("fields", {}).get(name, {}).get("keyword"):
                    # The reply lists indices only where they disagree.
                    yield from (LabelField(path, name, one) for one in chunks(keyword.get("indices", [some])))


def label_pages(
    cluster: Cluster, field: LabelField, starts: Sequence[str] = ("",), preference: str | None = None
) -> Iterator[list[str]]:
    """In order. Between pages it skips ahead to the next label that begins with one of the sorted `starts`."""
    params: Json = {"request_cache": "false", "ignore_unavailable": "true"}
    params |= {"preference": preference} if preference else {}
    short_page = max(_PAGE // _SHRINKING, 1)
    composite: Json = {
        "size": _PAGE if "" in starts else short_page,
        "sources": [{"label": {"terms": {"field": field.name}}}],
    }
    # With no query, the engine walks the field's terms and stops at the page's end, instead of visiting every document.
    body = {"size": 0, "track_total_hits": False, "aggs": {"labels": {"composite": composite}}}
    while True:
        reply = cluster.search(field.indices, body, **params)
        labels = [
            bucket["key"]["label"] for bucket in reply.get("aggregations", {}).get("labels", {}).get("buckets", [])
        ]
        yield labels
        after = _resume_after(labels[-1], starts) if len(labels) == composite["size"] else None
        if after is None:
            return
        composite["after"] = {"label": after}
        has_skipped = after != labels[-1]
        composite["size"] = short_page if has_skipped else min(4 * len(labels), _PAGE)


def _resume_after(last: str, starts: Sequence[str]) -> str | None:
    passed = bisect_right(starts, last)
    if last.startswith(tuple(starts[:passed])):
        return last
    if passed == len(starts):
        return None
    start = starts[passed]
    just_before = start[:-1] + chr(ord(start[-1]) - 1) + _LAST_CHARACTER
    return max(last, just_before)
