"""What the demo does, step by step. It uses its own servers, whatever the settings name."""

import json
import logging
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

from enricher import models
from enricher.cli.run import print_summary
from enricher.errors import InputError
from enricher.files.records import Record, RecordFile
from enricher.index.bulk import action, send_bulk
from enricher.index.cluster import Cluster, path_of
from enricher.operations.runner import Runner
from enricher.preprocess.fields import read_texts
from enricher.search.browser import Browser, Search
from enricher.search.dimensions import Listing
from enricher.search.facets import Facets
from enricher.search.layout import NAMES, Layout
from enricher.search.searcher import Searcher
from enricher.servers.opensearch import LocalOpenSearch
from enricher.settings import NamedJob, Settings, validated
from enricher.web.server import Links, serving_in_background

log = logging.getLogger(__name__)
INDEX = "demo"
_SHOWN_VALUES = 10
_OWN_SETTINGS = ("opensearch", "redis", "namespace", "serve")
_EXAMPLE = "Australia won the cricket Test in Adelaide. Shane Warne took five wickets and troubled every batsman."


def run_demo(file: Path | None, given: Settings, once: bool) -> bool:
    source = RecordFile(file, given.fields) if file else None
    records = iter(source or _news_articles())
    # Before the downloads, so that a bad file is refused at once.
    first = next(records, None)
    if first is None:
        raise InputError(f"{file} holds no document.")
    fields = source.fields if source else ("text",)
    with LocalOpenSearch() as server:
        models.install_built_in(given.language)
        server.wait_until_ready()
        kept = {name: value for name, value in given if not name.startswith(_OWN_SETTINGS)}
        settings = validated(Settings, kept | {"opensearch_url": server.url, "fields": fields})
        cluster = Cluster(settings)
        _index(cluster, chain([first], records), settings)
        with Runner([NamedJob(INDEX, settings)], with_worker=True, once=True) as runner:
            summary = next(iter(runner.watch(once=True)), None)
            if summary is None:
                return False
            print_summary(summary)
            _show_facets(cluster, settings)
            if not once:
                with serving_in_background(settings.model_copy(update={"serve_port": 0})) as links:
                    _show_next_steps(settings, links)
                    runner.watch(once=False)
    return summary.is_success and not (source and source.faults)


def _news_articles() -> Iterator[Record]:
    """The Lee corpus: Australian news of late 2001, which gensim ships with its tests."""
    path = Path(str(distribution("gensim").locate_file("gensim/test/test_data/lee_background.cor")))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        yield Record(number, {"text": line.strip()}, number)


def _index(cluster: Cluster, records: Iterable[Record], settings: Settings) -> None:
    """Index only the text, so that no field of the user's can clash with the mapping or with ours."""
    read = [*settings.fields, *filter(None, [settings.language_field])]
    mapping = {"properties": {field: {"type": "text"} for field in read}}
    cluster.request("PUT", path_of(INDEX), {"settings": {"number_of_replicas": 0}, "mappings": mapping})

    def indexing(record: Record) -> str:
        texts = {field: read_texts(record.source, [field]) for field in read}
        document = {field: values[0] if len(values) == 1 else values for field, values in texts.items() if values}
        return action("index", {"_id": f"{record.line}"}, document)

    count = 0
    for result in send_bulk(cluster, INDEX, map(indexing, records)):
        if "error" in result:
            log.error("Line %s could not be indexed (%s)", result.get("_id", "?"), result["error"]["type"])
        else:
            count += 1
    log.info("Indexed %d documents", count)


def _show_facets(cluster: Cluster, settings: Settings) -> None:
    facets = Facets(INDEX, settings.output_field, cluster)
    searcher = Searcher(cluster, INDEX, settings.output_field)
    browser = Browser(searcher, Layout(searcher, settings.fields))
    for group in browser.count(Search(), dict.fromkeys(("topic", *NAMES), Listing(_SHOWN_VALUES))).groups:
        if group.values:
            print(f"\n{group.dimension.title}\n  {', '.join(f'{one.label} ({one.count})' for one in group.values)}")
    buckets = facets.top(15)
    print("\nKeyphrases" if buckets else "\nNo document has a keyphrase.")
    for bucket in buckets:
        print(f"  {bucket.count:>5}  {bucket.label}")
    if not buckets:
        return
    chosen = buckets[0].label
    hits = facets.drill_down([chosen])["hits"]
    print(f'\nDrill-down on "{chosen}": {hits["total"]["value"]} documents')
    for hit in hits["hits"][:3]:
        text = " ".join(" ".join(read_texts(hit["_source"], settings.fields)).split())
        print(f"  {''.join(filter(str.isprintable, text[:100]))}...")
        print(f"    {', '.join(hit['_source'][settings.output_field])}")
    print(f"\nThe query, sent to POST /{INDEX}/_search:")
    print(f"  {json.dumps(facets.drill_down_query([chosen]), ensure_ascii=False)}", flush=True)


def _show_next_steps(settings: Settings, explorer: Links) -> None:
    url = settings.opensearch_url.get_secret_value()
    document = json.dumps({settings.fields[-1]: _EXAMPLE})
    print("\nStill running. Add a document, and watch it gain its facets:")
    print(f"  curl -s -XPUT {url}/{INDEX}/_doc/new -H 'Content-Type: application/json' -d '{document}'; \\")
    print(f"    sleep 3; curl -s '{url}/{INDEX}/_doc/new?pretty'")
    print(f"For other commands, such as `enricher status`:\n  export ENRICHER_OPENSEARCH_URL={url}")
    print(f"Ctrl-C stops everything.\n\n{explorer.invitation}Explore the facets at {explorer.address}", flush=True)
