"""Score the topics of a collection against its editors' tags."""

from collections import Counter
from collections.abc import Sequence, Set

# A tag must be on so many documents to be wanted, and a reader is taken to click on so many of the commonest.
WANTED_FROM, CLICKED = 3, 30


def score_topics(tags: Sequence[Set[str]], given: dict[int, Set[str]]) -> dict[str, float]:
    """In percent. `tags` are all documents' and `given` the judged ones', by their place; both as keys to compare."""
    sizes = Counter(tag for own in tags for tag in sorted(own))
    wanted = {(place, tag) for place in given for tag in tags[place] if sizes[tag] >= WANTED_FROM}
    found = {(place, topic) for place, topics in given.items() for topic in topics}
    clicked = {tag for tag, size in sizes.most_common(CLICKED) if size >= WANTED_FROM}
    by_click, to_find = ({pair for pair in pairs if pair[1] in clicked} for pairs in (found, wanted))
    shares = {
        "topic_f1": (2 * len(found & wanted), len(found) + len(wanted)),
        "click_recall": (len(by_click & to_find), len(to_find)),
        "click_precision": (len(by_click & to_find), len(by_click)),
    }
    return {name: round(100 * part / max(whole, 1), 1) for name, (part, whole) in shares.items()}
