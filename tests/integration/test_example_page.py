"""The InstantSearch example, installed and run as its page in the manual says."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import urllib3

from enricher.index.our_fields import OurFields
from enricher.servers.programs import install_programs
from tests.support.commands import Background, eventually
from tests.support.newsroom import MARKUP

EXAMPLE = Path(__file__).parents[2] / "examples" / "instantsearch"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    programs = install_programs("node", ["nodejs >=20"]) / "bin"
    folder = tmp_path_factory.mktemp("example") / "page"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    install = [programs / "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    subprocess.run(install, cwd=folder, env=os.environ | path, check=True, timeout=600)

    @contextmanager
    def serving(site):
        settings = {"INDEX": site.index, "PORT": "0", "OPENSEARCH_URL": site.env()["ENRICHER_OPENSEARCH_URL"]}
        with Background(folder / "server.js", command=[programs / "node"], env=settings) as server:
            eventually(lambda: "The page is at" in server.output or not server.is_running)
            assert server.is_running, server.output
            yield server.output.split()[-1]

    return serving


@pytest.fixture(scope="module")
def address(start, newsroom):
    with start(newsroom) as address:
        yield address


def test_the_tree_and_a_searched_list_narrow_the_results(browser, address):
    browser.open(address)
    browser.find("#count", "32 results")
    browser.expect(".ais-Panel-header", "TOPICS", "PEOPLE", "PLACES")
    browser.expect("#topics li")
    browser.click("#tree a", "sport")
    browser.expect("#tree .ais-HierarchicalMenu-label", "sport", "cricket", "tennis", "politics", "war")
    browser.click("#tree a", "cricket")
    browser.find("#count", "2 results")
    browser.fill("#topics input[type=search]", "ASH")
    browser.expect("#topics .ais-RefinementList-labelText", "Ashes")
    browser.click("#topics label", "Ashes")
    browser.expect("#hits h3", "Australia won the cricket.")
    browser.expect("#topics .ais-RefinementList-labelText", "Ashes")
    browser.expect("#chosen .ais-CurrentRefinements-categoryLabel", "Ashes", "sport > cricket")
    browser.click("button", "Clear all")
    browser.find("#count", "32 results")
    browser.fill("#query input", "Politics")
    browser.find("#count", "2 results")


def test_counts_go_past_ten_thousand_and_a_rare_ticked_value_keeps_its_own(browser, start, site):
    people = [{"people": [f"Person {number % 120}"]} for number in range(10_200)] + [{"people": ["Émile Rare"]}]
    documents = {str(id_): {"keyphrases_facets": facets} for id_, facets in enumerate(people)}
    site.create(documents=documents, mappings={"properties": OurFields("keyphrases").mapping})
    with start(site) as address:
        browser.open(address)
        browser.find("#count", "10,201 results")
        browser.click("#people button", "Show more")
        browser.until(lambda: len(browser.all("#people li")) == 100)
        browser.fill("#people input[type=search]", "émile")
        browser.click("#people label", "Émile Rare")
        browser.find("#count", "1 result")
        browser.until(lambda: browser.texts("#people li")[:2] == ["Émile Rare 1", "Person 0 85"])


def test_a_documents_markup_stays_text(browser, address):
    browser.open(address)
    browser.fill("#query input", "zebra")
    browser.find("#hits small", MARKUP)
    assert not browser.all("#hits img")


def test_a_visitor_can_choose_neither_the_index_nor_a_query_on_other_fields(address):
    request = {"indexName": "other", "params": {"filters": "games"}}
    (results,) = urllib3.request("POST", f"{address}/search", json=[request]).json()["results"]
    assert results["nbHits"] == 32
    assert not any("section" in hit for hit in results["hits"])
