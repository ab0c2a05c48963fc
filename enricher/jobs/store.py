"""Our durable state, in one hidden index: jobs, progress, parked failures, controls and the watchers' reports."""

import json
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from typing import Literal

from enricher.errors import ConfigurationError, UnavailableError, suggest
from enricher.index.bulk import action, send_bulk
from enricher.index.cluster import Cluster, Json, RejectedError, path_of
from enricher.index.targets import STATE_SUFFIX
from enricher.jobs.job import Job

STATE_FORMAT = 1
Kind = Literal["job", "controls", "watcher", "progress", "failure", "blob", "upkeep"]
_KEYWORD = {"type": "keyword"}
_MAPPING = {
    "dynamic": False,
    "properties": {"kind": _KEYWORD, "job": _KEYWORD, "key": _KEYWORD, "data": {"enabled": False}},
}
# The pipelines and the interval are set against a catch-all template of the user's.
_SETTINGS = {
    "index.hidden": True,
    "index.number_of_shards": 1,
    "index.default_pipeline": "_none",
    "index.final_pipeline": "_none",
}
# The first that the cluster allows. It may want a copy in every zone, or forbid so short an interval.
_POLICIES = [
    {"index.auto_expand_replicas": replicas} | interval
    for replicas in ("0-1", "0-all")
    for interval in ({"index.refresh_interval": "1s"}, {})
]
_PAGE = 500
_MOST_RACES = 50


class Store:
    """A record is found by its kind, its job's id and a name. Only those are indexed; its data is opaque."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.index = cluster.namespace + STATE_SUFFIX
        # Writes go through an alias, so that none can recreate a deleted state index as an ordinary one.
        self.alias = f"{self.index}-writes"

    def create(self) -> None:
        if self.cluster.alias_holders(self.alias):
            return
        for attempt, policy in enumerate(_POLICIES, 1):
            try:
                self.cluster.request("PUT", path_of(self.index), {"settings": _SETTINGS | policy, "mappings": _MAPPING})
                break
            except RejectedError as error:
                if error.kind == "resource_already_exists_exception":
                    break
                if error.status != 400 or attempt == len(_POLICIES):
                    raise
        add = {"index": self.index, "alias": self.alias, "is_hidden": True}
        self.cluster.request("POST", "/_aliases", {"actions": [{"add": add}]})

    def drop(self) -> None:
        self.cluster.request("DELETE", path_of(self.index), ignore_unavailable="true")

    def get(self, kind: Kind, job: str, name: str = "") -> Json | None:
        return self.get_many([(kind, job, name)])[0]

    def get_many(self, addresses: Sequence[tuple[Kind, str, str]]) -> list[Json | None]:
        return [_data(record) if record.get("found") else None for record in self._records(addresses)]

    def put(self, kind: Kind, job: str, data: Json, name: str = "", searchable: bool = False) -> None:
        self.put_many(kind, job, {name: data}, searchable)

    def put_many(self, kind: Kind, job: str, records: dict[str, Json], searchable: bool = False) -> None:
        self._write([_writing("index", kind, job, name, data) for name, data in records.items()], searchable)

    def change(self, kind: Kind, job: str, decide: Callable[[Json | None], Json]) -> Json:
        """Compare-and-set: `decide` gets the present record, and is asked again if another was stored meanwhile."""
        for _ in range(_MOST_RACES):
            (record,) = self._records([(kind, job, "")])
            present = _data(record) if record.get("found") else None
            data = decide(present)
            verb, condition = ("create", {}) if present is None else ("index", _unchanged_since(record))
            if data == present or self._write([_writing(verb, kind, job, "", data, condition)], searchable=True):
                return data
        raise UnavailableError(f"Too many are changing the job {job} at once. Try again.")

    def delete(self, kind: Kind, job: str, names: Sequence[str] = ("",)) -> None:
        self._write([action("delete", {"_id": _key(kind, job, name)}) for name in names], searchable=True)

    def plan_deletion(self, kind: Kind, job: str, names: Sequence[str]) -> Callable[[], object]:
        """Return a function that deletes those of the records that nobody has stored again since this call."""
        records = self._records([(kind, job, name) for name in names], _source="false")
        actions = [action("delete", {"_id": one["_id"]} | _unchanged_since(one)) for one in records if one.get("found")]
        return lambda: self._write(actions, searchable=False)

    def delete_job(self, job: str) -> None:
        """Delete every record of a job."""
        self.make_searchable()
        body = {"size": _PAGE, "query": {"term": {"job": job}}, "_source": False}
        while hits := self.cluster.search(self.index, body, ignore_unavailable="true")["hits"]["hits"]:
            self._write([action("delete", {"_id": hit["_id"]}) for hit in hits], searchable=True)

    def make_searchable(self) -> None:
        self.cluster.request("POST", path_of(self.index, "_refresh"), ignore_unavailable="true")

    def pages(self, kind: Kind, job: str | None = None) -> Iterator[list[Json]]:
        body: Json = {"size": _PAGE, "query": _matching(kind, job), "sort": ["key"]}
        while hits := self.cluster.search(self.index, body, ignore_unavailable="true")["hits"]["hits"]:
            yield [_data(hit) for hit in hits]
            if len(hits) < _PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def all(self, kind: Kind, job: str | None = None) -> Iterator[Json]:
        return (record for page in self.pages(kind, job) for record in page)

    def count(self, kind: Kind, job: str) -> int:
        body = {"size": 0, "track_total_hits": True, "query": _matching(kind, job)}
        return self.cluster.search(self.index, body, ignore_unavailable="true")["hits"]["total"]["value"]

    def job(self, id_: str) -> Job | None:
        data = self.get("job", id_)
        return Job(**data) if data else None

    def jobs(self, index: str | None = None) -> list[Job]:
        """All jobs, or those started under this name, of which there must be one."""
        jobs = sorted((Job(**data) for data in self.all("job")), key=lambda job: job.id)
        named = [job for job in jobs if index in (None, job.index)]
        if index and not named:
            remedy = (
                suggest(index, (job.index for job in jobs)) or f" Start one with `enricher run {index} --fields ...`."
            )
            raise ConfigurationError(f"There is no job for {index!r} on {self.cluster.url}.{remedy}")
        return named

    def change_controls(self, job: str, **changes: object) -> None:
        self.change("controls", job, lambda controls: (controls or {}) | changes)

    def _records(self, addresses: Sequence[tuple[Kind, str, str]], _source: str = "true") -> list[Json]:
        if not addresses:
            return []
        ids = [_key(*address) for address in addresses]
        records = self.cluster.request("POST", path_of(self.index, "_mget"), {"ids": ids}, _source=_source)["docs"]
        for record in records:
            if record.get("error", {}).get("type") not in (None, "index_not_found_exception"):
                raise UnavailableError(f"Our state in {self.index} cannot be read now ({record['error']['type']}).")
        return records

    def _write(self, actions: list[str], searchable: bool) -> bool:
        """Return whether the conditions of all the actions held."""
        refresh = str(searchable).lower()
        results = list(send_bulk(self.cluster, self.alias, actions, require_alias="true", refresh=refresh))
        for result in results:
            if "error" in result and result["status"] != 409:
                raise UnavailableError(f"Our state in {self.index} cannot be written now ({result['error']['type']}).")
        return all(result["status"] != 409 for result in results)


def _writing(verb: str, kind: Kind, job: str, name: str, data: Json, condition: Json | None = None) -> str:
    key = _key(kind, job, name)
    record = {"format": STATE_FORMAT, "kind": kind, "job": job, "key": key, "data": data}
    return action(verb, {"_id": key} | (condition or {}), record)


def _unchanged_since(record: Json) -> Json:
    return {"if_seq_no": record["_seq_no"], "if_primary_term": record["_primary_term"]}


def _key(kind: Kind, job: str, name: str) -> str:
    return f"{kind}-{blake2b(json.dumps([job, name]).encode(), digest_size=16).hexdigest()}"


def _matching(kind: Kind, job: str | None) -> Json:
    return {"bool": {"filter": [{"term": {"kind": kind}}, *([{"term": {"job": job}}] if job else [])]}}


def _data(record: Json) -> Json:
    if record["_source"]["format"] > STATE_FORMAT:
        raise ConfigurationError("A newer yrank-enricher has stored its state in this cluster. Upgrade this one.")
    return record["_source"]["data"]
