"""Editors fix the facets, through the API and in a real browser."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from selenium.webdriver import Keys

from enricher.jobs.blobs import rules_of
from tests.support.api import EDIT_TOKEN, TOKEN, serving
from tests.support.browser import PHONE
from tests.support.commands import eventually
from tests.support.site import article, articles, users_fields

AS_EDITOR = {"Authorization": f"Bearer {EDIT_TOKEN}"}


@pytest.fixture(scope="module")
def api(shared_settings):
    with serving(shared_settings) as client:
        yield client.as_editor()


def stored_rules(site):
    return rules_of(site.store, site.store.jobs(site.index)[0]).text


def open_as_editor(page, api, query):
    page.open(api.edit_link.replace("?view=edit", query))
    page.until(lambda: "token" not in page.driver.current_url)


def confirm(page, documents):
    page.find(".effect", f"about {documents} document")
    page.click("dialog button", "Confirm")
    page.expect("dialog")


def test_editors_at_once_lose_nothing_of_each_other_or_of_the_file(api, site, tmp_path):
    (file := tmp_path / "rules.txt").write_text("# Ours\nblock: town\n")
    site.create(documents=articles(1))
    site.register(rules=file)
    lines = [f"block: word {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda line: api.post("/rules", job=site.index, add=[line]), lines))
    assert sorted(stored_rules(site).splitlines()) == ["# Ours", "block: town", *lines]

    before = stored_rules(site)
    assert "no longer have" in api.post("/rules", 409, job=site.index, remove=["block: city"])["detail"]
    assert "contradicts" in api.post("/rules", 422, job=site.index, add=["town => city"])["detail"]
    api.post("/rules", 422, job=site.index, add=["block: a\nblock: b"])
    api.post("/rules/plan", 422, job=site.index, action="merge", label="a")
    assert stored_rules(site) == before


@pytest.mark.parametrize(
    ("settings", "headers", "status"),
    [
        ({"serve_token": TOKEN}, {"Authorization": f"Bearer {TOKEN}"}, 403),
        ({"serve_token": TOKEN, "serve_edit_token": EDIT_TOKEN}, {"Authorization": f"Bearer {TOKEN}"}, 401),
        ({"serve_edit_token": EDIT_TOKEN}, {}, 401),
        # A proxy with only `proxy_pass` sends no header of its own, and names our own address as the host.
        ({}, {}, 401),
        ({}, AS_EDITOR, 401),
    ],
)
def test_whoever_may_only_read_gets_no_editors_route(newsroom, settings, headers, status):
    with serving(newsroom.settings, **settings) as api:
        assert api.send("GET", f"/search?job={newsroom.index}", headers=headers).status == 200
        routes = [
            (method, path)
            for path, methods in api.get("/openapi.json")["paths"].items()
            for method, operation in methods.items()
            if operation["tags"] == ["Edit"]
        ]
        assert ("post", "/rules") in routes
        body = {"job": newsroom.index, "add": ["block: town"]}
        assert {api.send(*route, json=body, headers=headers).status for route in routes} == {status}
    assert stored_rules(newsroom) == ""


def test_an_editor_renames_merges_hides_and_undoes(browser, api, site):
    def edit(label, choice, target=""):
        browser.click("[data-facet=phrase] button", f"Edit {label}")
        browser.click("dialog label", choice)
        if target:
            browser.fill("dialog .target input", target)

    def await_label(label, count):
        browser.until(lambda: f"{label} {count} Edit" in browser.texts("[data-facet=phrase] .pick"))

    documents = articles(12)
    site.create(documents=documents)
    site.run_once()
    with site.watching():
        open_as_editor(browser, api, f"?view=edit&job={site.index}")
        edit("heat pump", "Rename", "Heating, electric")
        confirm(browser, 2)
        browser.find(".latest", "Done.")
        await_label("Heating, electric", 2)
        edit("gas boiler", "Merge", "Heating, electric")
        confirm(browser, 2)
        await_label("Heating, electric", 4)
        edit("Heating, electric", "Hide")
        confirm(browser, 4)
        browser.until(lambda: not browser.all(".pick", "Heating"))
        browser.click(".latest button", "Undo")
        await_label("Heating, electric", 4)
        browser.click(".rules button", "Remove merge: gas boiler")
        confirm(browser, 2)
        await_label("gas boiler", 2)
        eventually(lambda: api.post("/rules/progress", job=site.index)["is_finished"])
    assert stored_rules(site) == "merge: heat pump => Heating\\, electric\n"
    assert {id_: users_fields(source) for id_, source in site.sources().items()} == documents


def test_a_real_jobs_topics_are_explained_and_can_be_moved_in_the_tree(browser, api, site, tmp_path):
    def await_tree(*paths):
        values = "return [...document.querySelectorAll('[data-facet=topic] li')].map((one) => one.dataset.value)"
        browser.until(lambda: sorted(browser.run(values)) == list(paths))

    (vocabulary := tmp_path / "topics.csv").write_text("label,broader\nenergy,\nheat pump,energy\ngas boiler,\n")
    site.create(documents=articles(12))
    site.run_once(vocabulary=vocabulary)
    facets = api.post("/extract", job=site.index, document=article("heat pump"))["facets"]
    assert facets == site.sources()["0"]["keyphrases_facets"]
    assert facets["tree"]["lvl1"] == ["energy > heat pump"]
    open_as_editor(browser, api, f"?job={site.index}&id=0")
    browser.find(".why-topics li", '"heat pump" is mentioned 3 times')
    with site.watching():
        browser.click("a", "Edit")
        browser.click("button", "Topics under energy")
        await_tree("energy", "energy > heat pump", "gas boiler")
        browser.click("[data-facet=topic] button", "Edit gas boiler")
        browser.click("dialog label", "Move")
        browser.fill("dialog .target input", "energy")
        confirm(browser, 2)
        browser.expect(".latest [role=status]", "Done.")
        await_tree("energy", "energy > gas boiler", "energy > heat pump")
    assert api.get("/search", job=site.index, topic="energy")["total"] == 4


def test_a_move_is_to_an_existing_topic_makes_no_circle_and_tells_of_another_editors(browser, api, site, tmp_path):
    (vocabulary := tmp_path / "topics.csv").write_text("label,broader\nenergy,\nheat pump,energy\ngas boiler,\n")
    site.create(documents=articles(6))
    site.run_once(vocabulary=vocabulary)
    site.hits()
    move = {"job": site.index, "action": "move", "label": "gas boiler"}
    assert "Did you mean 'energy'" in api.post("/rules/plan", 400, **move, target="enregy")["detail"]
    assert api.post("/rules/plan", **move, target="Energy > Heat pumps")["add"] == ["move: gas boiler => heat pump"]
    assert "under itself" in api.post("/rules/plan", 400, **move, target="Gas boilers")["detail"]
    assert "is a path" in api.post("/rules/plan", 400, **move, target="energy > fuel", is_new_target=True)["detail"]
    assert "itself under" in api.post("/rules", 422, job=site.index, add=["move: energy => heat pump"])["detail"]

    open_as_editor(browser, api, f"?view=edit&job={site.index}")
    browser.click("[data-facet=topic] button", "Edit energy")
    browser.click("dialog label", "Move")
    browser.fill("dialog .target input", "heat pump")
    browser.find("dialog .alert", "'energy' cannot go under 'heat pump'")
    browser.click("dialog button", "Cancel")
    browser.click("[data-facet=topic] button", "Edit gas boiler")
    browser.click("dialog label", "Move")
    browser.fill("dialog .target input", "fuel")
    browser.find("dialog .alert", "There is no topic 'fuel'")
    browser.click("dialog label", "Make a new heading")
    browser.find("dialog pre", "+ move: gas boiler => fuel")
    api.post("/rules", job=site.index, add=["move: gas boiler => energy"])
    browser.click("dialog button", "Confirm")
    browser.find("dialog .alert", "the rules now say move: gas boiler => energy")
    browser.find("dialog pre", "− move: gas boiler => energy")
    confirm(browser, 1)
    assert stored_rules(site) == "move: gas boiler => fuel\n"


def test_the_reference_warns_before_it_changes_the_rules(browser, api, newsroom):
    open_as_editor(browser, api, "?view=text")
    browser.click("a", "API")
    browser.click("summary", "Edit a job's rules")
    browser.fill("details[open] textarea", f'{{"job": "{newsroom.index}", "add": ["block: town"]}}')
    browser.click("button", "Send")
    browser.find(".alert", "This changes the job's live rules")
    browser.click("button", "Cancel")
    assert stored_rules(newsroom) == ""


def test_likely_duplicates_and_junk_are_offered_and_one_click_prepares_the_edit(browser, api, site):
    site.create(documents=articles(3))
    site.run_once()
    for id_, phrases in enumerate((["colour chart", "detailed information"], ["colour chart"], ["color chart"])):
        site.patch(str(id_), {"keyphrases": phrases})
    site.patch("2", {"keyphrases_facets": {"topics": ["colour chart"]}})
    site.hits()
    open_as_editor(browser, api, f"?view=edit&job={site.index}")
    browser.expect(".review li", "color chart 1 into colour chart 2 Merge", "detailed information 1 Hide")
    browser.click(".review button", "Merge")
    confirm(browser, 1)
    assert stored_rules(site) == "merge: color chart => colour chart\n"


def test_the_page_asks_for_the_editors_token_and_says_when_no_watcher_runs(browser, site):
    site.create(documents={"0": article("heat pump")})
    site.run_once()
    with serving(site.settings, serve_token=TOKEN, serve_edit_token=EDIT_TOKEN) as api:
        browser.open(f"{api.address}/?view=edit&job={site.index}", PHONE)
        for heading, token in (("This server needs", TOKEN), ("Editing needs its own token", EDIT_TOKEN)):
            browser.find("h2", heading)
            browser.press(token, Keys.ENTER)
        browser.click("button", "Edit heat pump")
        browser.click("dialog a", "See its documents")
        own, opened = eventually(lambda: len(tabs := browser.driver.window_handles) == 2 and tabs)
        browser.driver.switch_to.window(opened)
        browser.expect("h1", "1 document")
        browser.driver.close()
        browser.driver.switch_to.window(own)
        browser.click("dialog label", "Hide")
        confirm(browser, 1)
        browser.find(".latest", "No watcher is running")
        assert not api.send("POST", "/rules/progress", json={"job": site.index}, headers=AS_EDITOR).json()[
            "is_finished"
        ]
        assert browser.run("return document.body.scrollWidth") <= PHONE[0]
