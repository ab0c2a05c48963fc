"""The hazards of writing to someone else's cluster."""

import json
import threading
import time
from contextlib import closing
from decimal import Decimal

import pytest
import urllib3
from pydantic import SecretStr

from enricher import EnricherError
from enricher.index.cluster import path_of
from enricher.index.targets import resolve
from enricher.queue.broker import Broker, queue_name
from enricher.settings import Settings
from tests.support.commands import eventually
from tests.support.proxy import Proxy
from tests.support.site import Site, article, articles, users_fields


def spelt_numbers(site, id_):
    return users_fields(
        site.request("GET", path_of(site.index, "_source", id_), parse_float=lambda literal: (literal,))
    )


def test_every_decimal_keeps_its_value_and_its_spelling(site):
    site.create(mappings={"dynamic": False, "properties": {"text": {"type": "text"}, "release": {"type": "keyword"}}})
    numbers = (
        '"release": 1.10, "big": 12345678901234567.89, "deep": [{"a.b": [0.10000000000000001, 12345678.9, -0.0, 2.5]}]'
    )
    exponents = (
        '"huge": 1e400, "small": 1e-05, "long": 1.00000000000000000001e5, "integer": 123456789012345678901234567890'
    )
    site.bulk({"index": {"_index": site.index, "_id": "1"}}, f'{{"text": "The heat pump is quiet.", {numbers}}}')
    site.bulk(
        {"index": {"_index": site.index, "_id": "2"}},
        f'{{"text": "The heat pump \\ud83d is \\u0000 quiet.", {exponents}}}',
    )
    before = spelt_numbers(site, "1"), site.request("GET", path_of(site.index, "_source", "2"), parse_float=Decimal)
    assert site.run_once(fields="text").dispatcher.counts == {"enriched": 2}
    assert spelt_numbers(site, "1") == before[0]
    assert users_fields(site.request("GET", path_of(site.index, "_source", "2"), parse_float=Decimal)) == before[1]
    assert site.cluster.search(site.index, {"query": {"term": {"release": "1.10"}}})["hits"]["total"]["value"] == 1


def create_stream(site):
    stream = f"{site.prefix}-stream"
    site.request(
        "PUT", path_of("_index_template", site.prefix), {"index_patterns": [stream], "data_stream": {}, "priority": 500}
    )
    for topic in ("heat pump", "gas boiler"):
        site.bulk({"create": {"_index": stream}}, article(topic) | {"@timestamp": "2026-01-01T00:00:00Z"})
        site.request("POST", path_of(stream, "_rollover"))
    return stream


def test_a_data_stream_is_refused_where_scripts_are_forbidden(site):
    stream = create_stream(site)
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, headers, body: 400 if b'"script' in body else None
        with pytest.raises(EnricherError, match="Allow inline scripts"):
            Site(site.settings.model_copy(update={"opensearch_url": SecretStr(proxy.url)})).register(stream)


def test_every_generation_of_a_data_stream_is_enriched(site):
    stream = create_stream(site)
    site.run_once(f"{site.prefix}-s*")
    assert sorted(source["keyphrases"][0] for source in site.sources(stream).values()) == ["gas boiler", "heat pump"]
    assert site.status(f"{site.prefix}-s*").coverage == 1


def test_closed_read_only_and_refused_indices_are_reported_and_do_not_hold_up_the_rest(site):
    site.create(documents=articles(1))
    closed, blocked, full = (
        site.create(f"{site.prefix}-{name}", articles(1)) for name in ("closed", "blocked", "full")
    )
    filtered = site.create(f"{site.prefix}-filtered", articles(1), {"_source": {"excludes": ["title"]}})
    site.request("POST", path_of(closed, "_close"))
    site.set(blocked, **{"index.blocks.write": True})
    site.set(full, **{"index.blocks.read_only_allow_delete": True})
    problems = {problem.index: problem.message for problem in site.run_once(f"{site.prefix}-*").problems()}
    assert "heat pump" in site.phrases("0")
    assert problems.keys() == {closed, blocked, full, filtered}
    assert "closed" in problems[closed]
    assert "read-only" in problems[blocked]
    assert site.phrases("0", filtered) is None
    with site.watching(f"{site.prefix}-*"):
        site.request("POST", path_of(closed, "_open"))
        site.set(blocked, **{"index.blocks.write": None})
        site.await_phrase("0", "heat pump", closed)
        site.await_phrase("0", "heat pump", blocked)


@pytest.mark.parametrize("setting", ["index.append_only.enabled", "index.derived_source.enabled"])
def test_an_index_that_cannot_be_updated_faithfully_is_refused(opensearch_site, setting):
    site = opensearch_site
    if "derived" in setting and site.request("GET", "/")["version"]["number"] < "3":
        pytest.skip("OpenSearch 2 has no derived source")
    site.create(**{setting: True})
    with pytest.raises(EnricherError, match="Refusing to write"):
        site.register()


def test_system_indices_and_our_own_are_never_matched(site):
    site.create(documents=articles(1))
    site.run_once()
    dotted = site.create(f".{site.prefix}")
    try:
        names = {target.name for target in resolve(site.cluster, "*")}
        assert site.index in names
        assert not [name for name in names if name.endswith("-state-v1") or name == dotted]
        assert resolve(site.cluster, f"{site.cluster.namespace}-state-v1") == resolve(site.cluster, dotted) == []
    finally:
        site.request("DELETE", path_of(dotted))


@pytest.fixture
def proxied(site):
    """The same site, whose watcher reaches the cluster through a proxy that records its requests."""
    with Proxy(site.settings.opensearch_url.get_secret_value()) as proxy:
        through = Site(Settings(**dict(site.settings) | {"opensearch_url": proxy.url}))
        through.index = site.index
        yield through, proxy


def count(proxy, part):
    return sum(part in path for _, path in proxy.requests)


def after_more_polls(proxy, polls=12):
    target = count(proxy, "/_stats") + polls
    eventually(lambda: count(proxy, "/_stats") >= target)


def test_no_refresh_while_the_user_has_switched_it_off(site, proxied):
    through, proxy = proxied
    site.create(documents=articles(1))
    with through.watching():
        eventually(lambda: site.status().enriched == 1)
        site.set(refresh_interval="-1")
        after_more_polls(proxy, 2)
        refreshes = count(proxy, f"{site.index}/_refresh")
        site.bulk({"index": {"_index": site.index, "_id": "1"}}, article("gas boiler"))
        eventually(lambda: any("refresh_interval is -1" in problem.message for problem in site.status().problems))
        assert count(proxy, f"{site.index}/_refresh") == refreshes
        assert site.phrases("1") is None
        site.set(refresh_interval="1s")
        site.await_phrase("1", "gas boiler")


def test_at_most_one_refresh_in_the_indexs_own_interval(site, proxied):
    through, proxy = proxied
    site.create(documents=articles(1), refresh_interval="10m")
    with through.watching():
        site.await_phrase("0", "heat pump")
        site.patch("0", article("gas boiler"))
        after_more_polls(proxy)
    assert count(proxy, f"{site.index}/_refresh") == 1


def test_idle_on_many_indices_it_neither_searches_nor_refreshes_nor_asks_each(site, proxied):
    through, proxy = proxied
    for number in range(30):
        site.create(f"{site.prefix}-{number}", articles(1) if number == 0 else None)
    site.run_once(f"{site.prefix}-*")
    with through.watching(f"{site.prefix}-*") as watcher:
        eventually(
            lambda: sum(bool(one.readiness.destination) for one in list(watcher.discovery.followers.values())) == 30
        )
        after_more_polls(proxy, 3)
        proxy.requests.clear()
        after_more_polls(proxy, 5)
        to_users_indices = [path for _, path in proxy.requests if path.startswith(f"/{site.prefix}")]
    assert all("/_stats" in path and path.count(site.prefix) == 30 for path in to_users_indices)


def test_the_watcher_backs_off_from_429_and_then_finishes(site, proxied):
    through, proxy = proxied
    site.create(documents=articles(3))
    refused = []

    def refuse(method, path, headers, body):
        if b'"range"' in body and len(refused) < 3:
            refused.append(time.monotonic())
            return 429

    proxy.refuse = refuse
    assert through.run_once().dispatcher.counts == {"enriched": 3}
    assert refused[2] - refused[1] >= 1


def test_a_document_that_its_writer_hammers_is_left_until_it_settles(site):
    site.create(documents=articles(1))
    with site.watching() as watcher:
        site.await_phrase("0", "heat pump")
        stop, http = threading.Event(), urllib3.PoolManager()
        url = f"{site.cluster.url}/{site.index}/_update/0"
        statuses = []
        while not stop.is_set():
            text = json.dumps({"doc": {"text": f"The gas boiler has {len(statuses)} faults.", "title": "Gas boiler"}})
            statuses.append(http.request("POST", url, body=text, headers={"content-type": "application/json"}).status)
            if len(statuses) == 300:
                stop.set()
            time.sleep(0.01)
        site.await_phrase("0", "gas boiler")
    assert statuses.count(409) <= 3
    assert watcher.dispatcher.counts["enriched"] <= 4


def test_the_queue_stays_bounded_with_no_worker(site):
    site.create(documents=articles(3000))
    alone = Site(Settings(**dict(site.settings) | {"namespace": site.prefix}))
    alone.index = site.index
    with alone.watching(), closing(Broker(alone.settings)) as broker:
        eventually(broker.queue_length)
        for number in range(20):
            site.patch(str(number), article("steam engine"))
            time.sleep(0.1)
        eventually(lambda: "no worker" in " ".join(alone.status().alerts))
        assert broker.queue_length() <= 2
        assert alone.status().backlog == 3000
        queued = "".join(broker._redis.lrange(f"{site.prefix}:{queue_name('backfill')}", 0, -1))
    assert json.loads(queued)["content-type"] == "application/json"


def test_a_second_job_with_other_settings_may_not_fight_the_first(site):
    site.create(documents=articles(1))
    with site.watching():
        eventually(lambda: site.status().watcher_alive and site.status().enriched)
        eventually(lambda: next(iter(r for r in site.store.all("watcher", f"{site.index}:keyphrases")))["indices"])
        with pytest.raises(EnricherError, match="already writes this field"):
            site.register(f"{site.prefix}-*", top=3)
