"""Follow an index's changes by sequence number, one shard at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from enricher.errors import UnavailableError
from enricher.index.bulk import in_groups
from enricher.index.cluster import BreakerError, Cluster, Json, path_of
from enricher.index.sizes import READ_SIZE, Measurer, size_of
from enricher.index.targets import chunks

_STATS_FIELDS = ",".join(
    f"indices.*.{path}"
    for path in ("uuid", "shards.*.routing.primary", "shards.*.seq_no", "shards.*.commit.user_data.history_uuid")
)
LARGEST_PAGE = 250
_WIDEST_WINDOW = 10_000_000
# The engines' default `max_result_window`.
_LARGEST_TIE = 10_000


@dataclass(frozen=True)
class Checkpoint:
    # Changes when the shard's numbering starts anew: the index was recreated or restored.
    history: str
    # Every write up to this number is on every copy of the shard, and the next refresh makes it searchable.
    safe: int
    highest: int


def read_checkpoints(cluster: Cluster, indices: Iterable[str]) -> dict[str, dict[int, Checkpoint]]:
    """The checkpoints of each index's primary shards. One that is not running is left out."""
    checkpoints: dict[str, dict[int, Checkpoint]] = {}
    for names in chunks(indices):
        reply = cluster.request("GET", path_of(names, "_stats", "docs"), level="shards", filter_path=_STATS_FIELDS)
        for name, index in reply.get("indices", {}).items():
            checkpoints[name] = {
                int(shard): Checkpoint(
                    f"{index['uuid']}/{copy['commit']['user_data']['history_uuid']}",
                    copy["seq_no"]["global_checkpoint"],
                    copy["seq_no"]["max_seq_no"],
                )
                for shard, copies in index.get("shards", {}).items()
                for copy in copies
                if copy["routing"]["primary"] and "seq_no" in copy and "commit" in copy
            }
    return checkpoints


def by_seq_no(order: str) -> list[Json]:
    """An index that has no mapping yet does not know even this field."""
    return [{"_seq_no": {"order": order, "unmapped_type": "long"}}]


def only_shard(cluster: Cluster, shard: int) -> str:
    """A `preference`. Under segment replication, replicas trail a refresh. Elasticsearch lacks that, and `_primary`."""
    return f"_shards:{shard}" + ("|_primary" if cluster.is_opensearch else "")


def refresh(cluster: Cluster, index: str) -> None:
    shards = cluster.request("POST", path_of(index, "_refresh"))["_shards"]
    if shards["failed"] or not shards["successful"]:
        raise UnavailableError(f"Not every shard of {index} could be refreshed.")


@dataclass(frozen=True)
class Page:
    """All the matching documents in (low, high] of one shard.

    Their whole sources fit into one read, unless they all share one number: a shrunk index has each number once for
    each of its former shards.
    """

    hits: list[Json]
    low: int
    high: int


class ShardReader:
    """Reads a range of sequence numbers from its newest end, a page at a time.

    A search costs as much as its range holds, however few hits it returns, so each one looks through a narrow window.
    The window widens over sparse stretches, and the page shrinks when documents are large.
    """

    def __init__(self, cluster: Cluster, index: str, shard: int, fields: Sequence[str]) -> None:
        self._cluster = cluster
        self._measurer = Measurer(cluster)
        self._index = index
        self._preference = only_shard(cluster, shard)
        self._source = list(fields) or False
        self._page = 16
        self._window = 4 * LARGEST_PAGE

    def read(self, low: int, high: int, filters: Sequence[Json] = (), most: int = LARGEST_PAGE) -> Page:
        """The newest page of (low, high]."""
        size = min(self._page, most)
        try:
            return self._read(low, high, filters, size)
        except BreakerError:
            self._page = max(size // 2, 1)
            raise

    def _read(self, low: int, high: int, filters: Sequence[Json], size: int) -> Page:
        reached = max(low, high - self._window)
        # One more shows whether the page would end inside a tie.
        measured = self._hits(self._measurer.search, reached, high, filters, {"size": size + 1})
        taken = next(in_groups(measured[:size], size_of, READ_SIZE), [])
        if taken:
            average = sum(map(size_of, measured)) // len(measured)
            self._page = min(LARGEST_PAGE, 4 * self._page, max(READ_SIZE // average, 1))
        if len(taken) < len(measured):
            first_left = measured[len(taken)]["_seq_no"]
            if taken[0]["_seq_no"] == first_left:
                return Page(self._read_tie(first_left, filters, size), first_left - 1, high)
            reached = min(hit["_seq_no"] for hit in taken if hit["_seq_no"] > first_left) - 1
            self._window = max(4 * LARGEST_PAGE, min(self._window, 4 * (high - reached)))
        elif reached > low:
            self._window = min(4 * self._window, _WIDEST_WINDOW)
        # A range can only lose documents meanwhile, so this reply is no larger than was measured.
        return Page(self._sources(reached, high, filters, size) if taken else [], reached, high)

    def _read_tie(self, number: int, filters: Sequence[Json], size: int) -> list[Json]:
        """All the documents that have this number, measured and read a few at a time."""
        tied = self._hits(self._cluster.search, number - 1, number, filters, {"size": _LARGEST_TIE, "_source": False})
        hits = []
        for some in in_groups(tied, lambda _: 1, size):
            measured = self._hits(self._measurer.search, number - 1, number, [_among(some)], {"size": len(some)})
            for group in in_groups(measured, size_of, READ_SIZE):
                hits += self._sources(number - 1, number, [*filters, _among(group)], len(group))
        return hits

    def _sources(self, low: int, high: int, filters: Sequence[Json], size: int) -> list[Json]:
        wanted = {"size": size, "_source": self._source, "version": True}
        return self._hits(self._cluster.search, low, high, filters, wanted)

    def _hits(
        self, search: Callable[..., Json], low: int, high: int, filters: Sequence[Json], wanted: Json
    ) -> list[Json]:
        body = {
            "query": {"bool": {"filter": [{"range": {"_seq_no": {"gt": low, "lte": high}}}, *filters]}},
            "sort": by_seq_no("desc"),
            "seq_no_primary_term": True,
            "track_total_hits": False,
        }
        reply = search(self._index, body | wanted, preference=self._preference)
        if reply["_shards"]["total"] != 1:
            raise UnavailableError(f"A shard of {self._index} is gone.")
        return reply["hits"]["hits"]


def _among(hits: Sequence[Json]) -> Json:
    return {"ids": {"values": [hit["_id"] for hit in hits]}}


def scan_index(cluster: Cluster, index: str, fields: Sequence[str], filters: Sequence[Json] = ()) -> Iterator[Page]:
    """Pages of all the documents that are searchable now."""
    for shard, checkpoint in read_checkpoints(cluster, [index]).get(index, {}).items():
        reader, high = ShardReader(cluster, index, shard, fields), checkpoint.highest
        while high >= 0:
            page = reader.read(-1, high, filters)
            high = page.low
            yield page
