"""When a watcher that runs `--once` has caught up."""

from collections.abc import Sequence

from enricher.watcher.follower import Follower

GIVE_UP_AFTER = 120
# First all that was written before we began, and then all that was written meanwhile. A busy index has no end.
_LAPS = 2


class CatchUp:
    def __init__(self) -> None:
        # By index UUID and shard, the number up to which all must be done for this lap to end.
        self._finish_lines: dict[tuple[str, int], int] | None = None
        self._laps_done = 0
        self._stuck_since: dict[Follower, float] = {}

    def is_done(self, followers: Sequence[Follower], now: float) -> bool:
        followers = [one for one in followers if not self._is_given_up(one, now)]
        if not all(one.has_all_shards and one.readiness.destination for one in followers):
            return False
        if any(one.has_corrections_to_open for one in followers):
            return False
        shards = {
            (one.settings.uuid, shard): (one.progress.ledgers[shard], checkpoint)
            for one in followers
            for shard, checkpoint in (one.checkpoints or {}).items()
        }
        if self._finish_lines is not None:
            for key, (ledger, _) in shards.items():
                line = self._finish_lines.setdefault(key, ledger.head)
                if ledger.head < line or any(span.low < line for span in ledger.spans()):
                    return False
            self._laps_done += 1
        self._finish_lines = {key: checkpoint.highest for key, (_, checkpoint) in shards.items()}
        return self._laps_done >= _LAPS

    def _is_given_up(self, follower: Follower, now: float) -> bool:
        """Whether we end without this index, which is then among the problems."""
        if not (follower.readiness.obstacle or follower.lacks_a_shard):
            self._stuck_since.pop(follower, None)
        elif now - self._stuck_since.setdefault(follower, now) > GIVE_UP_AFTER:
            return True
        return bool(follower.readiness.refusal or follower.settings.write_block)
