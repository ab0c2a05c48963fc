"""Try a topic that an editor wants to add, on a sample of the documents. It only reads."""

from typing import NamedTuple

from enricher.extraction.extractor import Extractor
from enricher.index.cluster import Json
from enricher.index.sampling import count_documents, sample_matching
from enricher.jobs.blobs import profile_of, rules_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.jobs.word_search import having_words
from enricher.operations.collection import main_languages
from enricher.rules.rule_lines import LineEdit

_TRIED = 200
# Someone waits for the answer.
_MOST_CHARACTERS = 1_000_000
_SHOWN = 8


class Trial(NamedTuple):
    # About how many would get it.
    documents: int
    # Some of those, from the surest to the least sure.
    examples: list[Json]


def try_topics(store: Store, job: Job, edit: LineEdit) -> Trial:
    """For the `topic` rules that this edit adds."""
    present = rules_of(store, job)
    rules = edit.applied_to(present)
    added = [rule for rule in rules.topics if rule.id not in present.ids]
    if not added:
        return Trial(0, [])
    settings = job.extraction.model_copy(update={"names": False})
    extractor = Extractor.from_settings(settings, profile=profile_of(store, job), rules=rules, download=False)
    languages = main_languages(store, job)
    forms = [form for rule in added for form in (rule.phrase, *rule.synonyms)]
    query = having_words(forms, job.fields, languages)
    hits = []
    characters = 0
    for hit in sample_matching(store.cluster, job.index, [*job.deciding_fields, *job.ours.names], _TRIED, query):
        hits.append(hit)
        characters += sum(map(len, job.texts(hit["_source"])))
        if characters > _MOST_CHARACTERS:
            break

    tree = extractor.faceting.tree(languages[0])
    labels = {tree.node(rule.phrase).label for rule in added}
    scored = []
    for hit, result in zip(hits, job.extract(extractor, [hit["_source"] for hit in hits]), strict=False):
        own = zip((result.facets or {}).get("topics", ()), result.topic_scores, strict=True)
        if scores := [score for label, score in own if label in labels]:
            scored.append((max(scores), hit))
    scored.sort(key=lambda pair: -pair[0])
    step = max(len(scored) / _SHOWN, 1)
    examples = [scored[int(place * step)][1] for place in range(min(len(scored), _SHOWN))]
    share = len(scored) / max(len(hits), 1)
    return Trial(round(share * count_documents(store.cluster, job.index, query)), examples)
