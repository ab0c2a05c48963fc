"""Score the topics of a collection against its editors' tags."""

from collections import Counter
from collections.abc import Sequence, Set

# A tag must be on so many documents to be wanted, and a reader is taken to click on so many of the commonest.
WANTED_FROM = 3
CLICKED = 30


def score_topics(tags: Sequence[Set[str]], given: dict[int, Set[str]]) -> dict[str, float]:
    """In percent. `tags` are all documents' and `given` the judged ones', by their index; both as keys to compare."""
    sizes: Counter[str] = Counter()
    for own in tags:
        sizes.update(sorted(own))
    wanted: set[tuple[int, str]] = set()
    found: set[tuple[int, str]] = set()
    for index, topics in given.items():
        wanted.update((index, tag) for tag in tags[index] if sizes[tag] >= WANTED_FROM)
        found.update((index, topic) for topic in topics)
    clicked = {tag for tag, size in sizes.most_common(CLICKED) if size >= WANTED_FROM}
    by_click = {(index, topic) for index, topic in found if topic in clicked}
    to_find = {(index, tag) for index, tag in wanted if tag in clicked}
    return {
        "topic_f1": _percent(2 * len(found & wanted), len(found) + len(wanted)),
        "click_recall": _percent(len(by_click & to_find), len(to_find)),
        "click_precision": _percent(len(by_click & to_find), len(by_click)),
    }


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 1)
