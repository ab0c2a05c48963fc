"""How processes start: with several jobs, on a busy cluster, and where Celery spawns."""

import itertools

import psutil

from enricher.servers.redis import LocalRedis
from enricher.settings import Settings
from tests.support import faulty
from tests.support.commands import Background, eventually
from tests.support.proxy import Proxy
from tests.support.site import Site, article, articles


def test_one_run_serves_every_job_starts_through_429s_and_outlasts_a_job_that_ends(site, tmp_path, opensearch_url):
    notes = site.create(f"{site.prefix}-notes", {"1": {"body": "The wind turbine feeds a heat pump and a gas boiler."}})
    site.create(documents=articles(3))
    (tmp_path / "enricher.toml").write_text(
        f'top = 1\n[[jobs]]\nindex = "{site.index}"\nfields = "title,text"\n'
        f'[[jobs]]\nindex = "{notes}"\nfields = ["body"]\ntop = 2\n'
    )
    with Proxy(opensearch_url) as proxy:
        turns = itertools.count()
        proxy.refuse = lambda *_: 429 if next(turns) < 2 else None
        env = site.env(ENRICHER_CONFIG=str(tmp_path / "enricher.toml"), ENRICHER_OPENSEARCH_URL=proxy.url)
        with Background("run", env=env) as run:
            eventually(lambda: site.phrases("1", notes))
            site.await_phrase("0", "heat pump")
            assert (len(site.phrases("0")), len(site.phrases("1", notes))) == (1, 2)
            own = Site(site.settings.model_copy(update={"namespace": site.prefix}))
            own.store.delete("job", f"{notes}:keyphrases")
            eventually(lambda: f"The job for {notes} has ended" in run.output)
            site.put({"new": article("garden hose")})
            site.await_phrase("new", "garden hose")
    assert run.process.returncode == 2


def test_a_worker_that_spawns_its_processes_and_meets_429_as_it_starts(site, opensearch_url):
    site.create(documents=articles(3))
    with Proxy(opensearch_url) as proxy, LocalRedis() as redis:
        own = Site(Settings(opensearch_url=opensearch_url, redis_url=redis.url, namespace=site.prefix))
        turns = itertools.count()
        proxy.refuse = lambda *_: 429 if next(turns) < 2 else None
        env = site.env(ENRICHER_OPENSEARCH_URL=proxy.url, ENRICHER_REDIS_URL=redis.url)
        with Background("spawning", "worker", env=env, command=faulty.COMMAND) as worker:
            own.run_once(site.index)
            children = psutil.Process(worker.process.pid).children()
            assert any("spawn_main" in " ".join(child.cmdline()) for child in children)
    assert "heat pump" in site.phrases("0")
    assert "429" in worker.output
    assert worker.process.returncode == 0
