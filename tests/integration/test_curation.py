"""Profiles, rules and preview on a live index."""

from pathlib import Path

import pytest
from gensim.test.utils import datapath

from enricher import EnricherError
from enricher.jobs.blobs import rules_of
from enricher.operations.rule_edits import RuleEdit, apply_rules, preview_rules
from enricher.rules.rule_lines import lines_of
from enricher.rules.rules import Rules
from enricher.search.facets import Facets
from tests.support.commands import enricher, eventually
from tests.support.proxy import Proxy
from tests.support.site import article, articles, is_idle

FOOTER = "We use tracking cookies under our privacy policy to improve this website for you."
NEWS = {
    str(number): {"text": f"{line} {FOOTER}"}
    for number, line in enumerate(Path(datapath("lee_background.cor")).read_text().splitlines())
}


def test_a_large_index_gets_a_profile_before_its_first_backfill_and_keeps_it(site):
    site.create(documents=NEWS)
    assert site.run_once(fields="text").dispatcher.counts == {"enriched": 300}
    labels = [bucket.label for bucket in Facets(site.index, cluster=site.cluster).top(2000)]
    assert "United States" in labels[:5]
    assert not [label for label in labels if "cookie" in label or "privacy policy" in label]
    site.put({"new": article("heat pump")})
    assert site.run_once(fields="text").dispatcher.counts == {"enriched": 1}
    assert site.status().relearn is None


def test_an_edit_of_the_rules_shows_its_effect_and_rewrites_only_what_it_affects(site, tmp_path):
    mention = {
        "title": "Steam engines",
        "text": "The steam engine, a steam engine, has a state of the art solar panel.",
    }
    site.create(documents=articles(12) | {"mention": mention}, number_of_shards=2)
    file, env = tmp_path / "rules.txt", site.settings.as_environment()

    def rewritten_by(rules, until):
        before = site.seq_nos()
        file.write_text(rules)
        done = enricher("rules", site.index, file, env=env, stdin="y\n")
        assert done.returncode == 0, done.stderr
        eventually(lambda: until() and watcher.job == site.store.job(watcher.job.id))
        eventually(lambda: is_idle(watcher, site.index))
        return done.stdout, {id_ for id_, number in site.seq_nos().items() if number != before[id_]}

    with site.watching(top=1) as watcher:
        eventually(lambda: site.status().coverage == 1)
        file.write_text("block: heat pump\nblok: x")
        assert "line 2" in enricher("rules", site.index, file, "--yes", env=env).stderr
        file.write_text("block: heat pump")
        assert enricher("rules", site.index, file, env=env, stdin="n\n").returncode == 1
        assert site.store.job(watcher.job.id).rules is None

        shown, ids = rewritten_by("block: solar-panels\nheat pump => HVAC", lambda: site.phrases("6") == ["HVAC"])
        assert "+ block: solar-panels  (2 documents)" in shown
        assert "About 4 documents" in shown
        assert ids == {"0", "6", "2", "8"}
        _, ids = rewritten_by(
            "heat pump => HVAC\nprotect: state of the art", lambda: site.phrases("2") == ["solar panel"]
        )
        assert ids == {"2", "8", "mention"}
        assert "protect: state of the art" in enricher("rules", site.index, env=env).stdout
        _, ids = rewritten_by("", lambda: site.phrases("6") == ["heat pump"])
        assert ids == {"0", "6", "mention"}


def test_preview_only_reads(site):
    site.create(documents=NEWS, mappings={"dynamic": False, "properties": {"text": {"type": "text"}}})
    with Proxy(site.settings.opensearch_url.get_secret_value()) as proxy:
        done = enricher("preview", site.index, "--fields", "text", env=site.env(ENRICHER_OPENSEARCH_URL=proxy.url))
    assert done.returncode == 0, done.stderr
    for part in ("Afghanistan", "Coverage    100%", "Singletons", "Backfill    about", "Top topics", "tracking cookie"):
        assert part in done.stdout
    writes = [
        path for method, path in proxy.requests if method != "GET" and "/_search" not in path and "/_mget" not in path
    ]
    assert writes == []


def test_an_edit_finds_every_spelling_that_its_rules_match(site, tmp_path):
    topics = {"a": "weapons inspector", "b": "heat pump installer", "c": "gas boiler", "d": "garden hose"}
    site.create(documents={id_: article(topic) for id_, topic in topics.items()})
    site.run_once()
    (tmp_path / "rules").write_text("block: weapon inspectors, heatpump installer\ngas boiler => Gas Boiler")
    assert site.run_once(rules=tmp_path / "rules").dispatcher.counts == {"enriched": 3}
    assert "Gas Boiler" in site.phrases("c")


def test_a_rename_that_changes_only_the_case_counts_its_documents(site):
    site.create(documents={"a": article("gas boiler"), "b": article("garden hose")})
    site.run_once()
    job, recased = site.register(), Rules("gas boiler => Gas Boiler")
    site.request("POST", f"/{site.index}/_refresh")
    assert preview_rules(site.store, job, recased).documents == 1
    job = apply_rules(site.store, job.id, recased, job.rules)
    site.run_once()
    site.request("POST", f"/{site.index}/_refresh")
    assert RuleEdit(site.store, job, Rules(), recased).documents() == 0


def test_two_jobs_that_differ_only_in_their_rules_do_not_fight(site, tmp_path):
    site.create(documents=articles(1))
    (tmp_path / "rules").write_text("heat pump => HVAC")
    with site.watching(rules=tmp_path / "rules"):
        eventually(lambda: any(one["indices"] for one in site.store.all("watcher", f"{site.index}:keyphrases")))
        with pytest.raises(EnricherError, match="already writes"):
            site.register(f"{site.prefix}-*")


def test_a_start_with_a_rules_file_keeps_what_editors_did_in_the_page(site, tmp_path):
    site.create(documents=articles(1))
    file = tmp_path / "rules"

    def rules_after_a_start_with(text):
        file.write_text(text)
        return lines_of(rules_of(site.store, site.register(rules=file)))

    rules_after_a_start_with("block: a1\nblock: a2")
    job = site.store.job(f"{site.index}:keyphrases")
    job = apply_rules(site.store, job.id, Rules("block: a1\ntelly => TV"), job.rules, in_page=True)
    assert rules_after_a_start_with("block: a1\nblock: a2") == ["block: a1", "telly => TV"]
    assert rules_after_a_start_with("block: a3") == ["block: a3", "telly => TV"]
    with pytest.raises(EnricherError, match="contradict an edit made in the explorer"):
        rules_after_a_start_with("block: telly")
    apply_rules(site.store, job.id, Rules("block: a4"), site.store.job(job.id).rules)
    assert rules_after_a_start_with("block: a2") == ["block: a2"]
