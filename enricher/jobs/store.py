"""Our durable state, in one hidden index: jobs, progress, parked failures, controls and the watchers' reports."""

import json
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Literal

from enricher.errors import ConfigurationError, UnavailableError, suggest
from enricher.index.cluster import Cluster, Json, RejectedError, path_of
from enricher.index.targets import STATE_SUFFIX
from enricher.jobs.job import Job

STATE_FORMAT = 1
Kind = Literal["job", "controls", "watcher", "progress", "failure", "blob"]
_KEYWORD = {"type": "keyword"}
_PAGE = 500


class Store:
    """A record is found by its kind, its job's id and a name. Only those are indexed; its data is opaque."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._index = cluster.namespace + STATE_SUFFIX
        # Writes go through an alias, so that none can recreate a deleted state index as an ordinary one.
        self._alias = f"{self._index}-writes"

    def create(self) -> None:
        if self.cluster.alias_holders(self._alias):
            return
        body = {
            "settings": {
                "index.hidden": True,
                "index.number_of_shards": 1,
                "index.auto_expand_replicas": "0-1",
                # Against a catch-all template of the user's.
                "index.refresh_interval": "1s",
                "index.default_pipeline": "_none",
                "index.final_pipeline": "_none",
            },
            "mappings": {
                "dynamic": False,
                "properties": {"kind": _KEYWORD, "job": _KEYWORD, "key": _KEYWORD, "data": {"enabled": False}},
            },
        }
        try:
            self.cluster.request("PUT", path_of(self._index), body)
        except RejectedError as error:
            if error.kind != "resource_already_exists_exception":
                raise
        add = {"index": self._index, "alias": self._alias, "is_hidden": True}
        self.cluster.request("POST", "/_aliases", {"actions": [{"add": add}]})

    def drop(self) -> None:
        self.cluster.request("DELETE", path_of(self._index), ignore_unavailable="true")

    def get(self, kind: Kind, job: str, name: str = "") -> Json | None:
        return self.get_many([(kind, job, name)])[0]

    def get_many(self, addresses: Sequence[tuple[Kind, str, str]]) -> list[Json | None]:
        if not addresses:
            return []
        ids = [_key(*address) for address in addresses]
        records = self.cluster.request("POST", path_of(self._index, "_mget"), {"ids": ids})["docs"]
        for record in records:
            if record.get("error", {}).get("type") not in (None, "index_not_found_exception"):
                raise UnavailableError(f"Our state in {self._index} cannot be read now ({record['error']['type']}).")
        return [_data(record) if record.get("found") else None for record in records]

    def put(self, kind: Kind, job: str, data: Json, name: str = "", searchable: bool = False) -> None:
        self.put_many(kind, job, {name: data}, searchable)

    def put_many(self, kind: Kind, job: str, records: dict[str, Json], searchable: bool = False) -> None:
        lines: list[Json] = []
        for name, data in records.items():
            key = _key(kind, job, name)
            lines += [
                {"index": {"_id": key}},
                {"format": STATE_FORMAT, "kind": kind, "job": job, "key": key, "data": data},
            ]
        self._bulk(lines, searchable)

    def delete(self, kind: Kind, job: str, names: Sequence[str] = ("",)) -> None:
        self._bulk([{"delete": {"_id": _key(kind, job, name)}} for name in names], searchable=True)

    def delete_job(self, job: str) -> None:
        """Delete every record of a job."""
        self.make_searchable()
        body = {"query": {"term": {"job": job}}}
        path = path_of(self._index, "_delete_by_query")
        self.cluster.request("POST", path, body, conflicts="proceed", refresh="true", ignore_unavailable="true")

    def make_searchable(self) -> None:
        self.cluster.request("POST", path_of(self._index, "_refresh"), ignore_unavailable="true")

    def pages(self, kind: Kind, job: str | None = None) -> Iterator[list[Json]]:
        body: Json = {"size": _PAGE, "query": _matching(kind, job), "sort": ["key"]}
        while hits := self.cluster.search(self._index, body, ignore_unavailable="true")["hits"]["hits"]:
            yield [_data(hit) for hit in hits]
            if len(hits) < _PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def all(self, kind: Kind, job: str | None = None) -> Iterator[Json]:
        return (record for page in self.pages(kind, job) for record in page)

    def count(self, kind: Kind, job: str) -> int:
        body = {"size": 0, "track_total_hits": True, "query": _matching(kind, job)}
        return self.cluster.search(self._index, body, ignore_unavailable="true")["hits"]["total"]["value"]

    def job(self, id_: str) -> Job | None:
        data = self.get("job", id_)
        return Job(**data) if data else None

    def save_job(self, job: Job) -> None:
        self.put("job", job.id, job.model_dump(mode="json"), searchable=True)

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
        self.put("controls", job, (self.get("controls", job) or {}) | changes)

    def _bulk(self, lines: list[Json], searchable: bool) -> None:
        if not lines:
            return
        body = "".join(json.dumps(line) + "\n" for line in lines)
        path = path_of(self._alias, "_bulk")
        items = self.cluster.request("POST", path, body, require_alias="true", refresh=str(searchable).lower())["items"]
        error = next(filter(None, (result.get("error") for item in items for result in item.values())), None)
        if error:
            raise UnavailableError(f"Our state in {self._index} cannot be written now ({error['type']}).")


def _key(kind: Kind, job: str, name: str) -> str:
    return f"{kind}-{blake2b(json.dumps([job, name]).encode(), digest_size=16).hexdigest()}"


def _matching(kind: Kind, job: str | None) -> Json:
    return {"bool": {"filter": [{"term": {"kind": kind}}, *([{"term": {"job": job}}] if job else [])]}}


def _data(record: Json) -> Json:
    if record["_source"]["format"] > STATE_FORMAT:
        raise ConfigurationError("A newer yrank-enricher has stored its state in this cluster. Upgrade this one.")
    return record["_source"]["data"]
