"""An edit of the rules finds its documents by their stored labels, and sends the cluster no word of a rule."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enricher.index import stored_labels
from enricher.index.cluster import BreakerError, Cluster
from enricher.jobs.store import Store
from enricher.jobs.sweep import Sweep
from enricher.operations.rule_edits import preview_rules
from enricher.rules.rules import Rules
from enricher.settings import Settings
from tests.support.proxy import Proxy
from tests.support.site import article, articles

LABELS = ["terms of use", "Term-of-Use", "State of the Art", "heat pump", "heatpump", "AIDS", "aid", "colour chart"]
LABELS += ["mouse", "café", "İzmir", "tech talk", "one two three four five"]
PHRASES = [*LABELS, "heat-pumps", "color charts", "mice", "* talk", "term*", "aids", "absent phrase"]


def test_a_sweep_misses_no_document_that_the_rules_would_change(site, monkeypatch):
    monkeypatch.setattr(stored_labels, "_PAGE", 5)
    site.create(documents={label: article("x") for label in LABELS})
    job = site.run_once(language="en").job
    for label in LABELS:
        site.patch(label, {"keyphrases": [label]})
    site.hits()

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3, unique=True))
    def check(phrases):
        rules = Rules(f"block: {', '.join(phrases)}")
        sweep = Sweep(site.store, job, rules)
        list(sweep.scan([site.index], patience=60))
        hits = site.cluster.search(site.index, {"query": sweep.may_change(), "size": 100})["hits"]["hits"]
        changed = {label for label in LABELS if rules.changing(label, "en")}
        # The index lists keyphrases in lower case, so it cannot tell these two apart.
        assert changed <= {hit["_id"] for hit in hits} <= changed | {"AIDS", "aid"}
        assert len(changed) <= preview_rules(site.store, job, rules).documents <= len(hits)

    check()


def test_no_word_of_a_rule_reaches_the_cluster(site):
    site.create(documents=articles(6))
    job, bodies = site.run_once().job, []
    site.hits()
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, headers, body: bodies.append(body.decode())
        store = Store(Cluster(Settings(opensearch_url=proxy.url, namespace=site.settings.namespace)))
        rules = Rules("block: terms of use, State of the Art\nheat pumps => one two three four five")
        assert preview_rules(store, job, rules).documents == 1
    assert not [word for word in ("regexp", "wildcard", "state of", "pumps") if word in "".join(bodies).lower()]


def test_a_job_that_stored_the_query_of_release_0_2_recovers(site, tmp_path):
    site.create(documents={"0": article("heat pump"), "1": article("gas boiler")})
    site.run_once()
    (tmp_path / "rules").write_text("block: heat pump")
    job = site.register(rules=tmp_path / "rules")
    stuck = {"earlier": None, "query": {"regexp": {"keyphrases": "(.{0,9}a){40}.{0,30}"}}}
    site.store.put("job", job.id, site.store.get("job", job.id) | {"rules_sweep": stuck})
    assert site.run_once().dispatcher.counts == {"enriched": 1}
    assert "heat pump" not in site.phrases("0")
    assert "rules_sweep" not in site.store.get("job", job.id)


def test_a_search_that_trips_a_breaker_is_not_sent_again_but_others_are(site):
    site.create(documents=articles(1))
    with Proxy(site.cluster.url) as proxy:
        proxy.refuse = lambda method, path, headers, body: 429 if b"costly" in body else None
        proxy.refusal = {"error": {"type": "search_phase", "caused_by": {"type": "circuit_breaking_exception"}}}
        cluster = Cluster(Settings(opensearch_url=proxy.url))
        for _ in range(3):
            with pytest.raises(BreakerError):
                cluster.search(site.index, {"query": {"match": {"text": "costly"}}})
        assert cluster.search(site.index, {})["hits"]["hits"]
    assert len([path for _, path in proxy.requests if "_search" in path]) == 2
