import kombu
import pytest
import redis
from enricher.workers.slots import free_slots_without_redis
from kombu.transport.redis import Channel

from enricher.servers.redis import LocalRedis


@pytest.mark.parametrize("is_mended", [False, True], ids=["kombu as it is", "in our worker"])
def test_a_task_that_ends_while_redis_is_away_frees_its_slot(monkeypatch, is_mended):
    monkeypatch.setattr(Channel, "QoS", Channel.QoS)
    if is_mended:
        free_slots_without_redis()
    with LocalRedis() as server, kombu.Connection(f"redis+socket://{server.socket}") as connection:
        queue = connection.SimpleQueue("tasks")
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("task")
        message = queue.get(timeout=10)
        server.child.stop(patience=0)
        with pytest.raises(redis.ConnectionError):
            message.ack()
        assert queue.channel.qos.can_consume() == is_mended
        server.keep_running()
