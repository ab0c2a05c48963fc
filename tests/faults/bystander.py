"""The writer of an index that is none of our business. Nothing that we do may fail one of its writes."""

import threading

from enricher.errors import EnricherError

INDEX = "bystander"


class Bystander(threading.Thread):
    def __init__(self, cluster):
        super().__init__(daemon=True)
        self.cluster = cluster
        self.writes, self.failures = 0, []
        # Held while a node is down on purpose.
        self.lock = threading.Lock()
        self.should_stop = threading.Event()

    def __enter__(self):
        self.cluster.request("PUT", f"/{INDEX}/_doc/first", {"count": 0})
        self.start()
        return self

    def __exit__(self, *_):
        self.should_stop.set()
        self.join()

    def run(self):
        while not self.should_stop.wait(0.1):
            with self.lock:
                self.writes += 1
                try:
                    self.cluster.request("PUT", f"/{INDEX}/_doc/{self.writes % 100}", {"count": self.writes})
                except EnricherError as error:
                    self.failures.append(str(error))
