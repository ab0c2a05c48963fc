"""The settings of Amazon's domains with three zones, OR1 instances and per-index policies, on plain OpenSearch."""

import pytest

from enricher.servers.opensearch import LocalOpenSearch
from enricher.settings import Settings
from tests.support.api import serving
from tests.support.commands import enricher
from tests.support.site import Site, articles

pytestmark = pytest.mark.engines
SETTINGS = {
    "node.attr.zone": "a",
    "cluster.routing.allocation.awareness.attributes": "zone",
    "cluster.routing.allocation.awareness.force.zone.values": "a,b,c",
    "cluster.routing.allocation.awareness.balance": True,
    "cluster.default.index.refresh_interval": "10s",
    "cluster.minimum.index.refresh_interval": "10s",
    "rest.action.multi.allow_explicit_index": False,
}


def test_a_jobs_whole_life():
    with LocalOpenSearch(settings=SETTINGS) as server:
        server.wait_until_ready()
        site = Site(Settings(opensearch_url=server.url))
        site.create(number_of_replicas=2)
        for id_, document in articles(6).items():
            site.request("PUT", f"/{site.index}/_doc/{id_}", document, refresh="true")
        for command in (["preview"], ["run", "--once"]):
            done = enricher(*command, site.index, "--fields", "title,text", env=site.env())
            assert done.returncode == 0, done.stderr
        with serving(site.settings, namespace=site.prefix) as api:
            assert api.get("/search", phrase="heat pump")["total"] == 1
        assert enricher("remove", site.index, "--yes", env=site.env()).returncode == 0
        assert site.sources() == articles(6)
