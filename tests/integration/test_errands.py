"""A reader's errands in the explorer, in a real browser: finding what they type, and never losing their way."""

import pytest
from selenium.webdriver import Keys

from tests.support.api import serving
from tests.support.newsroom import FILTERS


@pytest.fixture(scope="module")
def start(newsroom):
    with serving(newsroom.settings, serve_filters=FILTERS) as server:
        yield f"{server.address}/?job={newsroom.index}"


@pytest.fixture
def page(browser, start):
    browser.open(f"{start}&utm_source=mail&fbclid=abc")
    browser.expect("h1", "32 documents")
    return browser


def test_a_minus_before_a_suggestion_excludes_it(page):
    page.press("/-cricket")
    page.expect("[role=option]", "Not cricket topic −2", "Search the text for “-cricket” 30")
    page.press(Keys.DOWN, Keys.ENTER)
    page.expect(".filters > *", "30 documents", "not cricket ×")
    assert "utm_source" not in page.driver.current_url


def test_the_results_are_one_tab_from_a_chosen_topic_and_the_focus_outlasts_an_exclusion(page):
    page.find("[data-key='topic politics']").send_keys(Keys.SPACE)
    page.expect("h1", "2 documents")
    page.press(Keys.TAB)
    assert page.is_in_view(page.find(":focus", "Skip to the results"))
    page.press(Keys.ENTER)
    assert page.run("return document.activeElement.matches('.results')")
    page.find("[data-facet=place] a", "Exclude Australia").send_keys(Keys.ENTER)
    page.expect("h1", "1 document")
    assert page.run("return document.activeElement.ariaLabel") == "Exclude Israel"


def test_a_chip_on_a_result_only_narrows(page, start):
    page.open(f"{start}&topic=sport&topic=war")
    page.expect("h1", "4 documents")
    page.click(".result a.chip.topic", "tennis")
    page.expect(".filters > *", "1 document", "tennis ×")


def test_a_double_click_excludes_one_value(page):
    page.click("[data-facet=topic] a", "Exclude sport")
    page.expect("h1", "29 documents")
    # As a browser reports the second click, which now lands on the next value.
    second = "arguments[0].dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true, detail: 2}))"
    page.run(second, page.find("[data-facet=topic] a", "Exclude politics"))
    assert "politics" not in page.driver.current_url


def test_typed_words_outlast_a_tick_and_clear_all_empties_every_box(page):
    page.fill("[data-facet=phrase] .find", "spin")
    page.fill("#query", "not yet sent")
    page.click("[data-facet=place] label span", "Australia")
    page.expect("h1", "4 documents")
    page.click("[data-facet=phrase] label span", "spin bowler")
    page.expect("h1", "1 document")
    assert page.find("#query").get_property("value") == "not yet sent"
    page.click("a", "Clear all")
    page.expect("h1", "32 documents")
    assert [page.find(box).get_property("value") for box in ("#query", "[data-facet=phrase] .find")] == ["", ""]


def test_the_overview_draws_subjects_by_size_and_a_click_searches(page):
    page.expect(".treemap .subject", "sport 3", "politics 2", "war 1")
    areas = [tile.size["width"] * tile.size["height"] for tile in page.all(".treemap li")]
    assert [round(6 * area / sum(areas), 1) for area in areas] == [3, 2, 1]
    page.click(".treemap .narrower", "cricket")
    page.expect(".filters > *", "2 documents", "cricket ×")
    page.expect(".overview")
