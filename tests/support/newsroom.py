"""A small enriched index whose facets are then set by the test, so that every count is known."""

from enricher.index.our_fields import OurFields
from tests.support.site import Site, articles

FILTERS = "section,published,page,words,missing"
MARKUP = "<img src=x onerror=alert(1)>"
_STORIES = {
    "ashes": ("Australia won the cricket.", "games", "2001-12-31T23:30:00Z"),
    "spin": ("Australia’s spin bowlers love cricket.", "games", "2002-01-01"),
    "tennis": ("Tennis in Australia is near a café.", "games", "2002-03-01"),
    "boat": ("An asylum seeker met the Governor-General.", "news", "2001-06-01"),
    "caves": ("Al Qaeda sent an e-mail to the Taliban.", "news", "2001-07-01"),
    "talks": ("Qantas cities fear a bushfire in Israel.", "news", "2001-08-01"),
}
# Each story's keyphrases, topic, person and places.
_FACETS = {
    "ashes": ("Test match", "sport > cricket > Ashes", "Shane Warne", "Australia"),
    "spin": ("spin bowler", "sport > cricket", "Shane Warne", "Australia"),
    "tennis": ("café", "sport > tennis", "Zoë O’Brien", "Australia"),
    "boat": ("asylum seeker,Governor-General", "politics", "", "Australia,Afghanistan"),
    "caves": ("Al Qaeda,e-mail,Taliban", "war", "", "Afghanistan"),
    "talks": ("Qantas", "politics", "Ariel Sharon", "Israel"),
}
RARE_PHRASES = [f"rare phrase {number:03}" for number in range(240)]


def open_newsroom(settings):
    """It has 32 documents: the stories, 24 articles, one that joins two articles' phrases, and one of markup."""
    site = Site(settings)
    both = {"title": "Heat pumps and solar panels", "text": "The heat pump runs on solar panels. Buy a heat pump."}
    odd = {"title": "&lt;img src=x onerror=alert(1)&gt; zebra", "text": f"<script>alert(1)</script>{MARKUP} A zebra."}
    stories = {
        id_: {"text": text, "section": section, "published": day, "page": "front", "words": 5}
        for id_, (text, section, day) in _STORIES.items()
    }
    site.create(documents=articles(24) | {"both": both, MARKUP: odd} | stories)
    site.run_once()
    site.request("PUT", f"/{site.index}/_mapping", {"properties": OurFields("keyphrases").mapping})
    for id_, (phrases, path, person, places) in _FACETS.items():
        steps = path.split(" > ")
        tree = {f"lvl{depth}": [" > ".join(steps[: depth + 1])] for depth in range(len(steps))}
        facets = {"topics": steps[-1:], "tree": tree, "people": [person] * bool(person), "places": places.split(",")}
        site.patch(id_, {"keyphrases": phrases.split(","), "keyphrases_facets": facets})
    site.patch(MARKUP, {"keyphrases": [MARKUP, "zebra", "x" * 150, "&view=status#", *RARE_PHRASES]})
    site.hits()
    return site
