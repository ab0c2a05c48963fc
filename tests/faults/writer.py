"""The user's writer, and its model of what the index must hold."""

import json
import threading
import time
from collections import Counter

from enricher.errors import EnricherError
from enricher.index.feed import refresh
from tests.support.site import users_fields

INDEX = "documents"
FIRST = ["heat", "wind", "solar", "gas", "coffee", "garden", "steam", "water", "oil", "air", "fuel", "ice"]
SECOND = ["pump", "turbine", "panel", "boiler", "grinder", "hose", "engine", "tank", "filter", "valve", "heater"]


class Writer(threading.Thread):
    """It repeats each write until it is acknowledged, so the model is exact."""

    def __init__(self, cluster, random, keys, pause):
        super().__init__(daemon=True)
        self.cluster, self.random, self.keys, self.pause = cluster, random, keys, pause
        self.model = {}
        self.counts = Counter()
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
            self.counts["conflicts"] += statuses.count(409)
            operations = [
                one for one, status in zip(operations, statuses, strict=True) if status >= 400 and status != 404
            ]
            time.sleep(0.1 if operations else 0)


def compare(cluster, model, extractor):
    """Name every way in which the index differs from the model. The phrases are extracted afresh, here."""
    refresh(cluster, INDEX)
    # In one search, which is a snapshot: paging would miss documents that the workers move meanwhile.
    stored = {hit["_id"]: hit["_source"] for hit in cluster.search(INDEX, {"size": 10_000})["hits"]["hits"]}
    expected = {text: extractor.extract(text).keyphrases for text in {source["text"] for source in stored.values()}}
    differences = {
        "lost": [id_ for id_ in model if id_ not in stored or users_fields(stored[id_]) != model[id_]],
        "resurrected": [id_ for id_ in stored if id_ not in model],
        "stale": [id_ for id_, source in stored.items() if source.get("keyphrases") != expected[source["text"]]],
    }
    return {kind: ids for kind, ids in differences.items() if ids}
