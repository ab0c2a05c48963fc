"""Documents from a file or from an index, whichever a command's argument names."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from enricher.records import DEFAULT_FIELDS, Record, RecordFile
from enricher.settings import Settings


class IndexSample:
    def __init__(self, index: str, settings: Settings, size: int, also: Sequence[str], having: str | None) -> None:
        from enricher.index.cluster import Cluster
        from enricher.index.description import describe
        from enricher.index.preflight import check_fields
        from enricher.index.sampling import sample
        from enricher.index.targets import require_targets
        from enricher.jobs.job import job_id
        from enricher.jobs.store import Store

        cluster = Cluster(settings)
        indices = [describe(cluster, one.name) for one in require_targets(cluster, index) if not one.is_closed]
        job = None if settings.fields else Store(cluster).job(job_id(index, settings.output_field))
        mapped = tuple(field for field in DEFAULT_FIELDS if any(index.mapped(field) for index in indices))
        self.name = index
        self.fields = settings.fields or (job.fields if job else mapped or DEFAULT_FIELDS)
        self.faults = 0
        check_fields(cluster, indices, self.fields)
        self._hits = sample(cluster, index, [*self.fields, *also], size, having)

    def __iter__(self) -> Iterator[Record]:
        return (Record(hit["_id"], hit["_source"], number) for number, hit in enumerate(self._hits, 1))


def names_a_file(source: str) -> bool:
    path = Path(source)
    return source == "-" or "/" in source or path.is_file() or path.suffix in (".jsonl", ".ndjson", ".json", ".txt")


def open_source(source: str, settings: Settings, size: int, having: str | None = None) -> RecordFile | IndexSample:
    """All of a file, or a sample of `size` from an index, of documents that have the field `having`."""
    if names_a_file(source):
        return RecordFile(Path(source), settings.fields)
    also = [settings.language_field] if settings.language_field else []
    also += [having, f"{having}_meta.fingerprint"] if having else []
    return IndexSample(source, settings, size, also, having)
