"""Enrich one batch of documents: read, extract, and write back."""

import signal
import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from enricher.errors import EnricherError, place_of
from enricher.extraction.extractor import Extractor
from enricher.extraction.result import Extraction
from enricher.index.cluster import Json
from enricher.index.documents import Reference, fetch, reference_of
from enricher.index.routes import Change
from enricher.index.writeback import Destination, Outcome, write
from enricher.jobs.blobs import corrections_of
from enricher.jobs.extractors import extractor_for
from enricher.jobs.failures import park
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.write_pause import why_writes_pause
from enricher.models import installed_languages
from enricher.operations.corrections import note_returns
from enricher.queue.broker import Broker
from enricher.queue.messages import DocumentOutcome, Receipt, Status

# The first attempt is shared with the rest of a batch, so only the later ones prove anything.
MOST_ATTEMPTS = 3
_DOCUMENTS_AT_ONCE = 50
_NOT_OURS = (
    "its {field} came without our {meta}, so it may be your writer's own. Have the writer leave it out, or keep "
    "both; or use another --output-field"
)


class Enrichment:
    """The work on one batch. Running it twice, or beside a twin, does no harm."""

    def __init__(self, store: Store, broker: Broker, job: Job, destination: Destination, task_timeout: int) -> None:
        self._store = store
        self._broker = broker
        self._job = job
        self._destination = destination
        # First, since the next correction deletes them, and an extractor may take a while to load.
        self._corrections = corrections_of(store, job)
        self._extractor = extractor_for(store, job)
        # No document is begun after a quarter of the task's time, and none may take over half of it. That leaves
        # time for the write. The watcher hands out again whatever is left.
        self._last_start = time.monotonic() + task_timeout / 4
        self._seconds_each = task_timeout / 2
        self._receipt = Receipt()
        self._counts: Counter[str] = Counter()
        # By id, for each document that was found.
        self.outcomes: dict[str, DocumentOutcome] = {}

    def run(self, stale: Sequence[Reference], departed: Sequence[Reference] = (), seen_to: int = -1) -> Receipt:
        """Enrich the `stale` documents, and take our fields from the `departed`. For `seen_to`, see `Batch`."""
        job, references, leaving = self._job, [*stale, *departed], set(departed)
        needed, found = [*job.deciding_fields, *job.ours.names], 0
        for documents in fetch(self._store.cluster, self._destination.index, references, needed, seen_to):
            found += len(documents)
            for document in documents:
                self._note(document, "waiting")
            self._receipt.highest = max([self._receipt.highest, *(document["_seq_no"] for document in documents)])
            self._clear([one for one in documents if reference_of(one) in leaving], seen_to)
            self._enrich([one for one in documents if reference_of(one) not in leaving])
            if self._receipt.write_pause or self._receipt.trouble or (found < len(references) and self._is_out_of_time):
                break
        else:
            self._counts["superseded"] += len(references) - found
        self._receipt.counts = dict(+self._counts)
        return self._receipt

    @property
    def _is_out_of_time(self) -> bool:
        return time.monotonic() > self._last_start

    def _clear(self, documents: list[Json], seen_to: int) -> None:
        """One that has changed since the watcher saw it may be back in the alias."""
        owned_in = self._job.ours.owned_in
        changes = [Change(one, remove=owned_in(one["_source"])) for one in documents if one["_seq_no"] <= seen_to]
        self._counts["superseded"] += len(documents) - len(changes)
        self._counts["cleared"] += sum(outcome.kind == "written" for outcome in self._apply(changes))

    def _enrich(self, documents: list[Json]) -> None:
        languages, rules = installed_languages(), self._extractor.rules
        stale = []
        for document in documents:
            correction = self._job.correction_of(document, self._corrections)
            if self._job.is_current(document["_source"], languages, rules, correction):
                self._note_done(document, document["_source"][self._job.meta_field].get("reason"))
            else:
                stale.append(document)
        self._counts["current"] += len(documents) - len(stale)
        note_returns(self._store, self._job, stale)
        by_attempts = defaultdict(list)
        for document, attempts in zip(stale, self._broker.attempts(self._attempt_keys(stale)), strict=True):
            by_attempts[attempts].append(document)
        if doomed := by_attempts.pop(MOST_ATTEMPTS, []):
            self._park([(one, "its extraction crashed the worker process, or hung it") for one in doomed])
            self._broker.set_attempts(self._attempt_keys(doomed), 0)
        # The least suspect are written first, so that they are safe if a later one takes this process down.
        for attempts, group in sorted(by_attempts.items()):
            together = [[document] for document in group] if attempts else [group]
            self._write([result for some in together for result in self._extract(some, attempts + 1)])

    def _extract(self, documents: list[Json], attempt: int) -> list[tuple[Json, Extraction]]:
        """Count the attempt before it is made, since a crash leaves no chance to count it afterwards."""
        extractor, keys = self._extractor, self._attempt_keys(documents)
        results: list[tuple[Json, Extraction]] = []
        self._broker.set_attempts(keys, attempt)
        try:
            for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
                results += self._try(extractor, documents[start : start + _DOCUMENTS_AT_ONCE])
                if self._is_out_of_time:
                    break
        finally:
            self._broker.set_attempts(keys, 0)
        return results

    def _try(self, extractor: Extractor, documents: list[Json]) -> list[tuple[Json, Extraction]]:
        """Extract from the documents together or, if that fails, from each alone, to find which is at fault."""
        job, sources = self._job, [document["_source"] for document in documents]
        corrections = [job.correction_of(document, self._corrections) for document in documents]
        try:
            # Together they get only a share of the time, so that enough is left to try each alone.
            with _time_limit(self._seconds_each if len(documents) == 1 else self._seconds_each / 3):
                results = job.extract(extractor, sources, corrections)
                return list(zip(documents, results, strict=True))
        except EnricherError:
            raise  # This worker is at fault, not a document.
        except Exception as error:
            if len(documents) == 1:
                self._park([(documents[0], self._explain(error))])
                return []
        found = []
        for document in documents:
            found += self._try(extractor, [document])
            if self._is_out_of_time:
                break
        return found

    def _explain(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"its extraction took more than {self._seconds_each:g} s, half of task_timeout"
        return f"its extraction raised {place_of(error)}"

    def _write(self, results: list[tuple[Json, Extraction]]) -> None:
        planned, taken, languages = [], [], installed_languages()
        for document, result in results:
            fields = self._job.our_fields(document["_source"], result)
            if self._needs_no_write(document["_source"], fields, languages):
                self._counts["current"] += 1
                self._receipt.confirmed.append((document["_seq_no"], document["_id"]))
                self._note_done(document, result.reason)
                continue
            # Facets go when the job has none any more.
            left_over = tuple(name for name in self._job.ours.owned_in(document["_source"]) if name not in fields)
            change = Change(document, fields, left_over)
            # Our own phrases, carried along without the meta field, lose nothing by being written again.
            foreign = self._job.ours.foreign_values(document["_source"])
            if names := [name for name, value in foreign.items() if value != fields.get(name, value)]:
                taken.append((document, _NOT_OURS.format(field=names[0], meta=self._job.meta_field)))
            else:
                planned.append((change, result))
        self._park(taken)
        for (change, result), outcome in zip(planned, self._apply([change for change, _ in planned]), strict=True):
            if outcome.kind == "written":
                self._counts["skipped" if result.reason else "enriched"] += 1
                self._note_done(change.document, result.reason)
                # The model may have arrived since we looked, so the watcher must see such a document again.
                self._receipt.written += [] if result.lacks_model else [outcome.seq_no]

    def _needs_no_write(self, source: Json, fields: Json, languages: Container[str]) -> bool:
        """Whether it was only written under another edition or correction, and this one gives it the same labels."""
        job = self._job
        is_ours = job.is_current_in_its_edition(source, languages, self._extractor.rules)
        return is_ours and job.ours.has_same_labels(source, fields)

    def _apply(self, changes: list[Change]) -> list[Outcome]:
        """Write, and account for every change that was not written."""
        receipt = self._receipt
        if changes and (pause := why_writes_pause(self._store, self._job.id, self._destination.index)):
            receipt.write_pause = pause
            return [Outcome("later")] * len(changes)
        outcomes = write(self._store.cluster, self._destination, changes, self._job.deciding_fields)
        failures = []
        for change, outcome in zip(changes, outcomes, strict=True):
            receipt.highest = max(receipt.highest, outcome.seq_no)
            if outcome.kind == "superseded":
                self._counts["superseded"] += 1
            elif outcome.kind == "later":
                receipt.trouble = f"it takes no writes of ours now ({outcome.reason})"
            elif outcome.kind == "failed":
                failures.append((change.document, outcome.reason))
        self._park(failures)
        return outcomes

    def _park(self, failures: list[tuple[Json, str]]) -> None:
        park(self._store, self._job, self._destination, failures)
        self._counts["failed"] += len(failures)
        for document, reason in failures:
            self._note(document, "failed", reason)

    def _note_done(self, document: Json, why_skipped: str | None) -> None:
        self._note(document, "skipped" if why_skipped else "enriched", why_skipped)

    def _note(self, document: Json, status: Status, reason: str | None = None) -> None:
        id_ = document["_id"]
        self.outcomes[id_] = DocumentOutcome(id=id_, job=self._job.id, status=status, reason=reason)

    def _attempt_keys(self, documents: list[Json]) -> list[str]:
        scope = f"{self._destination.identity}/{self._job.settings_hash}"
        return [f"{scope}/{reference_of(document)!a}" for document in documents]


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise TimeoutError

    usual_handler = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual_handler)
