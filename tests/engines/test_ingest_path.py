"""The connector and the pipeline in mappings/, on OpenSearch's ML plugin."""

import json
import re
from pathlib import Path

import pytest

from enricher.settings import Settings
from tests.support.api import TOKEN, serving
from tests.support.commands import enricher
from tests.support.engines import WithPlugins
from tests.support.site import Site, article, users_fields

pytestmark = pytest.mark.engines
MAPPINGS = Path(__file__).parents[2] / "mappings"
DOCUMENTS = {
    "plain": article("heat pump"),
    "no title": {"text": "The wind turbine stands on the hill."},
    "quotes": {"title": ['A "café"', "C:\\pumps"], "text": "The gas boiler\nis old. {{title}} 😀", "price": 3},
    "stated language": article("garden hose") | {"language": "en-GB"},
    "no phrases": {"title": "", "text": ""},
}
# The plugin would take these for its own placeholders.
AWKWARD = {
    "placeholder": {"text": "Set ${parameters.other} in the garden hose."},
    "secret": {"text": "Set ${credential.token} and ${parameters.job} in the garden hose."},
    "no text": {"price": 3},
}


def install(site, address):
    trust = {
        "plugins.ml_commons.trusted_connector_endpoints_regex": [f"^{re.escape(address)}/.*$"],
        "plugins.ml_commons.connector.private_ip_enabled": True,
    }
    site.request("PUT", "/_cluster/settings", {"persistent": trust})
    connector = json.loads((MAPPINGS / "ingest-connector.json").read_text())
    connector |= {"parameters": {"endpoint": address, "job": site.index}, "credential": {"token": TOKEN}}
    made = site.request("POST", "/_plugins/_ml/connectors/_create", connector)
    model = {"name": "yrank-enricher", "function_name": "remote", "connector_id": made["connector_id"]}
    pipeline = json.loads((MAPPINGS / "ingest-pipeline.json").read_text())
    registered = site.request("POST", "/_plugins/_ml/models/_register", model)
    pipeline["processors"][0]["ml_inference"]["model_id"] = registered["model_id"]
    site.request("PUT", "/_ingest/pipeline/keyphrases", pipeline)
    site.set(default_pipeline="keyphrases")


@pytest.fixture
def url():
    with WithPlugins("2.19.1", ["opensearch-job-scheduler", "opensearch-ml-plugin"]) as server:
        server.wait_until_ready()
        yield server.url


def test_a_document_has_its_facets_when_first_searchable_and_the_watcher_leaves_it_alone(url):
    site = Site(Settings(opensearch_url=url))
    site.create(documents={"0": article("heat pump") | {"language": "en"}})

    def run_once():
        env = site.env(ENRICHER_LANGUAGE_FIELD="language")
        done = enricher("run", site.index, "--fields", "title,text", "--once", env=env)
        assert done.returncode == 0, done.stderr

    run_once()
    with serving(site.settings, namespace=site.prefix, serve_token=TOKEN) as api:
        install(site, api.address.rstrip("/"))
        site.put(DOCUMENTS | AWKWARD)
    site.put({"server down": article("solar panel")})
    sources, before = site.sources(), site.seq_nos()
    assert {id_: users_fields(sources[id_]) for id_ in DOCUMENTS | AWKWARD} == DOCUMENTS | AWKWARD
    assert "heat pump" in sources["plain"]["keyphrases"]
    assert TOKEN not in str(sources)
    assert sources["server down"] == article("solar panel")
    run_once()
    after = site.seq_nos()
    assert {id_: after[id_] for id_ in DOCUMENTS} == {id_: before[id_] for id_ in DOCUMENTS}
    assert "solar panel" in site.phrases("server down")
    assert site.phrases("placeholder")
    assert site.prefix not in str(site.phrases("secret"))
