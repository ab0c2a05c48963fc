"""The operator's commands, upgrades, and documents that take a worker down."""

import json
import signal

import pytest
import urllib3

from enricher import Facets, models
from enricher.index.cluster import path_of
from enricher.servers.ports import free_port
from enricher.settings import Settings
from tests.support import faulty
from tests.support.commands import Background, enricher, eventually
from tests.support.site import Site, article, articles, is_idle, users_fields


@pytest.fixture
def alone(site):
    """The same index under a namespace of its own, for which the test starts the workers."""
    own = Site(Settings(**dict(site.settings) | {"namespace": site.prefix, "task_timeout": 6, "workers": 1}))
    own.index = site.index
    return own


def test_documents_that_crash_hang_or_break_a_worker_are_parked_and_can_be_retried(site, alone, tmp_path):
    bad = {word: {"text": f"The secret sauce {word}."} for word in ("crashes", "hangs", "raises")}
    site.create(documents=articles(5) | bad)
    poison, env = tmp_path / "poison", alone.settings.as_environment()
    poison.touch()
    with Background("worker", env=env | {"POISON": str(poison)}, command=[*faulty.COMMAND, "poison"]) as worker:
        done = enricher("watch", site.index, "--fields", "title,text", "--once", env=env)
        assert done.returncode == 1
        assert "5 enriched, 0 skipped, 3 failed" in done.stdout
        listed = enricher("failures", "--json", env=env).stdout
        reasons = {record["id"]: record["reason"] for record in map(json.loads, listed.splitlines())}
        assert reasons.keys() == bad.keys()
        assert "crashed" in reasons["crashes"]
        assert "took more than" in reasons["hangs"]
        assert "KeyError" in reasons["raises"]
        assert enricher("status", env=env).returncode == 1
        assert "secret sauce" not in listed + worker.output + done.stderr
        assert alone.run_once().dispatcher.counts == {}

        site.put({"raises": article("gas boiler")})
        assert alone.run_once().dispatcher.counts == {"enriched": 1}
        assert alone.status().failed == 2

        poison.unlink()
        assert "2 will be tried again" in enricher("failures", "--retry", env=env).stdout
        assert alone.run_once().dispatcher.counts == {"enriched": 2}
        assert enricher("failures", env=env).stdout == "No failures.\n"


def test_sigterm_lets_the_batch_in_hand_finish(site, alone, tmp_path):
    site.create(documents={"1": {"text": "The heat pump dawdles."}})
    env = alone.settings.as_environment() | {
        "POISON": str(tmp_path),
        "ENRICHER_TASK_TIMEOUT": "30",
        "ENRICHER_LOG_FORMAT": "json",
    }
    with (
        Background("worker", env=env, command=[*faulty.COMMAND, "poison"]) as worker,
        alone.watching(fields="text") as watcher,
    ):
        eventually(lambda: watcher._broker._redis.hlen(f"{site.prefix}:attempts"))
        worker.process.send_signal(signal.SIGTERM)
        assert worker.process.wait(60) == 0
        assert "heat pump" in site.phrases("1")
        assert watcher._broker.workers() == []
        assert all(json.loads(line)["level"] for line in worker.output.splitlines() if line)


def test_changed_settings_enrich_again_and_unchanged_ones_do_not(site):
    site.create(documents=articles(4))
    site.run_once()
    assert site.run_once(max_rate=1000, task_timeout=9).dispatcher.counts == {}
    assert site.run_once(top=1).dispatcher.counts == {"enriched": 4}
    assert site.phrases("0") == ["heat pump"]


def test_workers_of_two_releases_do_not_fight(site):
    site.create(documents=articles(10))
    env, newer = site.settings.as_environment(), [*faulty.COMMAND, "next_release"]
    with Background("watch", site.index, "--fields", "title,text", env=env) as old_watcher:
        eventually(lambda: all("keyphrases" in source for source in site.sources().values()))
        old_state = site.sources()["0"]["keyphrases_meta"]["state"]
        with Background("worker", env=env, command=newer), Background("watch", site.index, env=env, command=newer):
            assert old_watcher.process.wait(60) == 2
            eventually(
                lambda: all(source["keyphrases_meta"]["state"] != old_state for source in site.sources().values())
            )
    assert "A newer release has taken over" in old_watcher.output
    assert max(site.seq_nos().values()) == 29
    assert "A newer release" in enricher("watch", site.index, env=env).stderr


def test_a_document_is_read_with_no_tagger_and_again_when_one_is_installed(site, alone, tmp_path):
    spanish_model = models.install("es")
    (tmp_path / "models").mkdir()
    models.open_untagged_lexicon("es", None)
    tables = map(models.table_folder, ("en-plurals", "es-plurals", "es-untagged"))
    for folder in (models.model_folder("en"), models.model_folder("detection"), *tables):
        (tmp_path / "models" / folder.name).symlink_to(folder)
    spanish = {"text": "El gobierno paga la bomba de calor de cada casa. La bomba de calor sustituye a la caldera."}
    site.create(documents={"en": article("heat pump"), "es": spanish})
    env = alone.settings.as_environment() | {"ENRICHER_HOME": str(tmp_path), "ENRICHER_LANGUAGE": "en"}
    with Background("worker", env=env), alone.watching() as watcher:
        eventually(lambda: alone.status().waiting_for_language == {"es": 1})
        assert (alone.status().enriched, "bomba de calor" in site.phrases("es")) == (2, True)
        eventually(lambda: is_idle(watcher, site.index))
        (tmp_path / "models" / spanish_model.name).symlink_to(spanish_model)
        eventually(lambda: alone.status().waiting_for_language == {})
    assert site.get("es")["_seq_no"] == 4
    site.request("POST", f"/{site.index}/_refresh")
    by_language = Facets(site.index, cluster=site.store.cluster, own_fields=["keyphrases_meta.language"])
    assert [(one.value, one.count) for one in by_language.values("keyphrases_meta.language")] == [("en", 1), ("es", 1)]


def test_a_paused_backfill_lets_fresh_documents_through_and_resumes(site):
    site.create(documents=articles(40))
    env = site.settings.as_environment()
    site.register()
    assert enricher("pause", site.index, env=env).returncode == 0
    with site.watching() as watcher:
        eventually(lambda: watcher.discovery.followers and watcher.discovery.followers[site.index].progress.ledgers)
        site.put({"new": article("steam engine")})
        eventually(lambda: site.status().enriched == 1)
        status = site.status()
        assert (status.backlog, status.paused) == (40, "backfill")
        enricher("throttle", "20", site.index, env=env)
        enricher("resume", site.index, env=env)
        eventually(lambda: site.status().coverage == 1)
        assert watcher.dispatcher.max_rate == 20


def test_a_throttle_holds_the_backfill_back(site):
    site.create(documents=articles(5))
    with site.watching(max_rate=0.001) as watcher:
        eventually(lambda: site.status().enriched == 1)
        eventually(lambda: site.status().backlog == 4 and not watcher.dispatcher.documents_in_flight)
        site.put({"new": article("steam engine")})
        site.await_phrase("new", "steam engine")
        assert sum("keyphrases" in source for source in site.sources().values()) == 2


def test_status_raises_an_alarm_when_edits_wait_for_a_stopped_watcher(site):
    site.create(documents=articles(2))
    site.run_once()
    assert site.status().alerts == []
    site.put({"0": site.sources()["0"] | article("steam engine")})
    status = site.status()
    assert (status.backlog, status.alerts) == (1, ["documents are waiting, and no watcher is running"])


def test_metrics_cover_the_watcher_and_the_workers(site):
    site.create(documents=articles(3))
    port = free_port()
    with Background(
        "watch", site.index, "--fields", "text", "--metrics-port", port, env=site.settings.as_environment()
    ):
        site.await_phrase("0", "heat pump")
        labels = f'{{field="keyphrases",index="{site.index}"}}'
        scrape = lambda: urllib3.request("GET", f"http://127.0.0.1:{port}/metrics").data.decode()  # noqa: E731
        eventually(lambda: f"enricher_enriched{labels} 3.0" in scrape())
        assert f"enricher_watcher_alive{labels} 1.0" in scrape()
        assert f"enricher_workers{labels} 1.0" in scrape()
        assert 'enricher_worker_documents_total{outcome="enriched"} 0.0' not in scrape()


def test_remove_asks_then_leaves_the_documents_as_they_were(site):
    site.create(documents=articles(30) | {"empty": {"other": 1}})
    site.bulk({"index": {"_index": site.index, "_id": "price"}}, '{"text": "The heat pump.", "price": 19.90}')
    before = site.sources()
    with Background("run", site.index, "--fields", "title,text", env=site.env()) as run:
        eventually(lambda: all("keyphrases" in source for source in site.sources().values()))
        assert enricher("remove", site.index, env=site.env(), stdin="n\n").returncode == 1
        assert site.phrases("0")
        done = enricher("remove", site.index, env=site.env(), stdin="y\n")
        run.process.wait(60)
    assert done.returncode == 0, done.stderr
    assert "from 32 documents" in done.stdout
    assert "cannot drop a field from a mapping" in done.stdout
    assert site.sources() == before
    assert site.request("GET", path_of(site.index, "_source", "price"), parse_float=str)["price"] == "19.90"
    everything = site.request("GET", path_of(f"{site.prefix}*"), expand_wildcards="all")
    assert {name: index["aliases"] for name, index in everything.items()} == {site.index: {}}

    site.run_once()
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == before
    assert "heat pump" in site.phrases("0")


def test_remove_leaves_a_field_that_is_not_ours(site):
    site.create(documents={"1": {"keyphrases": ["mine"]}})
    done = enricher("remove", site.index, "--yes", env=site.env())
    assert done.returncode == 2
    assert site.phrases("1") == ["mine"]


def test_eval_reads_editors_keywords_from_an_index(site):
    site.create(
        documents={"1": article("heat pump") | {"tags": "Heat pumps; absent topic"}, "2": article("gas boiler")}
    )
    done = enricher("eval", site.index, "--gold-field", "tags", "--k", "1", "--json", env=site.env())
    result = json.loads(done.stdout)["methods"]["yrank"]
    assert (result["documents"], result["precision_at_1"], result["recall_at_1"]) == (1, 100, 50)
