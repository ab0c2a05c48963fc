"""Find, among a job's commonest labels, those that an editor may want to merge or hide."""

from enricher.extraction.erasure import is_a_subject
from enricher.operations.collection import Collection
from enricher.rules.review import likely_duplicates, likely_junk
from enricher.rules.rules import loose_key
from enricher.search.browser import Search
from enricher.search.dimensions import Listing
from enricher.search.layout import NAMES, OUR_FACETS
from enricher.topics.tree import TopicTree
from enricher.web.documents import as_unicode
from enricher.web.edit_schemas import Doubtful, Duplicate, Review

_REVIEWED = 500


def review_of(collection: Collection, tree: TopicTree) -> Review:
    """A rule holds for every facet, so a label is offered once."""
    # A menu is meant to have broad labels, such as "places" and "work". Hiding a keyphrase would hide them too.
    headings = {topic.label for topic in tree.topics if topic.is_heading}
    broad = {loose_key(label) for label in tree.indices_by_label if label in headings or is_a_subject(label)}
    duplicates: dict[str, Duplicate] = {}
    junk: dict[str, Doubtful] = {}
    listings = dict.fromkeys(OUR_FACETS, Listing(_REVIEWED, at_any_level=True))
    for group in collection.browser.count(Search(), listings).groups:
        facet, counts = group.dimension.name, {as_unicode(one.label): one.count for one in group.values}
        for target, *others in likely_duplicates(list(counts), collection.language):
            for label in others:
                found = Duplicate(
                    facet=facet, label=label, count=counts[label], target=target, target_count=counts[target]
                )
                if target.lower() not in duplicates:
                    duplicates.setdefault(label.lower(), found)
        # The town of Nice is no vague word.
        for label in () if facet in NAMES else likely_junk(list(counts), collection.language):
            if loose_key(label) not in broad:
                junk.setdefault(label.lower(), Doubtful(facet=facet, label=label, count=counts[label]))
    return Review(
        duplicates=sorted(duplicates.values(), key=lambda one: -one.count - one.target_count),
        junk=sorted(junk.values(), key=lambda one: -one.count),
    )
