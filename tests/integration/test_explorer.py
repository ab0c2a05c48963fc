"""The page, in real Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from enricher.index.writeback import Destination
from enricher.jobs.failures import park
from tests.integration.test_api import TOKEN, serving
from tests.support.site import Site, articles

MARKUP = "<img src=x onerror=alert(1)>"
FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# The limit only keeps a failure from hanging.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need chromium on PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*FLAGS.split(), "--disable-sync"])


@pytest.fixture(scope="module")
def library(shared_settings):
    site = Site(shared_settings)
    both = {"title": "Heat pumps and solar panels", "text": "The heat pump runs on solar panels. Buy a heat pump."}
    odd = {"title": "&lt;img src=x onerror=alert(1)&gt; zebra", "text": f"<script>alert(1)</script>{MARKUP} A zebra."}
    site.create(documents=articles(24) | {"both": both, MARKUP: odd})
    site.run_once()
    site.patch(MARKUP, {"keyphrases": [MARKUP, "zebra", "x" * 150, "&view=status#"]})
    site.hits()
    yield site
    site.clean_up()


@pytest.fixture(scope="module")
def address(shared_settings):
    with serving(shared_settings) as server:
        yield server.address


@pytest.fixture(scope="module")
def tab(browser, address):
    """One for all the tests, since opening it takes longer than most of them."""
    page, faults = browser.new_page(base_url=address), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page, faults
    page.close()


@pytest.fixture
def page(tab, library):
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1000, "height": 700})
    page.goto(f"/?job={library.index}")
    expect(page.locator("h1")).to_have_text("26 documents")
    yield page
    assert not faults


def test_facets_narrow_the_results_and_the_url_remembers(page):
    total = page.locator("h1")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2 of 3")).to_be_visible()
    page.get_by_role("checkbox", name="heat pump").click()
    expect(total).to_have_text("5 documents")
    page.get_by_role("checkbox", name="solar panel").click()
    expect(total).to_have_text("1 document")
    page.reload()
    expect(page.locator(".result h2 mark.sought")).to_have_text(["Heat pumps", "solar panels"])
    page.get_by_role("link", name="Remove heat pump").click()
    expect(total).to_have_text("5 documents")
    page.go_back()
    expect(total).to_have_text("1 document")


def test_the_keyboard_is_enough(page):
    page.keyboard.type("/turb")
    expect(page.get_by_role("listbox")).to_contain_text("wind turbine")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("4 documents")
    page.get_by_role("checkbox", name="wind turbine").press("Space")
    expect(page.locator("h1")).to_have_text("26 documents")
    expect(page.get_by_role("checkbox", name="wind turbine")).to_be_focused()
    page.keyboard.type("/unheard")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No document matches")).to_be_visible()


def test_a_document_explains_its_phrases_and_leads_to_similar_ones(page):
    page.get_by_role("combobox", name="Search").fill("buy")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("1 document")
    page.get_by_role("link", name="Why these phrases?").click()
    page.get_by_role("button", name="heat pump", exact=True).click()
    page.reload()
    expect(page.locator(".graph .current text")).to_have_text("heat pump")
    expect(page.locator(".parts")).to_contain_text("Frequency")
    page.locator(".similar a").first.click()
    expect(page.locator("h1")).to_contain_text("About the")


def test_a_pasted_text_is_explained_and_not_indexed(page, library):
    page.get_by_role("link", name="Try a text").click()
    page.get_by_label("Try a text").fill("Tidal lagoons make power. A tidal lagoon needs a sea wall.")
    page.get_by_role("button", name="Extract keyphrases").click()
    expect(page.locator(".graph")).to_contain_text("tidal lagoon")
    assert len(library.hits()) == 26


def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(page, library):
    def is_tidy():
        return page.evaluate("!document.querySelector('main img, main script') && document.body.scrollWidth <= 360")

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"/?job={library.index}&q=zebra")
    for phrase in (MARKUP, "&view=status#"):
        page.locator(".result").get_by_role("link", name=phrase, exact=True).click()
        expect(page.get_by_role("link", name=f"Remove {phrase}")).to_be_visible()
    assert is_tidy()
    page.locator(".result h2 a").click()
    expect(page.locator(".reading")).to_contain_text(f"{library.index} / {MARKUP}")
    expect(page.locator(".why")).to_be_visible()
    assert is_tidy()


def test_status_shows_coverage_and_new_failures(page, library):
    page.get_by_role("link", name="Status").click()
    card = page.locator("section", has_text=library.index)
    expect(card).to_contain_text("26 of 26 documents")
    job = library.store.jobs(library.index)[0]
    park(library.store, job, Destination(library.index, "", None), [({"_id": MARKUP, "_source": {}}, "it was odd")])
    expect(card.locator("tbody tr")).to_contain_text(f"{MARKUP}it was odd")


def test_an_error_says_why_and_can_be_retried(page):
    page.route("**/search?*", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("Page 2 of 3")).to_be_visible()


def test_the_page_asks_for_the_token(page, library):
    with serving(library.settings, serve_token=TOKEN) as guarded:
        page.goto(f"{guarded.address}/?job={library.index}")
        for token, heading in (("wrong", "not the right one"), (TOKEN, "26 documents")):
            page.get_by_label("Token").fill(token)
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", name=heading)).to_be_visible()
    assert TOKEN not in page.url


def test_the_reference_can_call_the_api(page):
    page.get_by_role("link", name="API").click()
    page.locator("summary", has_text="/extract").click()
    page.get_by_role("button", name="Send").click()
    expect(page.locator("pre")).to_contain_text(re.compile(r"200 OK.*heat pump", re.S))
