"""Give a process its slot back when its task ends, even if Redis is away at that moment.

kombu frees the slot only after Redis has taken the acknowledgement. With every slot lost that way a worker asks for no
more tasks, so it never notices the broken connection, and stays idle for good.
"""

from kombu.transport import redis, virtual


class _ForgivingQoS(redis.QoS):
    def ack(self, delivery_tag: str) -> None:
        try:
            super().ack(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)

    def reject(self, delivery_tag: str, requeue: bool = False) -> None:
        try:
            super().reject(delivery_tag, requeue)
        finally:
            virtual.QoS.ack(self, delivery_tag)


def free_slots_without_redis() -> None:
    redis.Channel.QoS = _ForgivingQoS
