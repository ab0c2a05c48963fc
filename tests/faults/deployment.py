"""Two nodes with 512 MB of heap each, Redis, watchers and workers, and the faults that can strike them."""

import os
import random
import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import redis

from enricher.errors import EnricherError
from enricher.index.cluster import Cluster
from enricher.index.routes import pipeline_name
from enricher.queue.broker import LANES, queue_name
from enricher.servers.opensearch import LocalOpenSearch
from enricher.servers.ports import free_port
from enricher.servers.redis import LocalRedis
from enricher.settings import Settings
from tests.faults import people
from tests.faults.bystander import Bystander
from tests.faults.writer import INDEX, make_profile
from tests.support.commands import COMMAND, Background, eventually
from tests.support.engines import LocalElasticsearch
from tests.support.proxy import Proxy


class Nodes(ExitStack):
    """Only the first node can manage the cluster, so the cluster outlives the second."""

    def __init__(self, version):
        """OpenSearch 2 or 3, or else Elasticsearch."""
        super().__init__()
        port = free_port()
        shared = {
            "discovery.type": None,
            "discovery.seed_hosts": [f"127.0.0.1:{port}"],
            "cluster.name": f"faults-{port}",
        }
        is_opensearch = version.startswith(("2.", "3."))
        server = LocalOpenSearch if is_opensearch else LocalElasticsearch
        voters = "cluster.initial_cluster_manager_nodes" if is_opensearch else "cluster.initial_master_nodes"
        self.first = server(version, shared | {"node.name": "first", "transport.port": port, voters: ["first"]})
        data_only = {
            "node.name": "second",
            "node.roles": ["data", "ingest"],
            "path.repo": self.first.settings["path.repo"],
        }
        self.second = server(version, shared | data_only)
        self.cluster = Cluster(Settings(opensearch_url=self.first.url))

    def __enter__(self):
        self.enter_context(self.first)
        self.enter_context(self.second)
        return self

    def wait_until_whole(self):
        def is_whole():
            with suppress(EnricherError):
                return self.cluster.request("GET", "/_cluster/health", wait_for_status="green", wait_for_nodes=2)

        eventually(is_whole, seconds=240)


class Deployment(ExitStack):
    """Like any supervisor, it starts a process again that was killed. It does nothing else to help."""

    def __init__(self, nodes, writer, worker_command=COMMAND):
        super().__init__()
        self.nodes, self.writer, self.worker_command = nodes, writer, worker_command
        self.request = nodes.cluster.request
        self.snapshots = 0
        self.chance = random.Random(writer.random.random())

    def __enter__(self):
        self.nodes.wait_until_whole()
        self.request("PUT", "/_snapshot/backup", {"type": "fs", "settings": {"location": "backup"}})
        self.recreate_index()
        self.bystander = self.enter_context(Bystander(self.nodes.cluster))
        self.proxy = self.enter_context(Proxy(self.nodes.first.url))
        self.redis = self.enter_context(LocalRedis())
        make_profile().save(profile := Path(self.enter_context(TemporaryDirectory())) / "profile")
        self.settings = Settings(
            opensearch_url=self.proxy.url, redis_url=self.redis.url, workers=2, language="en", profile=str(profile)
        )
        self.worker, self.watcher = self._start_worker(), self._start_watcher()
        eventually(lambda: "is ready" in self.worker.output)
        return self

    def supervise(self):
        """Celery gives up when a process of its pool dies in the moment of starting."""
        if not self.worker.is_running:
            self.worker = self._start_worker()

    def kill_a_pool_child(self):
        children = eventually(lambda: psutil.Process(self.worker.process.pid).children())
        with suppress(psutil.NoSuchProcess):
            children[0].kill()

    def kill_the_worker(self):
        self.worker.stop(patience=0)
        self.worker = self._start_worker()

    def kill_the_watcher(self):
        self.watcher.stop(patience=0)
        self.watcher = self._start_watcher()

    def run_two_watchers(self):
        """The first is frozen until its lease has run out, and then wakes beside its successor."""
        first, self.watcher = self.watcher, self._start_watcher()
        first.process.send_signal(signal.SIGSTOP)
        eventually(lambda: "documents written" in self.watcher.output, seconds=120)
        first.process.send_signal(signal.SIGCONT)
        time.sleep(3)
        first.stop(patience=0)

    def wipe_redis(self):
        self._redis_client().flushall()

    def restart_redis(self):
        self.redis.child.stop(patience=0)
        time.sleep(1)
        self.redis.keep_running()

    def deliver_twice(self):
        os.killpg(self.worker.process.pid, signal.SIGSTOP)
        client, queues = self._redis_client(), [f"{self.settings.namespace}:{queue_name(lane)}" for lane in LANES]
        try:
            for queue, message in eventually(
                lambda: [(one, item) for one in queues for item in client.lrange(one, 0, -1)]
            ):
                client.lpush(queue, message)
                client.rpush(queue, message)
        finally:
            os.killpg(self.worker.process.pid, signal.SIGCONT)

    def answer_429(self):
        self.proxy.refuse = lambda *_: 429 if len(self.proxy.requests) % 3 else None
        time.sleep(3)
        self.proxy.refuse = lambda *_: None

    def block_writes(self):
        for block in ("write", "read_only_allow_delete"):
            self.request("PUT", f"/{INDEX}/_settings", {f"index.blocks.{block}": True})
            time.sleep(1.5)
            self.request("PUT", f"/{INDEX}/_settings", {f"index.blocks.{block}": None})

    def restart_opensearch(self):
        self._restart(self.nodes.first)

    def fail_over(self):
        """Move the primaries to the second node, and kill it."""
        for shard in self.request("GET", f"/_cat/shards/{INDEX}", format="json"):
            if shard["prirep"] == "p" and shard["node"] == "first":
                cancel = {"index": INDEX, "shard": int(shard["shard"]), "node": "first", "allow_primary": True}
                self.request("POST", "/_cluster/reroute", {"commands": [{"cancel": cancel}]})
        self.nodes.wait_until_whole()
        self._restart(self.nodes.second)

    def recreate_index(self):
        with self.writer.lock:
            self.request("DELETE", f"/{INDEX}", ignore_unavailable="true")
            time.sleep(1)
            # This fails if one of our writes has brought the index back.
            self.request("PUT", f"/{INDEX}", {"settings": {"number_of_shards": 2, "number_of_replicas": 1}})
            self.writer.model = {}
            self.nodes.wait_until_whole()

    def restore_a_snapshot(self):
        self.snapshots += 1
        snapshot = f"/_snapshot/backup/{time.time_ns()}"
        with self.writer.lock:
            self.request("PUT", snapshot, {"indices": INDEX, "include_global_state": False}, wait_for_completion="true")
            earlier = dict(self.writer.model)
        time.sleep(2)
        with self.writer.lock:
            self.request(*(("POST", f"/{INDEX}/_close") if self.snapshots % 2 else ("DELETE", f"/{INDEX}")))
            self.request("POST", f"{snapshot}/_restore", {"indices": INDEX}, wait_for_completion="true")
            self.writer.model = earlier
            self.nodes.wait_until_whole()

    def delete_our_pipeline(self):
        with suppress(EnricherError):
            self.request("DELETE", f"/_ingest/pipeline/{pipeline_name(self.nodes.cluster)}")

    def edit_the_rules(self):
        people.edit_rules(self._direct_settings(), self.chance)

    def correct_documents(self):
        people.correct_documents(self._direct_settings(), self.chance)

    def learn_again(self):
        people.learn_again(self._direct_settings())

    def search_in_the_explorer(self):
        people.search(self._direct_settings(), self.chance)

    def _direct_settings(self):
        return Settings(opensearch_url=self.nodes.first.url, redis_url=self.redis.url, workers=1)

    def _restart(self, node):
        with self.bystander.lock:
            node.child.stop(patience=0)
            node.start()
            self.nodes.wait_until_whole()

    def _redis_client(self):
        return redis.Redis.from_url(self.redis.url)

    def _start_worker(self):
        return self.enter_context(Background("worker", env=self.settings.as_environment(), command=self.worker_command))

    def _start_watcher(self):
        watcher = self.enter_context(Background("watch", INDEX, "--fields", "text", env=self.settings.as_environment()))
        eventually(lambda: "Watching" in watcher.output or not watcher.is_running)
        assert watcher.is_running, watcher.output
        return watcher


FAULTS = [
    Deployment.kill_a_pool_child,
    Deployment.kill_the_worker,
    Deployment.kill_the_watcher,
    Deployment.run_two_watchers,
    Deployment.wipe_redis,
    Deployment.restart_redis,
    Deployment.deliver_twice,
    Deployment.answer_429,
    Deployment.block_writes,
    Deployment.restart_opensearch,
    Deployment.fail_over,
    Deployment.recreate_index,
    Deployment.restore_a_snapshot,
    Deployment.delete_our_pipeline,
    Deployment.edit_the_rules,
    Deployment.correct_documents,
    Deployment.learn_again,
    Deployment.search_in_the_explorer,
]
