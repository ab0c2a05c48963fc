"""Redis: the Celery queues, and the short-lived facts that the watcher and the workers share.

Everything here can be rebuilt, so losing Redis costs only the work in flight.
"""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import redis
from celery import Celery
from kombu.exceptions import OperationalError
from redis.exceptions import AskError, ClusterCrossSlotError, ClusterDownError

from enricher.errors import ConfigurationError, UnavailableError
from enricher.methods import EXTRACTOR_VERSION
from enricher.queue.connection import connect
from enricher.queue.messages import ENRICH_TASK, Batch, DocumentOutcome, Receipt, WorkerInfo
from enricher.settings import Settings, without_credentials

Lane = Literal["fresh", "push", "backfill"]
# In the order in which workers serve them.
LANES: tuple[Lane, ...] = ("fresh", "push", "backfill")
HEARTBEAT_SECONDS = 2
_WORKER_LIFETIME = 10
_HOUR = 3600
# Well within the socket's timeout.
_LONGEST_BLOCK = 5


def queue_name(lane: Lane) -> str:
    """Each extractor version has its own queues, so that during an upgrade no old worker gets a new job's batch.

    Other applications name the queue for pushes, so that one has no version.
    """
    return lane if lane == "push" else f"{lane}.v{EXTRACTOR_VERSION}"


class Broker:
    def __init__(self, settings: Settings) -> None:
        if settings.redis_url is None:
            raise ConfigurationError(
                "Set ENRICHER_REDIS_URL to the Redis that the watcher and the workers share, or use `enricher run`."
            )
        connection = connect(settings, settings.redis_url.get_secret_value())
        self.url = without_credentials(settings.redis_url.get_secret_value())
        self._prefix = f"{settings.namespace}:"
        self._redis = connection.client
        self.celery = Celery("enricher", set_as_current=False)
        self.celery.conf.update(
            # These two, unlike `broker_url`, are not overridden by a CELERY_BROKER_URL of the user's own application.
            broker_read_url=connection.celery_url,
            broker_write_url=connection.celery_url,
            broker_use_ssl=connection.tls or None,
            broker_transport_options={
                "global_keyprefix": self._prefix,
                "queue_order_strategy": "priority",
                "visibility_timeout": 3 * settings.task_timeout + 10,
                **connection.transport_options,
            },
            task_serializer="json",
            accept_content=["json"],
            task_ignore_result=True,
            task_default_queue=queue_name("fresh"),
            task_publish_retry_policy={"max_retries": 1},
        )

    def ping(self) -> None:
        with self._connected() as client:
            # Redis Cluster answers a PING, but not a command on both queues, such as the one on which workers wait.
            client.exists(*(self._prefix + queue_name(lane) for lane in LANES))

    def send(self, task: str, payload: Mapping[str, Any], lane: Lane, task_id: str | None = None) -> None:
        with self._connected():
            # Redis needs no queue declared. If kombu reconnects while declaring one, it sends on a closed channel.
            self.celery.send_task(
                task, [payload], queue=queue_name(lane), task_id=task_id, argsrepr="", ignore_result=True, declare=[]
            )

    def send_batch(self, batch: Batch, lane: Lane) -> None:
        self.send(ENRICH_TASK, batch.model_dump(mode="json"), lane, batch.id)

    def queue_length(self) -> int:
        with self._connected() as client:
            return sum(client.llen(self._prefix + queue_name(lane)) for lane in LANES)

    def mark_running(self, batch: str, worker: str, seconds: int) -> None:
        with self._connected() as client:
            client.set(f"{self._prefix}running:{batch}", worker, ex=seconds)

    def find_lost(self, batches: Sequence[str]) -> list[str]:
        """Those of the batches that are neither in a queue nor being run by a live worker."""
        alive = {worker.name for worker in self.workers()}
        with self._connected() as client:
            waiting = "".join(
                message for lane in LANES for message in client.lrange(self._prefix + queue_name(lane), 0, 5000)
            )
            runners = client.mget([f"{self._prefix}running:{batch}" for batch in batches])
        return [
            batch
            for batch, runner in zip(batches, runners, strict=True)
            if runner not in alive and batch not in waiting
        ]

    def post_receipt(self, watcher: str | None, receipt: Receipt, seconds: float) -> None:
        """Tell the watcher, if one waits, and add to the totals that the metrics show."""
        with self._connected() as client:
            pipeline = client.pipeline(transaction=False)
            if watcher:
                key = f"{self._prefix}receipts:{watcher}"
                pipeline.rpush(key, receipt.model_dump_json()).expire(key, _HOUR)
            totals = {**receipt.counts, "batches": 1, "seconds": seconds, "troubled": int(receipt.trouble is not None)}
            for name, amount in totals.items():
                pipeline.hincrbyfloat(f"{self._prefix}totals", name, amount)
            pipeline.execute()

    def take_receipts(self, watcher: str, wait: float) -> list[Receipt]:
        key = f"{self._prefix}receipts:{watcher}"
        with self._connected() as client:
            # A timeout of 0 would mean for ever.
            first = client.blpop([key], wait) if wait >= 0.01 else None
            rest, _ = client.pipeline().lrange(key, 0, -1).delete(key).execute()
        return [Receipt.model_validate_json(text) for text in [*(first or ())[1:], *rest]]

    def post_outcomes(self, task_id: str, outcomes: Sequence[DocumentOutcome]) -> None:
        key, text = f"{self._prefix}outcomes:{task_id}", json.dumps([one.model_dump() for one in outcomes])
        with self._connected() as client:
            client.pipeline(transaction=False).rpush(key, text).expire(key, _HOUR).execute()

    def take_outcomes(self, task_id: str, seconds: float) -> list[DocumentOutcome] | None:
        """None if the task has not ended within so many seconds."""
        key, deadline = f"{self._prefix}outcomes:{task_id}", time.monotonic() + seconds
        with self._connected() as client:
            text = client.lpop(key)
            while text is None and (left := deadline - time.monotonic()) >= 0.01:
                _, text = client.blpop([key], min(left, _LONGEST_BLOCK)) or (key, None)
        return text and [DocumentOutcome(**one) for one in json.loads(text)]

    def totals(self) -> dict[str, float]:
        with self._connected() as client:
            return {name: float(amount) for name, amount in client.hgetall(f"{self._prefix}totals").items()}

    def announce(self, worker: WorkerInfo) -> None:
        with self._connected() as client:
            client.hset(f"{self._prefix}workers", worker.name, json.dumps([client.time()[0], worker.model_dump()]))

    def withdraw(self, name: str) -> None:
        with self._connected() as client:
            client.hdel(f"{self._prefix}workers", name)

    def workers(self) -> list[WorkerInfo]:
        """The workers heard from lately, by Redis's own clock."""
        with self._connected() as client:
            (now, _), entries = client.pipeline(transaction=False).time().hgetall(f"{self._prefix}workers").execute()
        alive = []
        for name, entry in sorted(entries.items()):
            seen, info = json.loads(entry)
            if now - seen <= _WORKER_LIFETIME:
                alive.append(WorkerInfo(**info))
            else:
                self.withdraw(name)
        return alive

    def attempts(self, keys: Sequence[str]) -> list[int]:
        """How often each document's extraction began and never ended."""
        with self._connected() as client:
            return [int(count or 0) for count in client.hmget(f"{self._prefix}attempts", keys)] if keys else []

    def set_attempts(self, keys: Sequence[str], count: int) -> None:
        if not keys:
            return
        name = f"{self._prefix}attempts"
        with self._connected() as client:
            if count:
                client.pipeline(transaction=False).hset(name, mapping=dict.fromkeys(keys, count)).expire(
                    name, _HOUR
                ).execute()
            else:
                client.hdel(name, *keys)

    def close(self) -> None:
        self._redis.close()
        self.celery.close()

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        try:
            yield self._redis
        except redis.AuthenticationError:
            raise ConfigurationError(f"Redis at {self.url} refused the password. Check ENRICHER_REDIS_URL.") from None
        except (redis.RedisError, OperationalError, OSError) as error:
            if isinstance(error, (AskError, ClusterCrossSlotError, ClusterDownError)) or "cluster mode" in str(error):
                raise ConfigurationError(
                    f"{self.url} is a Redis Cluster, which we do not support. Use a Redis with cluster mode off, "
                    "alone or under Sentinel."
                ) from None
            remedy = "Start it, or correct ENRICHER_REDIS_URL"
            if isinstance(error, redis.ReadOnlyError):
                # A demoted primary keeps its connections, while its address comes to mean the new one.
                self._redis.connection_pool.disconnect()
                remedy = "If no failover is under way, give ENRICHER_REDIS_URL the primary's address"
            elif isinstance(error, redis.sentinel.MasterNotFoundError):
                remedy = "Check ENRICHER_REDIS_SENTINELS, and that the URL's host is the name of their primary"
            elif "CERTIFICATE" in str(error):
                remedy = "For a private CA, set ENRICHER_REDIS_CA"
            raise UnavailableError(f"Cannot use Redis at {self.url}: {str(error).rstrip('.')}. {remedy}.") from None
