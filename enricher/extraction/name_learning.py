"""Learn the part of a profile that knows the collection's named entities."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from enricher.entities.name_counts import NameCounts
from enricher.extraction.extractor import Extractor
from enricher.extraction.sampling import Sampled
from enricher.methods.threads import one_thread
from enricher.nlp.document import Document
from enricher.settings import ExtractionSettings

# The recogniser is slow, and the names that matter are the common ones. The sample is in random order.
_MOST_CHARACTERS = 2_000_000


def learn_names(sample: Sequence[Sampled], settings: ExtractionSettings) -> dict[str, Any]:
    extractor = Extractor.from_settings(settings.model_copy(update={"method": "yrank"}))
    counts: dict[str, NameCounts] = defaultdict(NameCounts)
    characters = 0
    with one_thread():
        for sampled in sample:
            document = extractor.analyse(sampled.text, sampled.language)
            if isinstance(document, Document):
                (entities,) = extractor.faceting.recogniser(document.lexicon).find([document])
                counts[document.language.code].add(document, entities)
            characters += sum(map(len, sampled.text))
            if characters > _MOST_CHARACTERS:
                break
    return {f"{code}/names.json": own.shared_names() for code, own in sorted(counts.items())}
