"""The main job, through the command line."""

import json
import os
import re
import signal

import psutil
import urllib3

from enricher import enqueue
from enricher.search.facets import Facets
from enricher.settings import Settings
from tests.support.commands import Background, enricher, eventually
from tests.support.site import article, articles, users_fields


def test_once_enriches_a_routed_index_and_changes_nothing_else(site):
    site.create(mappings={"_routing": {"required": True}}, number_of_shards=2)
    documents = {
        id_: one | {"tags": ["a", None], "n": 2**63 - 1, "o": {"é": "😀"}} for id_, one in articles(60).items()
    }
    for tenant in range(5):
        site.put({id_: one for id_, one in documents.items() if int(id_) % 5 == tenant}, routing=f"tenant-{tenant}")

    first = enricher("run", site.index, "--fields", "title,text", "--once", env=site.env())

    assert first.returncode == 0, first.stderr
    assert first.stdout == f"{site.index}: 60 documents; 60 enriched, 0 skipped, 0 failed; 60 written in this run\n"
    assert set(site.versions().values()) == {1}
    sources = site.sources()
    assert {id_: users_fields(source) for id_, source in sources.items()} == documents
    assert all(source["title"].removeprefix("About the ") in source["keyphrases"] for source in sources.values())
    facets = Facets(site.index, cluster=site.cluster)
    buckets = facets.top()
    assert len(buckets) >= 6
    assert all(facets.drill_down([bucket.key])["hits"]["total"]["value"] == bucket.count for bucket in buckets)

    before = site.seq_nos()
    second = enricher("run", site.index, "--once", env=site.env())
    assert second.returncode == 0, second.stderr
    assert site.seq_nos() == before


def test_run_follows_edits_serves_other_commands_and_leaves_no_process(site):
    site.create(documents=articles(3))
    with Background("run", site.index, "--fields", "title,text", env=site.env()) as run:
        site.await_phrase("0", "heat pump")
        site.patch("0", article("steam engine"))
        site.await_phrase("0", "steam engine")
        assert "heat pump" not in site.phrases("0")

        # Neither of these is told where the private Redis is.
        status = json.loads(enricher("status", "--json", env=site.env()).stdout)
        assert status["healthy"]
        assert [worker["processes"] for worker in status["jobs"][0]["workers"]] == [1]
        site.set(refresh_interval="-1")
        site.patch("1", article("water wheel"))
        own = Settings(opensearch_url=site.settings.opensearch_url, namespace=site.prefix)
        assert enqueue(site.index, ["1"], settings=own) == 1
        site.await_phrase("1", "water wheel")

        family = psutil.Process(run.process.pid).children(recursive=True)
        assert {"redis-server"} < {member.name() for member in family}
        run.process.send_signal(signal.SIGINT)
        assert run.process.wait(60) == 0
        assert not psutil.wait_procs(family, timeout=10)[1]
        assert "Traceback" not in run.output


def test_killing_run_outright_leaves_no_process(site):
    site.create(documents=articles(1))
    with Background("run", site.index, "--fields", "text", env=site.env()) as run:
        site.await_phrase("0", "heat pump")
        family = psutil.Process(run.process.pid).children(recursive=True)
        os.kill(run.process.pid, signal.SIGKILL)
        eventually(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in family))


def test_watch_hands_its_work_to_a_separate_worker(site):
    site.create(documents=articles(3))
    done = enricher("watch", site.index, "--fields", "text", "--once", env=site.settings.as_environment())
    assert done.returncode == 0, done.stderr
    assert "wind turbine" in site.phrases("1")
    assert "100.0% of 3 documents" in enricher("status", site.index, env=site.settings.as_environment()).stdout


def test_demo_shows_facets_for_a_file_of_the_users(tmp_path, extractor):
    file = tmp_path / "documents.jsonl"
    file.write_text("".join(json.dumps(one) + "\n" for one in articles(18).values()))
    with Background("demo", file, "--workers", "1") as demo:
        eventually(lambda: "Ctrl-C stops" in demo.output or not demo.is_running, seconds=240)
        assert re.search(r"3  heat pump\n.*Drill-down on .*\"term\".*curl", demo.output, re.S)
        explorer = eventually(lambda: re.findall(r"http://127[\d.:]+", demo.output.partition("curl")[2]))[-1]
        assert urllib3.request("GET", f"{explorer}/search").json()["total"] == 18
        assert not re.search("Error|The worker ended", demo.output)
        family = psutil.Process(demo.process.pid).children(recursive=True)
        assert "java" in {member.name() for member in family}
        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait(60) == 0
        assert not psutil.wait_procs(family, timeout=10)[1]
