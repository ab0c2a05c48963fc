"""Large and odd documents, aliases that move, and other people's work on the same index."""

import base64
import json
import random
import threading

import pytest
import urllib3

from enricher.errors import ConflictError
from enricher.index.cluster import Cluster, path_of
from enricher.index.description import describe
from enricher.index.documents import fetch
from enricher.index.feed import scan_index
from enricher.index.guards import place_guard
from enricher.index.sampling import sample
from enricher.index.sizes import READ_SIZE
from enricher.index.tasks import query_at_work_on
from enricher.jobs.blobs import change_job, rules_of
from enricher.operations import registration
from enricher.operations.removal import Removal
from enricher.operations.rule_edits import apply_rules
from enricher.rules.rules import Rules
from enricher.settings import Settings
from tests.support.commands import enricher, eventually
from tests.support.proxy import Proxy
from tests.support.site import article, articles, is_idle, users_fields


def put_raw(site, id_, body):
    url = f"{site.cluster.url}/{site.index}/_doc/{id_}?refresh=true"
    assert urllib3.request("PUT", url, body=body, headers={"content-type": "application/json"}).status == 201


@pytest.mark.parametrize("field", ["blob", "text"])
def test_no_reply_is_large_although_large_documents_follow_small_ones(site, field, monkeypatch):
    # A tenth of the real size, which spares the tests' small node.
    for module in ("feed", "documents", "sampling"):
        monkeypatch.setattr(f"enricher.index.{module}.READ_SIZE", READ_SIZE // 10)
    blob = base64.b64encode(random.Random(0).randbytes(45_000)).decode()
    site.create(mappings={"dynamic": False}, documents={f"large-{n}": article("x") | {field: blob} for n in range(12)})
    site.put(articles(100))
    with Proxy(site.cluster.url) as proxy:
        cluster, fetched = Cluster(Settings(opensearch_url=proxy.url)), 0
        for page in scan_index(cluster, site.index, ["text"]):
            references = [(hit["_id"], None) for hit in page.hits]
            fetched += sum(map(len, fetch(cluster, site.index, references, ["text"], page.high)))
        pushed = list(fetch(cluster, site.index, [(f"large-{n}", None) for n in range(12)], ["text"]))
        assert (fetched, len(list(sample(cluster, site.index, ["text"], 200)))) == (112, 112)
    assert len(blob) < proxy.largest_reply < 1.2 * READ_SIZE / 10
    assert [len(group) for group in pushed] == [3] * 4


def test_pages_are_short_where_scripts_are_forbidden_and_nothing_can_be_measured(site):
    site.create(documents=articles(30))
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, headers, body: 400 if b'"script' in body else None
        pages = list(scan_index(Cluster(Settings(opensearch_url=proxy.url)), site.index, ["text"]))
    assert [len(page.hits) for page in pages if page.hits] == [10, 10, 10]


def test_a_source_that_only_the_engine_can_parse_is_handled_or_parked_alone(site):
    site.create(documents=articles(3), mappings={"dynamic": False})
    source = json.dumps(article("gas boiler") | {"url": "http://a/*b*/", "price": 1}).replace("1}", "19.90}").encode()
    handled = {"mark": b"\xef\xbb\xbf" + source, "comment": b'{/* a "b */ // c\n' + source[1:]}
    odd = {"last-comment": source + b" // c", "overlong": source.replace(b"http", b"\xc0\xaf")}
    for id_, body in (handled | odd).items():
        put_raw(site, id_, body)
    site.put({"later": article("heat pump")})
    assert site.run_once().dispatcher.counts == {"enriched": 6, "failed": 2}
    assert site.failures().keys() == odd.keys()
    for id_ in handled:
        stored = site.request("GET", path_of(site.index, "_source", id_), parse_float=str)
        assert users_fields(stored) == json.loads(source, parse_float=str)


def test_when_all_aliases_move_we_follow_and_leave_nothing_behind(site):
    live, green = f"{site.prefix}-live", site.create(f"{site.prefix}-green", {"0": article("steam engine")})
    site.request("PUT", path_of(site.create(documents=articles(1)), "_alias", live))
    with site.watching(live):
        site.await_phrase("0", "heat pump")
        of_blue = site.aliases() - {live}
        site.move_aliases(site.index, green)
        site.await_phrase("0", "steam engine", green)
        eventually(lambda: not of_blue & site.aliases(green))
    assert site.aliases() == set()


def test_an_alias_of_ours_that_is_moved_or_copied_away_parks_nothing_and_comes_back(site):
    site.create(documents=articles(1))
    other = site.create(f"{site.prefix}-other", {"0": article("steam engine"), "1": article("water wheel")})
    before = site.sources(other)
    with site.watching():
        site.await_phrase("0", "heat pump")
        (guard,) = site.aliases()
        site.move_aliases(site.index, other)
        site.put({"1": article("gas boiler")})
        site.await_phrase("1", "gas boiler")
        site.request("POST", "/_aliases", {"actions": [{"add": {"index": other, "alias": guard, "is_hidden": True}}]})
        site.put({"2": article("solar panel")})
        site.await_phrase("2", "solar panel")
    assert (site.failures(), site.sources(other), site.aliases(other)) == ({}, before, set())


@pytest.mark.parametrize("is_running", [True, False])
def test_we_leave_an_index_that_leaves_the_job(site, is_running):
    live, green = f"{site.prefix}-live", site.create(f"{site.prefix}-green", articles(1))
    site.request("PUT", path_of(site.create(documents=articles(1)), "_alias", live))
    if is_running:
        with site.watching(live):
            site.await_phrase("0", "heat pump")
            site.move_aliases(site.index, green, [live])
            eventually(lambda: not site.aliases())
    else:
        site.run_once(live)
        site.move_aliases(site.index, green, [live])
        site.run_once(live)
    assert site.aliases() == set()


@pytest.mark.usefixtures("reindex_module")
def test_after_pause_all_a_delete_by_query_misses_nothing(site):
    site.create(documents=articles(4000), refresh_interval="30s")
    with site.watching(profile="none", max_rate=500) as watcher:
        eventually(lambda: watcher.dispatcher.counts["enriched"])
        assert enricher("pause", "--all", site.index, env=site.settings.as_environment()).returncode == 0
        assert watcher.dispatcher.counts["enriched"] < 4000
        everything = {"query": {"match_all": {}}}
        reply = site.request("POST", path_of(site.index, "_delete_by_query"), everything, conflicts="proceed")
    assert (reply["deleted"], reply["version_conflicts"]) == (4000, 0)


@pytest.mark.usefixtures("reindex_module")
def test_our_writes_wait_while_a_query_deletes_through_an_alias(site):
    alias, bystander = f"{site.prefix}-live", site.create(f"{site.prefix}-other")
    site.request("PUT", path_of(site.create(documents=articles(12)), "_alias", alias))
    query = {"query": {"match": {"title": "heat wind"}}}
    slowly = {"wait_for_completion": "false", "scroll_size": 1, "requests_per_second": "0.02"}
    task = site.request("POST", path_of(alias, "_delete_by_query"), query, **slowly)["task"]
    with site.watching() as watcher:
        try:
            eventually(lambda: any("_delete_by_query" in problem.message for problem in watcher.problems()))
            assert query_at_work_on(site.cluster, bystander) is None
            assert not any("keyphrases" in source for source in site.sources().values())
        finally:
            site.request("POST", path_of("_delete_by_query", task, "_rethrottle"), requests_per_second=-1)
        eventually(lambda: site.status().enriched == site.status().documents == 8)


def test_a_document_that_leaves_a_filtered_alias_loses_our_fields_unless_another_job_has_it(site):
    tenants = {"redacted": 1, "unseen": 1, "stays": 1, "theirs": 2}
    site.create(documents={id_: article("heat pump") | {"tenant": tenant} for id_, tenant in tenants.items()})
    for tenant in (1, 2):
        site.request(
            "PUT", path_of(site.index, "_alias", f"{site.prefix}-{tenant}"), {"filter": {"term": {"tenant": tenant}}}
        )
    ours, gone = f"{site.prefix}-1", {"text": "Redacted.", "title": "", "tenant": 0}
    with site.watching(ours) as watcher:
        site.run_once(f"{site.prefix}-2")
        site.await_phrase("redacted", "heat pump")
        site.patch("redacted", gone)
        eventually(lambda: site.sources()["redacted"] == gone and is_idle(watcher, site.index))
    site.patch("unseen", gone)
    Removal(site.store, ours, site.settings).run()
    assert [id_ for id_, source in site.sources().items() if source != users_fields(source)] == ["theirs"]


def test_a_removal_and_a_neighbours_watcher_leave_each_other_their_aliases(site):
    index = describe(site.cluster, site.create())
    removals = place_guard(site.cluster, index, "keyphrases", for_removal=True)
    usual = place_guard(site.cluster, describe(site.cluster, site.index), "keyphrases")
    assert site.aliases() == {removals, usual}


def test_rules_for_an_output_field_that_no_job_writes_are_an_error(site, tmp_path):
    site.create(documents=articles(1))
    job = site.register()
    (tmp_path / "rules").write_text("block: spam")
    arguments = ("rules", site.index, tmp_path / "rules", "--output-field", "keyphrase", "--yes")
    done = enricher(*arguments, env=site.settings.as_environment())
    assert (done.returncode, site.store.job(job.id)) == (2, job)
    assert "Did you mean 'keyphrases'" in done.stderr


@pytest.mark.parametrize("has_file", [False, True])
def test_rules_that_are_edited_while_a_start_learns_are_kept(site, tmp_path, monkeypatch, has_file):
    site.create(documents=articles(1))
    (file := tmp_path / "rules").write_text("block: old")
    job = site.register(rules=file)

    def learn_slowly(*_):
        apply_rules(site.store, job.id, Rules("block: new"), job.rules)

    monkeypatch.setattr(registration, "learn_for", learn_slowly)
    restarted = site.register(top=3, rules=file if has_file else None)
    assert (restarted.extraction.top, rules_of(site.store, restarted).text) == (3, "block: new")
    with pytest.raises(ConflictError):
        apply_rules(site.store, job.id, Rules("block: late"), job.rules)


def test_changes_of_a_job_from_many_sides_are_all_kept(site):
    site.create(documents=articles(1))
    id_ = site.register().id

    def count():
        for _ in range(5):
            change_job(site.store, id_, lambda job: job.changed(profile_documents=job.profile_documents + 1))

    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert site.store.job(id_).profile_documents == 20


def test_phrases_of_the_writers_own_are_parked_and_kept_until_it_drops_them(site):
    site.create(documents=articles(3))
    site.run_once()
    mine, carried = article("heat pump") | {"keyphrases": ["mine"]}, site.sources()["1"]
    del carried["keyphrases_meta"]
    site.put({"0": mine, "1": carried, "2": article("solar panel") | {"keyphrases": []}})
    assert site.run_once().dispatcher.counts == {"enriched": 2, "failed": 1}
    assert site.sources()["0"] == mine
    assert "your writer's own" in site.failures()["0"]
    site.put({"0": article("heat pump")})
    assert site.run_once().dispatcher.counts == {"enriched": 1}
    assert site.failures() == {}
