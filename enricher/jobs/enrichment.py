"""Enrich one batch of documents: read, extract, and write back."""

import time
import traceback
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from enricher.errors import ConfigurationError, EnricherError
from enricher.extractor import Extraction, Extractor
from enricher.index.cluster import Json
from enricher.index.preflight import proves_external_version
from enricher.index.writeback import Change, Destination, Reference, fetch, reference_of, write
from enricher.jobs.broker import Broker
from enricher.jobs.failures import park
from enricher.jobs.job import Job, digest_of_vectors
from enricher.jobs.messages import Receipt
from enricher.jobs.store import Store
from enricher.local.models import installed_languages

# The first attempt is shared with the rest of a batch, so only the later ones prove anything.
MOST_ATTEMPTS = 3


@lru_cache(maxsize=16)
def extractor_for(job: Job) -> Extractor:
    if digest_of_vectors(job.extraction) != job.vectors_digest:
        raise ConfigurationError(f"This worker's {job.extraction.vectors} is not the file that the job began with.")
    return Extractor.from_settings(job.extraction, download=False)


class Enrichment:
    """The work on one batch. Running it twice, or beside a twin, does no harm."""

    def __init__(self, store: Store, broker: Broker, job: Job, destination: Destination, seconds: float) -> None:
        """After `seconds` it starts on no further document, and the watcher hands out the rest again."""
        self._store = store
        self._broker = broker
        self._job = job
        self._destination = destination
        self._deadline = time.monotonic() + seconds
        self._counts: Counter[str] = Counter()
        self._results: list[tuple[Json, Extraction]] = []
        self._failures: list[tuple[Json, str]] = []

    def run(self, references: Sequence[Reference]) -> Receipt:
        job, languages = self._job, installed_languages()
        documents = fetch(self._store.cluster, self._destination.index, references)
        stale = [document for document in documents if not job.is_current(document["_source"], languages)]
        self._counts.update(current=len(documents) - len(stale), superseded=len(references) - len(documents))
        if not job.allow_external_versions and any(map(proves_external_version, stale)):
            return Receipt(saw_external_version=True)
        self._extract_all(stale)
        receipt = self._write()
        park(self._store, job, self._destination, self._failures)
        self._counts["failed"] += len(self._failures)
        receipt.counts = dict(+self._counts)
        receipt.highest = max([receipt.highest, *(document["_seq_no"] for document in documents)])
        return receipt

    def _extract_all(self, documents: list[Json]) -> None:
        """Count each attempt before it is made, since a crash or a hang leaves no chance to count it afterwards."""
        extractor = extractor_for(self._job)
        keys = [self._attempt_key(document) for document in documents]
        entries = list(zip(documents, keys, self._broker.attempts(keys), strict=True))
        suspects = [entry for entry in entries if entry[2] > 0]
        for document, key, attempts in suspects:
            if attempts < MOST_ATTEMPTS:
                self._extract_together(extractor, [document], [key], attempts + 1)
            else:
                self._failures.append((document, "its extraction crashed the worker process or ran out of time"))
                self._broker.set_attempts([key], 0)
        others = [entry for entry in entries if entry[2] == 0]
        self._extract_together(extractor, [entry[0] for entry in others], [entry[1] for entry in others], 1)

    def _extract_together(self, extractor: Extractor, documents: list[Json], keys: list[str], attempt: int) -> None:
        self._broker.set_attempts(keys, attempt)
        try:
            for document in documents:
                if self._results and time.monotonic() > self._deadline:
                    break
                self._extract(extractor, document)
        finally:
            self._broker.set_attempts(keys, 0)

    def _extract(self, extractor: Extractor, document: Json) -> None:
        source = document["_source"]
        try:
            self._results.append((document, extractor.extract(self._job.texts(source), self._job.language_of(source))))
        except EnricherError:
            raise  # This worker is at fault, not the document.
        except Exception as error:
            # The place and not the message, which may quote the text.
            place = traceback.extract_tb(error.__traceback__)[-1]
            reason = f"its extraction raised {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
            self._failures.append((document, reason))

    def _write(self) -> Receipt:
        job, receipt = self._job, Receipt()
        changes = [Change(document, job.our_fields(document["_source"], result)) for document, result in self._results]
        outcomes = write(self._store.cluster, self._destination, changes, job.read_fields)
        for (document, result), outcome in zip(self._results, outcomes, strict=True):
            if outcome.kind == "written":
                self._counts["skipped" if result.reason else "enriched"] += 1
                receipt.highest = max(receipt.highest, outcome.seq_no)
                # The model may have arrived since we looked, so the watcher must see such a document again.
                receipt.written += [] if result.lacks_model else [outcome.seq_no]
            elif outcome.kind == "superseded":
                self._counts["superseded"] += 1
            elif outcome.kind == "later":
                receipt.trouble = f"the cluster takes no writes now ({outcome.reason})"
            else:
                self._failures.append((document, outcome.reason))
        return receipt

    def _attempt_key(self, document: Json) -> str:
        identity = (self._destination.identity, self._job.recipe, reference_of(document))
        return blake2b(ascii(identity).encode(), digest_size=12).hexdigest()
