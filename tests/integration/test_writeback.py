"""Races between our read and our write, played out step by step."""

from dataclasses import replace

import pytest

from enricher.index import writeback
from enricher.index.cluster import path_of
from enricher.index.description import describe
from enricher.index.documents import read_whole
from enricher.index.preflight import prepare
from enricher.index.routes import Change, Route
from enricher.index.targets import resolve
from enricher.index.versions import why_not_kept_on
from tests.support.site import article, articles


@pytest.fixture(params=[Route.KEEP_VERSION, Route.UPDATE])
def write_late(request, site, monkeypatch):
    """Read the documents now, and return the function that writes to them, with its last check already passed."""
    site.create(documents=articles(2))
    site.store.create()
    assert why_not_kept_on(site.cluster, site.store.index, site.store.alias) is None
    target, index = resolve(site.cluster, site.index)[0], describe(site.cluster, site.index)
    destination = prepare(site.cluster, target, index, "keyphrases", request.param)
    documents = read_whole(site.cluster, site.index, [("0", None), ("1", None)])

    def write_now(guarded=True, is_checked=False):
        if not is_checked:
            monkeypatch.setattr(writeback, "_index_if_ready", lambda *_: index)
        to = destination if guarded else replace(destination, alias=None, route=Route.UPDATE)
        changes = [Change(document, {"keyphrases": ["late"]}) for document in documents]
        return [outcome.kind for outcome in writeback.write(site.cluster, to, changes, ["title", "text"])]

    return write_now


def test_nothing_is_written_where_our_alias_was_moved_to(site, write_late):
    others = {"0": article("steam engine"), "1": article("water wheel")}
    other = site.create(f"{site.prefix}-other", others)
    site.move_aliases(site.index, other)
    assert write_late(is_checked=True) == ["later", "later"]
    assert site.sources(other) == others


def test_an_error_of_the_whole_index_that_ends_at_once_parks_nothing(site, write_late, monkeypatch):
    (alias,) = site.aliases()
    copy, ask = {"index": site.create(f"{site.prefix}-other"), "alias": alias}, writeback._probe_write
    site.request("POST", "/_aliases", {"actions": [{"add": copy | {"is_hidden": True}}]})

    def fix_and_ask(*arguments):
        site.request("POST", "/_aliases", {"actions": [{"remove": copy}]})
        return ask(*arguments)

    monkeypatch.setattr(writeback, "_probe_write", fix_and_ask)
    assert write_late() == ["written", "written"]


def test_an_error_of_the_whole_index_is_no_documents_fault(site, write_late):
    (alias,) = site.aliases()
    copy = {"index": site.create(f"{site.prefix}-other"), "alias": alias, "is_hidden": True}
    site.request("POST", "/_aliases", {"actions": [{"add": copy}]})
    assert write_late() == ["later", "later"]


def test_a_newer_edit_is_not_overwritten(site, write_late):
    site.put({"0": article("steam engine")})
    assert write_late() == ["superseded", "written"]
    assert site.sources()["0"] == article("steam engine")


def test_a_deleted_document_stays_deleted(site, write_late):
    site.request("DELETE", path_of(site.index, "_doc", "0"))
    assert write_late() == ["superseded", "written"]
    assert site.get("0") is None


def test_a_second_delivery_writes_nothing(site, write_late):
    assert write_late() == ["written", "written"]
    assert write_late() == ["superseded", "superseded"]


def test_a_deleted_index_stays_deleted(site, write_late):
    site.request("DELETE", path_of(site.index))
    assert write_late() == ["later", "later"]
    assert (
        site.request("GET", path_of(f"{site.prefix}-docs*,{site.cluster.namespace}-guard*"), expand_wildcards="all")
        == {}
    )


@pytest.mark.parametrize("guarded", [True, False], ids=["by the alias", "by comparing the text"])
def test_a_recreated_index_with_the_same_numbers_is_not_written_to(site, write_late, guarded):
    site.request("DELETE", path_of(site.index))
    successors = {"0": article("steam engine"), "1": article("water wheel")}
    site.create(documents=successors)
    assert "written" not in write_late(guarded)
    assert site.sources() == successors


def test_one_rejected_document_does_not_block_its_batch(site):
    mappings = {"properties": {"size": {"type": "integer", "ignore_malformed": True}}}
    site.create(mappings=mappings, documents=articles(3) | {"bad": article("heat pump") | {"size": "confidential"}})
    site.request(
        "PUT", path_of(site.index, "_mapping"), {"properties": {"size": {"type": "integer", "ignore_malformed": False}}}
    )
    assert site.run_once().dispatcher.counts == {"enriched": 3, "failed": 1}
    (failure,) = site.store.all("failure", f"{site.index}:keyphrases")
    assert failure["id"] == "bad"
    assert "in the field size" in failure["reason"]
    assert "confidential" not in failure["reason"]


def test_a_document_nested_as_deep_as_the_engine_allows(site):
    site.create(mappings={"properties": {"deep": {"enabled": False}}}, documents=articles(1))
    deep = '{"a":' * 990 + "1" + "}" * 990
    site.bulk({"index": {"_index": site.index, "_id": "deep"}}, f'{{"text": "The heat pump.", "deep": {deep}}}')
    assert site.run_once().dispatcher.counts == {"enriched": 2}


def test_a_retry_survives_a_closed_index_and_a_pending_edit_of_the_rules(site, tmp_path):
    def set_lenient(index, is_lenient):
        size = {"type": "integer", "ignore_malformed": is_lenient}
        site.request("PUT", path_of(index, "_mapping"), {"properties": {"size": size}})

    pattern, closed = f"{site.prefix}-*", f"{site.prefix}-closed"
    for index in (site.create(), site.create(closed)):
        set_lenient(index, True)
        site.put({"bad": article("heat pump") | {"size": "large"}}, index)
        set_lenient(index, False)
    job = site.run_once(pattern).job
    set_lenient(site.index, True)
    site.request("POST", path_of(closed, "_close"))
    site.store.change_controls(job.id, retry=True)
    (tmp_path / "rules").write_text("block: spam")
    assert site.run_once(pattern, rules=tmp_path / "rules").dispatcher.counts == {"enriched": 1}
    assert [record["index"] for record in site.store.all("failure", job.id)] == [closed]
