"""What hosted clusters answer, played by a proxy on loopback."""

import ssl
import subprocess

import pytest
import trustme

from enricher.errors import ConfigurationError, EnricherError
from enricher.index.access import is_amazon_serverless
from enricher.index.cluster import Cluster
from enricher.index.description import Description, IndexSettings
from enricher.index.hazards import source_hazard
from enricher.index.our_fields import OurFields
from enricher.settings import Settings
from tests.support.proxy import Proxy


@pytest.fixture
def proxy(opensearch_url):
    with Proxy(opensearch_url) as proxy:
        yield proxy


@pytest.mark.parametrize("status", [400, 401, 403, 429])
@pytest.mark.parametrize("key", ["message", "Message"])
def test_amazons_own_message_is_shown(proxy, status, key):
    proxy.refuse, proxy.refusal = lambda *_: status, {key: "User: anonymous is not authorized"}
    with pytest.raises(EnricherError, match="anonymous is not authorized"):
        Cluster(Settings(opensearch_url=proxy.url)).request("GET", "/")


def test_elasticsearch_serverless_is_refused_by_name(proxy):
    proxy.refuse, proxy.refusal = lambda *_: 200, {"version": {"number": "8.11.0", "build_flavor": "serverless"}}
    with pytest.raises(ConfigurationError, match=r"Serverless.*enrich before indexing"):
        assert Cluster(Settings(opensearch_url=proxy.url)).is_opensearch


def test_amazon_serverless_is_known_by_its_name():
    assert is_amazon_serverless("abc123.eu-west-1.aoss.amazonaws.com")
    assert not is_amazon_serverless("search-aoss-abc123.eu-west-1.es.amazonaws.com")


@pytest.mark.parametrize(
    "mark", [{"index.plugins.replication.follower.leader_index": "eu:a"}, {"index.xpack.ccr.following_index": "true"}]
)
def test_a_replication_follower_is_refused(mark):
    index = Description("a", IndexSettings(mark), {}, frozenset())
    assert "Run the job on its leader" in source_hazard(index, OurFields("keyphrases"))


def test_authorities_in_ssl_cert_dir_are_trusted(opensearch_url, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with Proxy(opensearch_url, context) as proxy:
        assert Cluster(Settings(opensearch_url=proxy.url)).request("GET", "/")["version"]


@pytest.mark.parametrize(
    ("tagline", "number", "lucene", "name"),
    [
        ("The OpenSearch Project", "2.7.0", "9.5.0", "OpenSearch 2.7.0"),
        ("The OpenSearch Project", "7.10.2", "8.10.1", "an OpenSearch with Lucene 8.10.1"),
        ("You Know, for Search", "7.9.3", "8.6.2", "Elasticsearch 7.9.3"),
    ],
)
def test_an_engine_that_is_too_old_is_refused_by_name(proxy, tagline, number, lucene, name):
    proxy.refuse = lambda *_: 200
    proxy.refusal = {"tagline": tagline, "version": {"number": number, "lucene_version": lucene}}
    with pytest.raises(ConfigurationError, match=f"it runs {name}, and we need OpenSearch 2.8"):
        Cluster(Settings(opensearch_url=proxy.url)).search("any", {})
