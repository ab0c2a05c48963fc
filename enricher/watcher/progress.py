"""An index's ledgers, and the record from which the next watcher goes on. It does no I/O."""

from collections.abc import Collection, Iterator

from enricher.index.cluster import Json
from enricher.index.feed import Checkpoint
from enricher.index.targets import Target
from enricher.jobs.edition_reach import SeenEdition
from enricher.jobs.job import Job
from enricher.rules.rules import Rules
from enricher.watcher.ledger import Ledger, Span


class Progress:
    def __init__(self, job: Job, target: Target, uuid: str, saved: Json | None, rules: Rules) -> None:
        self._job = job
        self._protections = rules.protections_version
        self._edition = SeenEdition.of(job, rules)
        # Progress counts only for the same settings and the same documents.
        self._heading = {
            "index": target.name,
            "uuid": uuid,
            "scope": {"recipe": job.settings_hash, "filter": target.filter},
        }
        self.saved = saved or {}
        earlier = self.saved if self.saved.get("scope") == self._heading["scope"] else {}
        self._earlier_shards: Json = earlier.get("shards", {})
        # The languages for which every worker has a model.
        self.languages = set(earlier.get("languages", ()))
        # The version and the serial number of the corrections whose documents have been opened.
        self.corrections: str | None = earlier.get("corrections")
        self.corrected_to: int = earlier.get("corrected_to", 0)
        self.ledgers: dict[int, Ledger] = {}
        # For each shard on which an edit of the rules or an edition is unfinished, the number up to which it is due.
        self._sweeping_to: dict[int, int] = {}
        # For each shard that was under another edition, that edition.
        self.seen: dict[int, SeenEdition] = {}

    def spans(self) -> Iterator[Span]:
        return (span for ledger in self.ledgers.values() for span in ledger.spans())

    def advance(self, checkpoints: dict[int, Checkpoint], now: float) -> bool:
        """Take in the shards' checkpoints. Return False if they belong to another life of the index."""
        for shard, checkpoint in checkpoints.items():
            if shard not in self.ledgers:
                self.ledgers[shard] = self._open_ledger(shard, checkpoint)
            ledger = self.ledgers[shard]
            if ledger.history != checkpoint.history or not checkpoint.history.startswith(str(self._heading["uuid"])):
                return False
            ledger.advance(checkpoint.safe, now)
        return True

    def learn_languages(self, languages: Collection[str]) -> None:
        """Look again at the documents that waited for a language which every worker now has."""
        if gained := sorted(set(languages) - self.languages):
            self.reopen(-1, None, {"terms": {self._job.ours.state: [self._job.waiting_state(code) for code in gained]}})
        self.languages = set(languages)

    def reopen(self, low: int, high: int | None, only: Json | None = None) -> None:
        for ledger in self.ledgers.values():
            # What is open as a whole needs no second, narrower search.
            whole = (one for one in ledger.waiting if not (one.rounds or one.only or one.awaits_sweep))
            if not any(one.low <= low and one.high >= ledger.head for one in whole):
                ledger.reopen(low, ledger.head if high is None else high, only)

    def record(self) -> Json:
        shards = {str(shard): self._position(shard, ledger) for shard, ledger in self.ledgers.items()}
        record: Json = self._heading | {"shards": self._earlier_shards | shards, "languages": sorted(self.languages)}
        if self.corrections:
            record |= {"corrections": self.corrections, "corrected_to": self.corrected_to}
        return record

    def _position(self, shard: int, ledger: Ledger) -> Json:
        ranges = ledger.open_ranges()
        position = {"history": ledger.history, "head": ledger.head, "open": ranges, "rules": self._job.rules}
        position |= {"protections": self._protections, "edition": self._job.edition, **self._edition._asdict()}
        is_sweeping = any(low < self._sweeping_to.get(shard, -1) for low, _ in ranges)
        return position | ({"sweeping_to": self._sweeping_to[shard]} if is_sweeping else {})

    def _open_ledger(self, shard: int, checkpoint: Checkpoint) -> Ledger:
        earlier = self._earlier_shards.get(str(shard))
        if not earlier or earlier["history"] != checkpoint.history:
            return Ledger(checkpoint.history, checkpoint.safe, [(-1, checkpoint.safe)] if checkpoint.safe >= 0 else [])
        ledger = Ledger(checkpoint.history, earlier["head"], earlier["open"])
        self._sweeping_to[shard] = earlier.get("sweeping_to", -1)
        if not _is_under(self._job, earlier):
            # A newly protected phrase may be in a text field that is not searchable, so every text must be read.
            are_labels_enough = self._protections in (None, earlier.get("protections"))
            if earlier.get("edition") != self._job.edition:
                self.seen[shard] = SeenEdition(earlier.get("scoring"), earlier.get("topic_rules", {}))
            ledger.reopen(-1, ledger.head, awaits_sweep=are_labels_enough)
            self._sweeping_to[shard] = ledger.head
        return ledger


def has_rules_to_apply(job: Job, record: Json) -> bool:
    """Whether a stored record shows an edit of the rules, an edition or a correction that is still to be done."""
    if record.get("corrections") != job.corrections:
        return True
    return any(not _is_under(job, one) or "sweeping_to" in one for one in record["shards"].values())


def _is_under(job: Job, position: Json) -> bool:
    return (position["rules"], position.get("edition")) == (job.rules, job.edition)
