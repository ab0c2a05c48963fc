"""The user's writer, and its model of what the index must hold."""

import json
import threading
import time
from collections import Counter

from enricher.errors import EnricherError
from enricher.extraction.profile_learning import learn
from enricher.index.feed import refresh
from enricher.jobs.blobs import corrections_of
from enricher.jobs.job import job_id
from enricher.jobs.store import Store
from enricher.profile.topics import Topic, TopicSource
from enricher.settings import ExtractionSettings
from tests.support.site import users_fields

INDEX = "documents"
FIRST = ["heat", "wind", "solar", "gas", "coffee", "garden", "steam", "water", "oil", "air", "fuel", "ice"]
SECOND = ["pump", "turbine", "panel", "boiler", "grinder", "hose", "engine", "tank", "filter", "valve", "heater"]


def make_profile():
    """With a list of topics, so that documents get all three of our fields."""
    topics = [Topic("machines", {}), *(Topic(word, {"en": [word]}, broader=[0]) for word in SECOND[:6])]
    return learn([], ExtractionSettings(), topics=TopicSource(topics))


class Writer(threading.Thread):
    """It repeats each write until it is acknowledged, so the model is exact.

    A third of its documents carry its own counters as external versions. Like a Kafka sink, it takes a rejection of
    such a write for a duplicate and drops it, so any version of ours in the way shows as a lost write.
    """

    def __init__(self, cluster, random, keys, pause):
        super().__init__(daemon=True)
        self.cluster, self.random, self.keys, self.pause = cluster, random, keys, pause
        self.model = {}
        self.counts = Counter()
        self.versions = Counter()
        # Held while the model and the index may differ.
        self.lock = threading.Lock()
        self.should_stop = threading.Event()

    def run(self):
        while not self.should_stop.wait(self.pause):
            with self.lock:
                # Half of the writes go to a few documents, so that they race with ours.
                ids = {str(self.random.randrange(self.random.choice([self.keys // 20, self.keys]))) for _ in range(12)}
                self._send([self._operation(id_) for id_ in sorted(ids)])

    def _operation(self, id_):
        topic = f"{self.random.choice(FIRST)} {self.random.choice(SECOND)}"
        text = {"text": f"The {topic} was installed in the town. Everyone likes the {topic}."}
        stamp = {"stamp": self.counts["operations"]}
        self.counts["operations"] += 1
        kind = self.random.choice(["index", "edit", "edit", "touch", "delete"]) if id_ in self.model else "index"
        address = {"_index": INDEX, "_id": id_}
        if int(id_) % 3 == 0:
            self.versions[id_] += 1
            self.counts["with_external_versions"] += 1
            address |= {"version": self.versions[id_], "version_type": "external"}
            kind = "delete" if kind == "delete" else "index"
        if kind == "delete":
            del self.model[id_]
            return [{"delete": address}]
        if kind == "index":
            self.model[id_] = text | stamp
            return [{"index": address}, self.model[id_]]
        changes = stamp | (text if kind == "edit" else {})
        self.model[id_] = self.model[id_] | changes
        self.counts["updates"] += 1
        return [{"update": address}, {"doc": changes}]

    def _send(self, operations):
        while operations and not self.should_stop.is_set():
            body = "".join(json.dumps(line) + "\n" for operation in operations for line in operation)
            try:
                items = self.cluster.request("POST", "/_bulk", body)["items"]
                statuses = [next(iter(item.values()))["status"] for item in items]
            except EnricherError:
                statuses = [503] * len(operations)
            failed = [pair for pair in zip(operations, statuses, strict=True) if pair[1] >= 400 and pair[1] != 404]
            self.counts["conflicts"] += sum(status == 409 and "update" in one[0] for one, status in failed)
            operations = [one for one, status in failed if status != 409 or "update" in one[0]]
            time.sleep(0.1 if operations else 0)


def compare(cluster, model, extractor):
    """Name every way in which the index differs from the model. The phrases are extracted afresh, here."""
    refresh(cluster, INDEX)
    # In one search, which is a snapshot: paging would miss documents that the workers move meanwhile.
    hits = cluster.search(INDEX, {"size": 10_000})["hits"]["hits"]
    stored = {hit["_id"]: hit["_source"] for hit in hits}
    by_text = {text: extractor.extract(text) for text in {source["text"] for source in stored.values()}}
    store = Store(cluster)
    job = store.job(job_id(INDEX, "keyphrases"))
    expected = {}
    for hit in hits:
        correction = job.correction_of(hit, corrections_of(store, job))
        expected[hit["_id"]] = extractor.faceting.with_correction(by_text[hit["_source"]["text"]], correction)
    differences = {
        "lost": [id_ for id_ in model if id_ not in stored or users_fields(stored[id_]) != model[id_]],
        "resurrected": [id_ for id_ in stored if id_ not in model],
        "stale": [id_ for id_, source in stored.items() if _facets_in(source) != _facets_of(expected[id_])],
    }
    return {kind: ids for kind, ids in differences.items() if ids}


def _facets_in(source):
    return _unordered(source.get("keyphrases")), _unordered(source.get("keyphrases_facets"))


def _facets_of(result):
    return _unordered(result.keyphrases), _unordered(result.facets)


def _unordered(labels):
    """A new edition does not write a document only to change the order of its labels."""
    if isinstance(labels, dict):
        return {name: _unordered(own) for name, own in labels.items()}
    return labels and sorted(labels)
