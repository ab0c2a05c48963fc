"""What a user might write instead of `enricher run`: scroll, extract on every core, and bulk-update.

For topics, it too learns a profile first, from a sample of the same size.
"""

import json
import sys
from multiprocessing import get_context

from opensearchpy import OpenSearch

from benchmarks.data import texts_of
from enricher import Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.machine import usable_cores
from enricher.operations.profiling import sample_size
from enricher.profile.profile import Profile
from enricher.profile.topics import TopicSource
from enricher.settings import ExtractionSettings


def profile_of(url: str, index: str) -> Profile:
    client = OpenSearch(url)
    size = sample_size(client.count(index=index)["count"], TopicSource())
    hits = client.search(index=index, body={"size": size})["hits"]["hits"]
    return learn(draw_sample((texts_of(hit["_source"]),) for hit in hits), ExtractionSettings())


def bare_script(url: str, index: str, with_topics: bool) -> None:
    extractor = Extractor(profile=profile_of(url, index) if with_topics else None)
    extractor.extract("The models are loaded once, before the fork.")

    def work(part: int) -> None:
        client = OpenSearch(url)
        page = client.search(
            index=index, scroll="5m", body={"size": 250, "slice": {"id": part, "max": max(usable_cores(), 2)}}
        )
        while hits := page["hits"]["hits"]:
            results = extractor.extract_many([hit["_source"]["title"], hit["_source"]["text"]] for hit in hits)
            lines = [
                [
                    {"update": {"_id": hit["_id"]}},
                    {"doc": {"keyphrases": one.keyphrases, "scores": one.scores, "facets": one.facets, "done": True}},
                ]
                for hit, one in zip(hits, results, strict=True)
            ]
            client.bulk(index=index, body="".join(json.dumps(line) + "\n" for pair in lines for line in pair))
            page = client.scroll(scroll_id=page["_scroll_id"], scroll="5m")

    processes = [get_context("fork").Process(target=work, args=[part]) for part in range(max(usable_cores(), 2))]
    for process in processes:
        process.start()
    for process in processes:
        process.join()


if __name__ == "__main__":
    bare_script(sys.argv[1], sys.argv[2], with_topics=sys.argv[3] == "auto")
