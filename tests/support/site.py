"""A user's side of the cluster, and shortcuts for running jobs against it."""

import json
import threading
from contextlib import closing, contextmanager
from uuid import uuid4

from enricher.index.cluster import Cluster, RejectedError, path_of
from enricher.index.our_fields import OurFields
from enricher.jobs.store import Store
from enricher.operations.registration import plan_job, register
from enricher.operations.status import job_status
from enricher.queue.broker import Broker
from enricher.settings import Settings
from enricher.watcher.watcher import Watcher
from tests.support.commands import eventually

OURS = OurFields("keyphrases").names
TOPICS = ["heat pump", "wind turbine", "solar panel", "gas boiler", "coffee grinder", "garden hose"]

# Just over the limit for Chinese.
TOO_LONG = {"text": "热" * 300_001}


def article(topic):
    return {
        "title": f"About the {topic}",
        "text": f"The {topic} was installed in the town. Everyone likes the {topic}.",
    }


def articles(count):
    return {str(number): article(TOPICS[number % len(TOPICS)]) for number in range(count)}


def users_fields(source):
    return {key: value for key, value in source.items() if key not in OURS}


def is_idle(watcher, index):
    """Whether a watcher in another thread has found the index, and has nothing left to do there."""
    follower = watcher.discovery.followers.get(index)
    return bool(follower and follower.progress.ledgers) and not any(follower.progress.spans())


class Site:
    def __init__(self, settings):
        self.settings = settings
        self.cluster = Cluster(settings)
        self.store = Store(self.cluster)
        self.request = self.cluster.request
        self.prefix = f"test-{uuid4().hex[:8]}"
        self.index = f"{self.prefix}-docs"

    def env(self, **changes):
        """Variables for a command with a namespace and a private Redis of its own."""
        url = self.settings.opensearch_url.get_secret_value()
        return {"ENRICHER_OPENSEARCH_URL": url, "ENRICHER_NAMESPACE": self.prefix, "ENRICHER_WORKERS": "1"} | changes

    def create(self, index=None, documents=None, mappings=None, **settings):
        index = index or self.index
        body = {"settings": {"number_of_replicas": 0} | settings, "mappings": mappings or {}}
        self.request("PUT", path_of(index), body)
        if documents:
            self.put(documents, index)
        return index

    def bulk(self, *lines, **params):
        body = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
        reply = self.request("POST", "/_bulk", body, **params)
        assert not reply["errors"], reply
        return reply

    def put(self, documents, index=None, **action):
        lines = [
            ({"index": {"_index": index or self.index, "_id": id_, **action}}, one) for id_, one in documents.items()
        ]
        return self.bulk(*(line for pair in lines for line in pair), refresh="true")

    def patch(self, id_, fields, index=None):
        self.bulk({"update": {"_index": index or self.index, "_id": id_, "retry_on_conflict": 5}}, {"doc": fields})

    def get(self, id_, index=None, **params):
        return self.cluster.find(path_of(index or self.index, "_doc", id_), **params)

    def phrases(self, id_, index=None, **params):
        return self.get(id_, index, **params)["_source"].get("keyphrases")

    def await_phrase(self, id_, phrase, index=None, **params):
        eventually(lambda: phrase in (self.phrases(id_, index, **params) or ()))

    def hits(self, index=None):
        self.request("POST", path_of(index or self.index, "_refresh"))
        body = {"size": 10_000, "seq_no_primary_term": True, "version": True}
        return self.cluster.search(index or self.index, body)["hits"]["hits"]

    def sources(self, index=None):
        return {hit["_id"]: hit["_source"] for hit in self.hits(index)}

    def seq_nos(self, index=None):
        return {hit["_id"]: hit["_seq_no"] for hit in self.hits(index)}

    def versions(self, index=None):
        return {hit["_id"]: hit["_version"] for hit in self.hits(index)}

    def aliases(self, index=None):
        return set(self.request("GET", path_of(index or self.index))[index or self.index]["aliases"])

    def move_aliases(self, old, new, names=None):
        """In one step, as a tool for reindexing does. Without `names`, all of them, which includes ours."""
        aliases = self.request("GET", path_of(old))[old]["aliases"]
        moves = [
            [{"remove": {"index": old, "alias": name}}, {"add": {"index": new, "alias": name} | aliases[name]}]
            for name in names or aliases
        ]
        self.request("POST", "/_aliases", {"actions": [action for move in moves for action in move]})

    def failures(self, index=None):
        return {one["id"]: one["reason"] for one in self.store.all("failure", f"{index or self.index}:keyphrases")}

    def mapping(self, index=None):
        return self.request("GET", path_of(index or self.index, "_mapping"))[index or self.index]["mappings"]

    def set(self, index=None, **settings):
        self.request("PUT", path_of(index or self.index, "_settings"), settings)

    def register(self, index=None, **changes):
        settings = Settings(**dict(self.settings) | {"fields": "title,text"} | changes)
        return register(self.store, plan_job(self.store, index or self.index, settings), settings)

    def run_once(self, index=None, **changes):
        """Run a watcher here until it has caught up, with the session's Celery worker doing the work."""
        job, overdue = self.register(index, **changes), threading.Event()
        alarm = threading.Timer(90, overdue.set)
        alarm.start()
        with closing(Broker(self.settings)) as broker:
            watcher = Watcher(self.store, broker, job, once=True)
            try:
                assert watcher.run(overdue), watcher.problems()
            finally:
                alarm.cancel()
        return watcher

    @contextmanager
    def watching(self, index=None, **changes):
        job, stop = self.register(index, **changes), threading.Event()
        with closing(Broker(self.settings)) as broker:
            watcher = Watcher(Store(Cluster(self.settings)), broker, job, once=False)
            thread = threading.Thread(target=watcher.run, args=[stop])
            thread.start()
            try:
                yield watcher
                assert thread.is_alive()
            finally:
                stop.set()
                thread.join()

    def status(self, index=None):
        self.store.make_searchable()
        return job_status(self.store, self.store.jobs(index or self.index)[0], self.settings)

    def clean_up(self):
        for job in self.store.jobs():
            if job.index.startswith(self.prefix):
                self.store.delete_job(job.id)
        found = self.request("GET", path_of("_resolve", "index", f"{self.prefix}*"), expand_wildcards="all")
        try:
            for stream in found["data_streams"]:
                self.request("DELETE", path_of("_data_stream", stream["name"]))
        except RejectedError as error:
            # Elastic's minimal build cannot delete a data stream, and so not its template either.
            if "no handler found" not in error.reason:
                raise
            return
        names = [index["name"] for index in found["indices"] if "data_stream" not in index]
        for start in range(0, len(names), 50):
            self.request("DELETE", path_of(",".join(names[start : start + 50])))
        for pipeline in self.cluster.find(path_of("_ingest", "pipeline", f"{self.prefix}*")) or {}:
            self.request("DELETE", path_of("_ingest", "pipeline", pipeline))
        for template in (self.cluster.find(path_of("_index_template", f"{self.prefix}*")) or {}).get(
            "index_templates", []
        ):
            self.request("DELETE", path_of("_index_template", template["name"]))
        self.cluster.close()
