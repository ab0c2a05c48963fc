"""A new index behind the same alias; and what `status` and `failures` tell of a job that is left alone."""

import json

from enricher.index.cluster import path_of
from enricher.operations.rule_edits import apply_rules
from enricher.rules.rules import Rules
from tests.support.commands import enricher, eventually
from tests.support.site import TOO_LONG, article, articles, is_idle


def test_a_swap_shows_no_gap_and_rewrites_nothing(site, tmp_path):
    live, env = f"{site.prefix}-live", site.settings.as_environment()
    env = {name: value for name, value in env.items() if name.endswith(("_URL", "NAMESPACE"))}
    site.request("PUT", path_of(site.create(documents=articles(210)), "_alias", live))
    green = site.create(f"{site.prefix}-green", articles(220) | {"new": article("steam engine")})
    (tmp_path / "rules").write_text("heat pump => HVAC")
    with site.watching(live, top=3, rules=tmp_path / "rules") as watcher:
        eventually(lambda: watcher.dispatcher.counts["enriched"] == 210)
        assert watcher.job.profile
        done = enricher("watch", green, "--like", live, "--once", env=env)
        assert done.returncode == 0, done.stderr
        assert site.sources(green)["0"] == site.sources()["0"]
        assert "HVAC" in site.phrases("0", green)
        before = site.seq_nos(green)

        site.move_aliases(site.index, green, [live])
        eventually(lambda: is_idle(watcher, green))
        refused = enricher("remove", green, "--yes", env=env)
        assert (refused.returncode, f"enricher forget {green}" in refused.stderr) == (2, True)
        assert enricher("forget", green, env=env).returncode == 0
        assert (site.seq_nos(green), site.status(live).coverage) == (before, 1)
        assert site.store.job(f"{green}:keyphrases") is None

        site.put({"newer": article("water wheel")}, live)
        site.await_phrase("newer", "water wheel", green)
    assert site.aliases() == set()


def test_forget_asks_before_it_drops_the_only_copy_of_rules_and_leaves_the_documents(site, tmp_path):
    site.create(documents=articles(2))
    (tmp_path / "rules").write_text("heat pump => HVAC")
    job, env = site.run_once(rules=tmp_path / "rules").job, site.settings.as_environment()
    before = site.hits()
    assert enricher("forget", site.index, env=env, stdin="n\n").returncode == 1
    assert enricher("forget", site.index, env=env, stdin="y\n").returncode == 0
    assert (site.hits(), site.aliases()) == (before, set())
    assert not any(site.store.count(kind, job.id) for kind in ("job", "progress", "blob", "watcher"))


def test_status_alerts_on_rules_that_wait_and_on_an_index_that_is_gone(site):
    site.create(documents=articles(2))
    job = site.run_once().job
    apply_rules(site.store, job.id, Rules("block: heat pump"), None)
    waiting = ["an edit of the rules or topics is waiting, and no watcher is running"]
    assert site.status().alerts == waiting
    site.store.change_controls(job.id, paused="backfill")
    with site.watching() as watcher:
        eventually(lambda: (one := watcher.discovery.followers.get(site.index)) and one.progress.ledgers)
    assert site.status().alerts == waiting
    site.store.change_controls(job.id, paused=None)
    site.run_once()
    assert site.status().alerts == []
    site.request("DELETE", path_of(site.index))
    assert site.status().alerts == [f"{site.index} matches no index; `enricher forget {site.index}` ends the job"]


def test_failures_lists_skipped_documents_with_their_reasons(site):
    site.create(documents=articles(1) | {"long": TOO_LONG})
    site.run_once()
    listed = enricher("failures", site.index, "--skipped", "--json", env=site.settings.as_environment()).stdout
    (record,) = map(json.loads, listed.splitlines())
    assert (record["id"], record["reason"]) == ("long", site.sources()["long"]["keyphrases_meta"]["reason"])
