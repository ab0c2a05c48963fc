"""An editor's corrections of single documents: what they outlast, when they go, and the page that makes them."""

import pytest
from selenium.webdriver import Keys

from enricher.errors import InputError
from enricher.jobs.blobs import corrections_of, profile_of
from enricher.operations.corrections import correct
from enricher.operations.learning import learn_from
from enricher.operations.registration import plan_job, register
from enricher.operations.removal import Removal
from enricher.operations.rule_edits import apply_rules
from enricher.operations.upkeep import Proposal, Upkeep, check_profile
from enricher.rules.rules import Rules
from enricher.settings import Settings
from tests.integration.test_editing import confirm, open_as_editor, stored_rules
from tests.support.api import serving
from tests.support.commands import enricher, eventually
from tests.support.site import article, articles, users_fields


@pytest.fixture(scope="module")
def api(shared_settings):
    with serving(shared_settings) as client:
        yield client.as_editor()


@pytest.fixture
def vocabulary(tmp_path):
    (path := tmp_path / "topics.csv").write_text("label,broader\nenergy,\nheat pump,energy\ngas boiler,\n")
    return path


def topics(site, id_, index=None):
    return site.get(id_, index)["_source"].get("keyphrases_facets", {}).get("topics")


def the_job(site, index=None):
    return site.store.job(f"{index or site.index}:keyphrases")


def test_a_correction_outlasts_the_writer_learning_and_a_new_index(site, vocabulary):
    blue = site.create(f"{site.prefix}-blue", articles(12), number_of_shards=2)
    site.request("PUT", f"/{blue}/_alias/{site.index}")
    site.run_once(vocabulary=vocabulary)
    numbers = site.seq_nos()
    flags = ["--add", "Gas boilers", "--remove", "heat pump"]
    done = enricher("tag", site.index, "0", *flags, env=site.settings.as_environment())
    assert done.stdout.startswith("+ gas boiler\n- heat pump\n"), done.stderr
    # A yes changes no label.
    correct(site.store, the_job(site), "6", add=["heat pump"])
    assert any("waiting" in alert for alert in site.status().alerts)
    assert site.run_once().dispatcher.counts == {"enriched": 1, "current": 1}
    assert [id_ for id_, number in site.seq_nos().items() if number != numbers[id_]] == ["0"]
    assert site.get("0")["_source"]["keyphrases_facets"]["tree"] == {"lvl0": ["gas boiler"], "lvl1": []}

    edited = article("heat pump") | {"title": "More on the heat pump"}
    with site.watching():
        site.put({"0": edited})
        eventually(lambda: topics(site, "0") == ["gas boiler"])
        correct(site.store, the_job(site), "3", remove=["gas boiler"])
        eventually(lambda: topics(site, "3") == [])
        correct(site.store, the_job(site), "3", reset=["gas boiler"])
        eventually(lambda: topics(site, "3") == ["gas boiler"])

    # The list loses the editor's topic, and renames the other.
    ids = {topic.label: topic.stable_id for topic in profile_of(site.store, the_job(site)).topic_list.topics}
    vocabulary.write_text(f"id,label,synonyms\n{ids['heat pump']},heating,heat pump\n")
    learn_from(site.index, Settings(**dict(site.settings) | {"vocabulary": vocabulary}), 100, None, False, afresh=True)
    site.run_once()
    assert [topics(site, id_) for id_ in ("0", "3", "6")] == [["gas boiler"], [], ["heating"]]

    green = site.create(f"{site.prefix}-green", articles(12) | {"0": edited})
    settings = Settings(**site.settings.model_dump(exclude_unset=True))
    register(site.store, plan_job(site.store, green, settings, the_job(site)), settings, the_job(site))
    site.run_once(green)
    assert topics(site, "0", green) == ["gas boiler"]
    correct(site.store, the_job(site), "1", add=["heating"])
    # And an edition that the new index has not had.
    apply_rules(site.store, the_job(site).id, Rules("topic: garden hose"), None)
    site.move_aliases(blue, green, [site.index])
    assert site.run_once().dispatcher.counts["enriched"] == 3
    assert [topics(site, id_) for id_ in ("1", "5", "11")] == [["heating"], ["garden hose"], ["garden hose"]]

    site.store.delete_job(the_job(site, green).id)
    job = the_job(site)
    Removal(site.store, site.index, site.settings).run()
    assert site.store.count("blob", job.id) == 0
    assert site.sources()["0"] == edited


def test_a_deleted_documents_correction_names_nothing_and_returns_with_it(site, vocabulary):
    site.create(documents=articles(6) | {"marta@example.org": article("heat pump")})
    site.run_once(vocabulary=vocabulary)
    site.hits()
    correct(site.store, the_job(site), "marta@example.org", add=["gas boiler"])
    site.bulk({"delete": {"_index": site.index, "_id": "marta@example.org"}}, refresh="true")
    stored = corrections_of(site.store, check_profile(site.store, the_job(site))).data
    assert b"marta" not in stored
    assert b"boiler" not in stored

    for document in (article("heat pump"), article("garden hose")):
        site.put({"marta@example.org": document})
        site.run_once()
        assert "gas boiler" in topics(site, "marta@example.org")


def test_one_id_in_two_indices_is_two_documents(site, vocabulary):
    pattern = f"{site.prefix}-part*"
    one = site.create(f"{site.prefix}-part1", {"0": article("heat pump")})
    other = site.create(f"{site.prefix}-part2")
    site.put({"0": article("garden hose")}, other, routing="x")
    job = site.run_once(pattern, vocabulary=vocabulary).job
    site.hits(pattern)
    with pytest.raises(InputError, match="Several indices"):
        correct(site.store, job, "0", add=["energy"])
    correct(site.store, job, "0", add=["gas boiler"], index=other)
    site.run_once(pattern)
    found = {hit["_index"]: hit["_source"]["keyphrases_facets"]["topics"] for hit in site.hits(pattern)}
    assert found == {one: ["heat pump"], other: ["gas boiler"]}


def test_an_editor_corrects_a_document_and_answers_the_queue_by_keys(browser, api, site, vocabulary):
    documents = articles(24)
    site.create(documents=documents)
    site.run_once(vocabulary=vocabulary)
    site.hits()
    own = {"job": site.index, "id": "0"}
    assert "Did you mean 'heat pump'" in api.post("/corrections", 400, **own, add=["heat pmup"])["detail"]
    api.post("/corrections", 400, **own, add=["energy"], remove=["energy"])
    api.post("/corrections", 404, job=site.index, id="none", add=["energy"])

    with site.watching():
        open_as_editor(browser, api, f"?job={site.index}&id=0")
        browser.click("button", "Correct its topics")
        browser.click("dialog button", "Remove heat pump")
        browser.find("dialog li", "removed by an editor")
        browser.press("gas boiler", Keys.ENTER)
        browser.find("dialog li", "added by an editor")
        browser.expect("dialog [role=status]", "Done.")
        browser.click("dialog button", "Close")
        browser.expect(".tags .topic", "gas boiler")
        browser.expect(".why-topics li", "gas boiler An editor has said so.")

        browser.click("nav a", "Edit")
        browser.click("a", "Check the least sure topics")
        for key, answers in (("n", 3), ("s", 3), ("y", 4), ("u", 3)):
            browser.find(".question")
            browser.press(key)
            browser.expect(".tally", f"{answers} answers so far")
        # The editor refuses gas boilers, wherever it is asked.
        while not browser.all("h2", "Nothing is left"):
            for topic in browser.texts(".question .chip"):
                browser.press("y" if topic == "heat pump" else "n")
        browser.expect(".tally", "8 answers so far")
        browser.click("button", "Teach the list")
        browser.find("dialog p", "This rewrites about")
        browser.click("dialog button", "Confirm")
        browser.find("dialog p", "Done.")
    assert profile_of(site.store, the_job(site)).topic_list.thresholds
    assert not api.post("/corrections/teach", job=site.index)["is_new"]
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == documents


def test_an_editor_adds_a_topic_after_seeing_its_documents_and_decides_on_proposals(browser, api, site, vocabulary):
    site.create(documents=articles(12))
    job = site.run_once(vocabulary=vocabulary).job
    waiting = [
        Proposal(id=label, label=label, synonyms=[], broader="energy", documents=2)
        for label in ("wind turbine", "coffee grinder")
    ]
    site.store.put("upkeep", job.id, Upkeep(proposals=waiting).model_dump())
    with site.watching():
        open_as_editor(browser, api, f"?view=edit&job={site.index}")
        browser.click("button", "Add a topic")
        browser.fill("dialog [name=label]", "watering")
        browser.find("dialog .caution", "No document would get it")
        browser.fill("dialog [name=synonyms]", "garden hoses, sprinkler")
        browser.expect("dialog .examples strong", "About the garden hose", "About the garden hose")
        assert stored_rules(site) == ""
        confirm(browser, 2)
        browser.expect(".latest [role=status]", "Done.")
        assert topics(site, "5") == ["watering"]

        browser.click(".proposals button", "Decline coffee grinder")
        browser.expect(".proposals strong", "wind turbine")
        browser.click(".proposals button", "Accept wind turbine")
        confirm(browser, 2)
        browser.expect(".proposals")
        eventually(lambda: topics(site, "1") == ["wind turbine"])
    assert site.get("1")["_source"]["keyphrases_facets"]["tree"]["lvl1"] == ["energy > wind turbine"]
    assert site.status().proposed_topics == []
