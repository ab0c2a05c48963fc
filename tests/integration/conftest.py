"""Real servers and a real Celery worker. If one cannot start, the tests fail."""

import os
from contextlib import closing
from uuid import uuid4

import pytest

from enricher.index.cluster import Cluster
from enricher.jobs.store import Store
from enricher.queue.broker import Broker
from enricher.servers.opensearch import LocalOpenSearch
from enricher.servers.redis import LocalRedis
from enricher.settings import Settings
from tests.support.browser import firefox
from tests.support.commands import Background, eventually
from tests.support.newsroom import open_newsroom
from tests.support.site import Site


@pytest.fixture(scope="session")
def opensearch_url():
    if url := os.environ.get("ENRICHER_TEST_OPENSEARCH_URL"):
        yield url
        return
    with LocalOpenSearch(os.environ.get("ENRICHER_TEST_OPENSEARCH_VERSION", "3.5")) as server:
        server.wait_until_ready()
        yield server.url


@pytest.fixture(scope="session")
def shared_settings(opensearch_url, extractor):
    with LocalRedis() as redis:
        settings = Settings(
            opensearch_url=opensearch_url, redis_url=redis.url, namespace=f"test-{uuid4().hex[:8]}", workers=2
        )
        with Background("worker", env=settings.as_environment()) as worker, closing(Broker(settings)) as broker:
            eventually(lambda: broker.workers() or not worker.is_running)
            assert worker.is_running, worker.output
            yield settings
        Store(Cluster(settings)).drop()


@pytest.fixture
def site(shared_settings):
    site = Site(shared_settings)
    yield site
    site.clean_up()


@pytest.fixture(scope="module")
def newsroom(shared_settings):
    site = open_newsroom(shared_settings)
    yield site
    site.clean_up()


@pytest.fixture(scope="session")
def one_browser():
    """It takes longer to start than most tests do to run."""
    with firefox() as page:
        yield page


@pytest.fixture
def browser(one_browser):
    one_browser.script_errors.clear()
    yield one_browser
    one_browser.run("sessionStorage.clear()")
    one_browser.open("about:blank")
    assert not one_browser.script_errors


@pytest.fixture
def opensearch_site(site):
    if not site.cluster.is_opensearch:
        pytest.skip("this is a feature of OpenSearch alone")
    return site


@pytest.fixture
def reindex_module(site):
    if not site.cluster.is_opensearch and "reindex" not in str(site.request("GET", "/_nodes/plugins")):
        pytest.skip("Elastic's minimal build cannot reindex, or delete by query")
