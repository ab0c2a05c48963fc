"""The InstantSearch example, installed and run as its page in the manual says."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import urllib3

from enricher.servers.programs import install_programs
from tests.support.commands import Background, eventually
from tests.support.newsroom import MARKUP

EXAMPLE = Path(__file__).parents[2] / "examples" / "instantsearch"


@pytest.fixture(scope="module")
def address(newsroom, tmp_path_factory):
    programs = install_programs("node", ["nodejs >=20"]) / "bin"
    folder = tmp_path_factory.mktemp("example") / "page"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    install = [programs / "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    subprocess.run(install, cwd=folder, env=os.environ | path, check=True, timeout=600)
    settings = {"INDEX": newsroom.index, "PORT": "0", "OPENSEARCH_URL": newsroom.env()["ENRICHER_OPENSEARCH_URL"]}
    with Background(folder / "server.js", command=[programs / "node"], env=settings) as server:
        eventually(lambda: "The page is at" in server.output or not server.is_running)
        assert server.is_running, server.output
        yield server.output.split()[-1]


def test_the_tree_and_a_searched_list_narrow_the_results(browser, address):
    browser.open(address)
    browser.find("#count", "32 results")
    browser.click("#tree a", "sport")
    browser.expect("#tree .ais-HierarchicalMenu-label", "sport", "cricket", "tennis", "politics", "war")
    browser.click("#tree a", "cricket")
    browser.find("#count", "2 results")
    browser.fill("#topics input[type=search]", "ash")
    browser.expect("#topics .ais-RefinementList-labelText", "Ashes")
    browser.click("#topics label", "Ashes")
    browser.expect("#hits p", "Australia won the cricket.")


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
