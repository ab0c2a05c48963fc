"""A large index whose job has caught up. Its documents are stamped with labels, since extracting them takes an hour."""

import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cluster_setup import add_documents, enricher, fill
from benchmarks.data import Row, read_set
from enricher.extraction.result import Keyphrase
from enricher.index.cluster import Cluster
from enricher.index.our_fields import OurFields
from enricher.jobs.extractors import extractor_with_models
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.registration import plan_job, register
from enricher.settings import Settings, validated

INDEX = "large"


def build(cluster: Cluster, collection: Path, count: int) -> None:
    own = {"title": {"type": "text"}, "text": {"type": "text"}, "published": {"type": "date"}}
    fill(cluster, INDEX, iter(()), 0, {"properties": own | OurFields("keyphrases").mapping})
    store = Store(cluster)
    with TemporaryDirectory() as folder:
        profile = Path(folder) / "profile"
        subprocess.run(enricher("learn", collection, "--output", profile), check=True, capture_output=True)
        values = {"opensearch_url": cluster.url, "fields": "title,text", "profile": str(profile), "names": True}
        settings = validated(Settings, values)
        job = register(store, plan_job(store, INDEX, settings), settings)
    add_documents(cluster, INDEX, _enriched_documents(store, job, read_set(collection)), count)
    catch_up(cluster)


def catch_up(cluster: Cluster) -> None:
    subprocess.run(enricher("run", INDEX, "--once", cluster=cluster), check=True, capture_output=True)


def _enriched_documents(store: Store, job: Job, rows: list[Row]) -> Iterator[Row]:
    """Endless ones, each with part of a real one's text and labels. Some labels are new, as in any growing index."""
    results = list(job.extract(extractor_with_models(store, job), rows))
    sentences = [re.split(r"(?<=\.) ", row["text"]) for row in rows]
    words = sorted({word for result in results for phrase in result.keyphrases for word in phrase.split()})
    chance = random.Random(0)

    def varied(label: str, share: float) -> str:
        return f"{chance.choice(words)} {label}" if chance.random() < share else label

    while True:
        for row, result, own in zip(rows, results, sentences, strict=True):
            facets = dict(result.facets or {})
            for kind in ("people", "organisations", "places"):
                facets[kind] = [varied(name, 0.1) for name in facets.get(kind, [])[:3]]
            phrases = [Keyphrase(varied(label, 0.3), score) for label, score in result.phrases]
            source = {
                "title": row["title"],
                "text": " ".join(chance.sample(own, min(5, len(own)))),
                "published": (date(2020, 1, 1) + timedelta(chance.randrange(2000))).isoformat(),
            }
            yield source | job.our_fields(source, replace(result, phrases=phrases, facets=facets))
