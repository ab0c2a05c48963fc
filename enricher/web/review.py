"""Find, among a job's commonest labels, those that an editor may want to merge or hide."""

from enricher.operations.collection import Collection
from enricher.rules.review import likely_duplicates, likely_junk
from enricher.search.browser import Search
from enricher.search.dimensions import Listing
from enricher.search.layout import NAMES, OUR_FACETS
from enricher.web.documents import as_unicode
from enricher.web.edit_schemas import Doubtful, Duplicate, Review

_REVIEWED = 500


def review_of(collection: Collection) -> Review:
    """A rule holds for every facet, so a label is offered once."""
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
            junk.setdefault(label.lower(), Doubtful(facet=facet, label=label, count=counts[label]))
    return Review(
        duplicates=sorted(duplicates.values(), key=lambda one: -one.count - one.target_count),
        junk=sorted(junk.values(), key=lambda one: -one.count),
    )
