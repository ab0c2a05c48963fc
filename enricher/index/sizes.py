"""How large documents are, asked of the cluster before any of them is read.

A node holds a whole reply in its heap, and nothing in a request can cap that. So we measure first.
"""

from enricher.index.cluster import Cluster, Json, RejectedError

# The characters of source that one read asks for, unless a single document has more.
READ_SIZE = 2_000_000
_MEASURING = {"script_fields": {"size": {"script": "new HashMap(params._source).toString().length()"}}}
# Where scripts are forbidden, documents are read ten at a time.
_UNMEASURED = READ_SIZE // 10


class Measurer:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._may_script = True

    def search(self, index: str, body: Json, **params: str) -> Json:
        """Search for hits that have no source, and that `size_of` can size."""
        body = body | {"_source": False}
        try:
            return self._cluster.search(index, body | (_MEASURING if self._may_script else {}), **params)
        except RejectedError:
            reply = self._cluster.search(index, body, **params)
            self._may_script = False
            return reply


def size_of(hit: Json) -> int:
    return hit.get("fields", {}).get("size", [_UNMEASURED])[0]
