"""The one bulk writer. It bounds each request in bytes, and gives every action its own result."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from enricher.index.cluster import Cluster, Json, RejectedError, path_of

_REQUEST_BYTES = 5_000_000
_ITEM_FIELDS = ",".join(
    f"items.*.{name}" for name in ("_index", "_id", "_version", "_seq_no", "status", "result", "error")
)
Item = TypeVar("Item")


def action(kind: str, address: Json, body: Json | str | None = None) -> str:
    """The lines of one action. A `body` that is a string is JSON already."""
    head = json.dumps({kind: address}) + "\n"
    return head if body is None else f"{head}{body if isinstance(body, str) else json.dumps(body)}\n"


def send_bulk(cluster: Cluster, index: str, actions: Iterable[str], **params: str) -> Iterator[Json]:
    """Send the actions as it is iterated, and yield their results in order. One that failed has an `error`."""
    for group in in_groups(actions, len, _REQUEST_BYTES):
        yield from _send(cluster, index, group, params)


def in_groups(items: Iterable[Item], size_of: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to at most `most`. A larger item is alone."""
    group: list[Item] = []
    size = 0
    for item in items:
        if group and size + size_of(item) > most:
            yield group
            group, size = [], 0
        group.append(item)
        size += size_of(item)
    if group:
        yield group


def _send(cluster: Cluster, index: str, actions: list[str], params: Json) -> list[Json]:
    try:
        reply = cluster.request("POST", path_of(index, "_bulk"), "".join(actions), filter_path=_ITEM_FIELDS, **params)
    except RejectedError as error:
        # One action can spoil the whole request, and halving finds it.
        if len(actions) == 1:
            return [{"status": error.status, "error": {"type": error.kind, "reason": error.reason}}]
        half = len(actions) // 2
        return _send(cluster, index, actions[:half], params) + _send(cluster, index, actions[half:], params)
    return [result for item in reply["items"] for result in item.values()]
