"""The hidden alias through which we write to an index.

It dies with the index, so a write through it can neither recreate the index nor reach its successor.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from uuid import uuid4

from enricher.index.cluster import Cluster, Json, RejectedError
from enricher.index.description import Description, describe_all


def place_guard(cluster: Cluster, index: Description, field: str, for_removal: bool = False) -> str:
    """Make sure that the index's alias names it alone, and return the alias. A removal has one that no worker knows."""
    usual, removals = (_name(cluster, field, index.settings.uuid + suffix) for suffix in ("", "removal"))
    alias = removals if for_removal else usual
    # A restore under another name, a rollover or the user's own tools can bring aliases along to another index.
    holders = set(cluster.alias_holders(alias))
    strays = _guards_on(cluster, index, field) - {usual, removals}
    actions = [_removing(other, alias) for other in holders - {index.name}]
    actions += [_removing(index.name, stray) for stray in strays]
    if index.name not in holders:
        actions.append({"add": {"index": index.name, "alias": alias, "is_hidden": True}})
    _change_aliases(cluster, actions)
    return alias


@contextmanager
def passing_guard(cluster: Cluster, index: Description, field: str) -> Iterator[str]:
    """An alias for a trial, which leaves nothing behind."""
    alias = _name(cluster, field, uuid4().hex)
    _change_aliases(cluster, [{"add": {"index": index.name, "alias": alias, "is_hidden": True}}])
    try:
        yield alias
    finally:
        # A watcher may have taken it for a stray.
        with suppress(RejectedError):
            _change_aliases(cluster, [_removing(index.name, alias)])


def remove_guards(cluster: Cluster, index: str, field: str, uuid: str = "") -> None:
    """Take our aliases off an index, and the one that was made for it off any other. The index may be gone."""
    present = [one for one in describe_all(cluster, index) if one.name == index]
    placed = {(index, alias) for one in present for alias in _guards_on(cluster, one, field)}
    for own in {_name(cluster, field, life) for life in (uuid, *(one.settings.uuid for one in present)) if life}:
        placed |= {(holder, own) for holder in cluster.alias_holders(own)}
    _change_aliases(cluster, [_removing(*pair) for pair in sorted(placed)])


def _guards_on(cluster: Cluster, index: Description, field: str) -> set[str]:
    return {alias for alias in index.aliases if alias.startswith(_prefix(cluster, field))}


def _removing(index: str, alias: str) -> Json:
    return {"remove": {"index": index, "alias": alias}}


def _change_aliases(cluster: Cluster, actions: list[Json]) -> None:
    if actions:
        cluster.request("POST", "/_aliases", {"actions": actions})


def _prefix(cluster: Cluster, field: str) -> str:
    return f"{cluster.namespace}-guard-{blake2b(field.encode(), digest_size=4).hexdigest()}-"


def _name(cluster: Cluster, field: str, seed: str) -> str:
    return _prefix(cluster, field) + blake2b(seed.encode(), digest_size=8).hexdigest()
