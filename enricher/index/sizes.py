"""How large documents are, asked of the cluster before any of them is read.

A node holds a whole reply in its heap, and nothing in a request can cap that. So we measure first.
"""

import time
from collections.abc import Sequence
from typing import Any

from enricher.index.cluster import Cluster, Json, RejectedError, TooManyClausesError
from enricher.index.templates import load_script

# The characters of source that one read asks for, unless a single document has more.
READ_SIZE = 2_000_000
# The script samples a very long array, since a loop may run only a million statements.
_MEASURING = {"script_fields": {"size": {"script": load_script("size")}}}
# Where scripts are forbidden, documents are read ten at a time.
_UNMEASURED = READ_SIZE // 10
# Java collects large objects slowly, and a small node that parses them any faster starts to answer 429 to everyone.
_LARGE = 250_000
_LARGE_CHARACTERS_A_SECOND = 10_000_000
_LONGEST_REST = 2


class Measurer:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._may_script = True
        self._rest_until = 0.0

    def search(self, index: str, body: Json, **params: Any) -> Json:
        """Search for hits that have no source, and that `size_of` can size."""
        body = body | {"_source": False}
        time.sleep(max(self._rest_until - time.monotonic(), 0))
        try:
            reply = self._cluster.search(index, body | (_MEASURING if self._may_script else {}), **params)
        except TooManyClausesError:
            raise
        except RejectedError:
            reply = self._cluster.search(index, body, **params)
            self._may_script = False
        large = sum(size for size in map(size_of, reply["hits"]["hits"]) if size > _LARGE)
        self._rest_until = time.monotonic() + min(large / _LARGE_CHARACTERS_A_SECOND, _LONGEST_REST)
        return reply


def size_of(hit: Json) -> int:
    return hit.get("fields", {}).get("size", [_UNMEASURED])[0]


def next_count(sizes: Sequence[int], most: int) -> int:
    """How many to measure after these. A node parses each source that it measures, so large ones go a few at a time."""
    return max(1, min(most, 4 * len(sizes), 2 * READ_SIZE * len(sizes) // max(sum(sizes), 1)))
