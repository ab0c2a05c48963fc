"""The page, in a real browser, as a reader and an operator use it."""

import threading

import pytest
from selenium.webdriver import Keys

from enricher.index.writeback import Destination
from enricher.jobs.failures import park
from enricher.servers.ports import free_port
from tests.support.api import TOKEN, serving
from tests.support.browser import PHONE
from tests.support.newsroom import FILTERS, MARKUP
from tests.support.proxy import Proxy
from tests.support.site import TOO_LONG, articles

FRENCH = "Les pompes à chaleur remplacent les chaudières à gaz. Une pompe à chaleur coûte moins cher à l'usage."


@pytest.fixture(scope="module")
def address(shared_settings):
    with serving(shared_settings, serve_filters=FILTERS) as server:
        yield server.address


@pytest.fixture
def start(address, newsroom):
    return f"{address}/?job={newsroom.index}"


@pytest.fixture
def page(browser, start):
    browser.open(start)
    browser.expect("h1", "32 documents")
    return browser


def tick(page, facet, label):
    page.click(f"[data-facet='{facet}'] .value label span", label)


def hold_requests(page, path):
    """Make them hang, as on a slow link."""
    page.run(
        "const [usual, held] = [fetch, arguments[0]];"
        "window.fetch = (path, options) => path.includes(held) ? new Promise(() => {}) : usual(path, options)",
        path,
    )


def test_facets_narrow_the_results_and_the_url_remembers(page):
    tick(page, "phrase", "heat pump")
    page.expect("h1", "5 documents")
    tick(page, "phrase", "solar panel")
    page.expect("h1", "1 document")
    page.driver.refresh()
    page.expect(".result h2 mark.sought", "Heat pumps", "solar panels")
    page.click("[data-facet=phrase] button", "any of these")
    page.expect("h1", "9 documents")
    page.click("a", "Remove heat pump")
    page.expect("h1", "5 documents")
    page.driver.back()
    page.expect("h1", "9 documents")


def test_topics_names_and_own_fields_combine(page):
    page.expect(".facet summary", "TOPICS", "PEOPLE", "PLACES", "KEYPHRASES", "SECTION", "PUBLISHED", "PAGE")
    tick(page, "topic", "sport")
    page.expect("[data-facet=topic] label", "sport 3", "cricket 2", "tennis 1", "politics 2", "war 1")
    tick(page, "topic", "cricket")
    page.expect(".filters > *", "2 documents", "cricket ×")
    page.click("a", "Exclude Ashes")
    page.expect("h1", "1 document")
    page.click("a", "Clear all")
    page.expect("h1", "32 documents")
    tick(page, "place", "Israel")
    page.expect("h1", "1 document")
    tick(page, "place", "Afghanistan")
    page.expect(".filters > *", "3 documents", "Israel ×", "or", "Afghanistan ×", "Clear all")
    page.run("arguments[0].value = '2001-07-01'", page.find("input", "From"))
    page.click("button", "Apply")
    page.expect("h1", "2 documents")


def test_a_facet_is_searched_and_paged_to_its_end_without_losing_the_place(page):
    page.fill("[data-facet=phrase] .find", "rare phrases")
    page.expect("[data-facet=phrase] label", *(f"rare phrase 00{number} 1" for number in range(6)))
    for length in (26, 52, 104, 204, 240):
        more = page.find("[data-facet=phrase] button", "Show more")
        page.run("arguments[0].scrollIntoView({block: 'center'})", more)
        last = page.all("[data-facet=phrase] label")[-1]
        more.click()
        page.until(lambda length=length: len(page.all("[data-facet=phrase] label")) == length)
        assert page.is_in_view(last)
    tick(page, "phrase", "rare phrase 239")
    page.expect("h1", "1 document")
    assert page.is_in_view(page.find("label", "rare phrase 239"))


def test_the_keyboard_is_enough(page):
    page.press("/cricket")
    page.expect("[role=option]", "cricket topic 2", "Search the text for “cricket” 2")
    page.press(Keys.DOWN, Keys.ENTER)
    page.expect("h1", "2 documents")
    page.find("[data-facet=topic] input:checked").send_keys(Keys.SPACE)
    page.expect("h1", "32 documents")
    assert page.run("return document.activeElement.dataset.key") == "topic sport > cricket"
    page.press("/unheard", Keys.ENTER)
    page.find("h2", "No document matches")


def test_a_stale_suggestion_is_never_chosen(page):
    page.press("/talib")
    page.find("[role=option]", "Taliban")
    hold_requests(page, "suggest")
    page.run("query.select()")
    page.press("qantas", Keys.DOWN, Keys.ENTER)
    page.expect(".filters .chip", "“qantas” ×")


def test_going_back_returns_to_the_readers_place(page):
    page.click("a", "Next")
    page.find(".pager", "Page 2 of 4")
    for go_back in (page.driver.back, lambda: page.click("a", "Back to the results")):
        eighth = page.all(".result h2 a")[7]
        page.run("arguments[0].scrollIntoView({block: 'center'})", eighth)
        place, title = page.run("return scrollY"), eighth.text
        eighth.click()
        page.until(lambda title=title: page.driver.title == f"{title} · Facet explorer")
        assert page.run("return scrollY") == 0 < place
        go_back()
        page.find(".pager")
        assert page.run("return [scrollY, document.activeElement.innerText]") == [place, title]


def test_on_a_phone_a_tapped_facet_leaves_the_count_and_a_result_in_view(page, start):
    page.open(start, PHONE)
    page.click("button", "Filters")
    tick(page, "phrase", "heat pump")
    page.expect("h1", "5 documents")
    assert page.is_in_view(page.find("h1"))
    assert page.is_in_view(page.find(".result h2"))
    page.click("button", "Done")
    page.expect(".facets")


def test_a_document_explains_its_phrases_and_leads_to_similar_ones(page, start):
    page.open(f"{start}&id=both", PHONE)
    page.find(".why")
    for phrase in page.texts(".why > .row button"):
        page.click(".why > .row button", phrase)
        *parts, score = (round(100 * float(text.replace("−", "-"))) for text in page.texts(".amount"))
        assert sum(parts) == score > 0
    page.click(".why > .row button", "heat pump")
    page.driver.refresh()
    page.expect(".graph .on", "heat pump")
    assert "How early it comes" in page.texts(".parts")[0]
    assert page.texts(".reason")[0].startswith("Mainly, ")
    page.find(".graph button", "solar panel").send_keys(Keys.ENTER)
    page.expect(".graph .on", "solar panel")
    page.click(".similar a")
    page.find("h1", "About the")


def test_a_pasted_text_shows_its_language_and_is_kept(page, newsroom):
    def text():
        return page.find("#text").get_property("value")

    page.click("a", "Try a text")
    page.fill("#text", FRENCH)
    page.click("button", "Extract keyphrases")
    page.expect(".language", "Read as French, found automatically.")
    page.find(".why button", "pompe à chaleur")
    page.click("#language option[value=en]")
    page.expect(".language", "Read as English, as you chose.")
    page.click("button", "Use an example")
    page.find(".why button", "heat pump")
    page.click("button", "Restore my text")
    assert text() == FRENCH
    page.click("a", "API")
    page.find("h1", "API reference")
    page.click("a", "Try a text")
    assert text() == FRENCH
    assert len(newsroom.hits()) == 32


def test_a_missing_job_or_cluster_leaves_a_way_on(page, address, newsroom):
    page.open(f"{address}/?job=gone")
    page.click("main a", newsroom.index)
    page.expect("h1", "32 documents")
    with serving(newsroom.settings, opensearch_url=f"http://127.0.0.1:{free_port()}") as alone:
        page.open(f"{alone.address}/?job={newsroom.index}")
        page.click("a", "Meanwhile, try a text")
        page.click("button", "Use an example")
        page.find(".why button", "heat pump")


def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(page, start, newsroom):
    def is_tidy():
        return page.run("return !document.querySelector('main img, main script') && document.body.scrollWidth <= 360")

    page.open(f"{start}&q=zebra", PHONE)
    for phrase in (MARKUP, "&view=status#"):
        page.click(".result a.chip", phrase)
        page.find("a", f"Remove {phrase}")
    assert is_tidy()
    page.click(".result h2 a")
    page.find(".reading", f"{newsroom.index} / {MARKUP}")
    page.find(".why")
    assert is_tidy()


def test_status_names_and_links_what_failed_or_was_skipped(page, address, site):
    site.create(documents=articles(1) | {"long": TOO_LONG})
    job = site.run_once().job
    site.put({MARKUP: {"text": "An odd text."}})
    park(site.store, job, Destination(site.index, "", None), [(site.get(MARKUP), "it was odd")])
    page.open(f"{address}/?view=status")
    assert "--retry" in page.find(".failed tr", f"{site.index} / {MARKUP}").text
    assert "too long" in page.find(".skipped tr", f"{site.index} / long").text.lower()
    page.click(".skipped a", f"{site.index} / long")
    page.find(".reading .caution", "too long")
    page.driver.back()
    page.click(".failed a", MARKUP)
    page.find(".reading .alert", "Failed: it was odd. Fix the cause")


def test_status_is_green_only_while_that_is_true(page, site):
    site.create(documents=articles(1))
    thawed = threading.Event()
    thawed.set()

    def badge_says(text):
        page.until(lambda: page.find(".job", site.index).find_element("css selector", ".badge").text == text)

    with Proxy(site.env()["ENRICHER_OPENSEARCH_URL"]) as proxy, serving(site.settings, opensearch_url=proxy.url) as api:
        proxy.refuse = lambda *_: thawed.wait(60) and None
        with site.watching():
            page.open(f"{api.address}/?view=status")
            badge_says("Up to date")
        badge_says("Not watching")
        thawed.clear()
        badge_says("Unknown")
        page.find(".age", "s ago")
        thawed.set()


def test_an_error_says_why_and_can_be_retried(page, start):
    page.run("const usual = fetch; window.fetch = () => (window.fetch = usual) && Promise.reject(new TypeError())")
    page.click("a", "Next")
    page.find("[role=alert]", "does not answer")
    page.click("button", "Try again")
    page.find(".pager", "Page 2 of 4")
    page.open(f"{start}&published=soon")
    page.find("[role=alert]", "published: give a year")
    page.click("a", "Start again")
    page.expect("h1", "32 documents")


def test_the_page_asks_for_the_token_in_a_focused_field(page, newsroom):
    with serving(newsroom.settings, serve_token=TOKEN) as guarded:
        page.open(f"{guarded.address}/?job={newsroom.index}")
        for heading, token in (("needs its token", "wrong"), ("not the right one", TOKEN)):
            page.find("h2", heading)
            page.press(token, Keys.ENTER)
        page.expect("h1", "32 documents")
    assert TOKEN not in page.driver.current_url


def test_the_reference_calls_the_api_and_gives_a_curl_line(page, address):
    page.click("a", "API")
    page.click("summary", "/extract")
    assert page.texts(".curl")[0].startswith(
        f"curl -s '{address}/extract' \\ -H 'Content-Type: application/json' -d '{{"
    )
    page.click("button", "Send")
    assert "heat pump" in page.find(".answer", "200 OK").text
    hold_requests(page, "extract")
    page.click("button", "Send")
    page.find("[role=status]", "Waiting for the answer")
