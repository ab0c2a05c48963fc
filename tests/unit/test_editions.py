"""Editions of a list, on gensim's news articles and on model-written tickets."""

import io
import random
import re
import zipfile

import pytest

from enricher import EnricherError, Extractor
from enricher.extraction.edition_learning import next_edition, with_answers
from enricher.extraction.erasure import Eraser
from enricher.extraction.explanation import explain
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.extraction.term_counts import TermCounts
from enricher.files.vocabulary import as_table, read_vocabulary
from enricher.jobs.word_search import searched_words
from enricher.methods import METHOD_PARTS
from enricher.profile.topics import RelatedTerms, Topic, TopicList, TopicSource
from enricher.rules.rules import Rules
from enricher.settings import ExtractionSettings
from enricher.topics.corrections import Correction, Corrections, Verdict
from enricher.topics.editions.additions import add_topics, has_grown
from enricher.topics.editions.draft import MOST_MODELS, Draft
from enricher.topics.editions.history import Changes, Redirects, paths_of, with_history
from enricher.topics.editions.reach import reach_between
from enricher.topics.tree import TopicTree
from tests.support.growing import NEWS, PATIENT, RECIPES, STRANGER, TICKETS

SETTINGS = ExtractionSettings()


def sample_of(texts):
    return draw_sample((text,) for text in texts)


def topics_under(profile, texts, rules=None):
    results = Extractor(profile=profile, rules=rules).extract_many(texts)
    return [dict(zip(one.facets["topics"], one.topic_scores, strict=True)) for one in results]


def text_of(profile):
    with zipfile.ZipFile(io.BytesIO(profile.data)) as archive:
        return b"".join(map(archive.read, archive.namelist())).lower()


def erased(profile, texts):
    extractor = Extractor()
    counts = TermCounts(Eraser(profile, extractor).terms(), extractor)
    counts.add(sample_of(texts))
    return Eraser(profile, extractor).without(counts.rare)


@pytest.fixture(scope="module")
def first(extractor):
    return learn(sample_of(NEWS + TICKETS), SETTINGS, method_parts=METHOD_PARTS)


@pytest.fixture(scope="module")
def fresh(first):
    return learn(sample_of(NEWS + TICKETS + RECIPES), SETTINGS, topics=TopicSource().following(first.topic_list))


@pytest.fixture(scope="module")
def second(first, fresh):
    return next_edition(first, fresh, sample_of(NEWS + TICKETS + RECIPES), SETTINGS)


def test_a_new_subject_is_added_and_the_old_topics_keep_their_paths_and_scores(first, second):
    changes = Changes.between(first.topic_list.topics, second.topic_list.topics)
    assert changes.added
    assert not changes.moved
    before, after = topics_under(first, NEWS), topics_under(second, NEWS)
    assert sum(old != new for old, new in zip(before, after, strict=True)) <= len(NEWS) / 10
    listed = {topic.label for topic in first.topic_list.topics}
    assert sum(bool(own.keys() - listed) for own in topics_under(second, RECIPES)) > 0.8 * len(RECIPES)
    explained = explain(Extractor(profile=second), RECIPES[0]).topics
    assert [one.topic for one in explained] == list(topics_under(second, RECIPES[:1])[0])


def test_a_subject_that_was_mentioned_in_passing_is_new_once_it_has_grown_beyond_chance():
    assert has_grown(before=11, found=76, scale=1.5)
    assert has_grown(before=0, found=14, scale=1.5)
    assert not has_grown(before=3, found=10, scale=1.5)
    assert not has_grown(before=200, found=450, scale=1.5)


def test_learning_again_from_the_same_documents_makes_no_edition(first):
    assert next_edition(first, first, sample_of(NEWS + TICKETS), SETTINGS) is first


def test_the_models_of_many_editions_are_bounded(first, fresh, second):
    known = {topic.label for topic in first.topic_list.topics}
    unknown = [index for index, topic in enumerate(fresh.topic_list.topics) if topic.label not in known]
    profile = first
    for index in unknown[: MOST_MODELS + 1]:
        add_topics(draft := Draft(profile), fresh, [index])
        profile = draft.finished()
    assert len(profile.topic_models()) == MOST_MODELS
    given = [id_ for model in profile.topic_models() for id_ in model.gives if id_]
    assert sorted(given) == sorted(topic.stable_id for topic in profile.topic_list.topics)


def test_a_topic_added_to_the_printed_list_changes_no_other(first, tmp_path):
    table = (
        as_table(first.topic_list.topics)
        .replace("\ncricket,", "\nTest cricket,")
        .replace(",cricket,t", ",Test cricket,t")
    )
    (path := tmp_path / "list.csv").write_text(table + "Christmas Day,,,,\n")
    source = TopicSource(read_vocabulary(path)).following(first.topic_list)
    sample = sample_of(NEWS + TICKETS)
    edition = next_edition(first, learn(sample, SETTINGS, topics=source), sample, SETTINGS)
    before, after = topics_under(first, NEWS), topics_under(edition, NEWS)
    assert any("Christmas Day" in own for own in after)
    for old, new in zip(before, after, strict=True):
        if new.pop("Christmas Day", None) is None or len(old) < 12:
            assert {label.replace("Test cricket", "cricket"): score for label, score in new.items()} == old
    assert erased(edition, NEWS + TICKETS) is edition
    assert Redirects.of(edition.topic_list.topics, Rules(), "en").labels == {"cricket": "Test cricket"}


@pytest.mark.parametrize("seed", range(20))
def test_every_old_path_leads_to_its_topic_after_any_moves_and_renames(seed):
    chance = random.Random(seed)

    def shuffled(edition):
        return [
            Topic(
                f"name{n} v{chance.choice([0, edition])}", {}, str(n), chance.sample(range(n), chance.randint(0, n > 0))
            )
            for n in range(8)
        ]

    editions = [shuffled(0)]
    for edition in range(1, 4):
        editions.append(with_history(TopicList(shuffled(edition)), editions[-1]).topics)
    redirects, now = Redirects.of(editions[-1], Rules(), "en"), paths_of(editions[-1])
    for topics in editions:
        for number, (topic, (path,)) in enumerate(zip(topics, paths_of(topics), strict=True)):
            assert redirects.paths.get(path, path) == now[number][0]
            assert redirects.labels.get(topic.label, topic.label) == editions[-1][number].label


def test_links_outlast_a_second_move_and_a_second_rename():
    topics = [Topic("sport", {}), Topic("culture", {}), Topic("tennis", {}, broader=[0])]
    # Tennis was under health for a while.
    rules = Rules("move: tennis => culture\nmerge: tennis => lawn tennis\nmerge: lawn tennis => rackets")
    redirects, tree = Redirects.of(topics, rules, "en"), TopicTree(TopicList(topics), rules, "en")
    assert redirects.labels == {"tennis": "rackets", "lawn tennis": "rackets"}
    for path in ("sport > tennis", "health > tennis", "culture > lawn tennis", "culture > rackets"):
        assert redirects.follow(path, tree) == "culture > rackets"
    assert redirects.follow("sport > golf", tree) == "sport > golf"


def test_nothing_is_erased_while_its_documents_are_there(first, second):
    assert erased(first, NEWS + TICKETS) is first
    assert erased(second, NEWS + TICKETS + RECIPES) is second


def test_names_are_not_erased_for_a_plural_a_national_spelling_or_a_short_form(extractor):
    told = "Rachel Reeves met Labour members in Wales, and then flew to the UK. Ms Reeves"
    texts = [f"{told} {end}" for end in ("was late.", "spoke of tax.", "left early.", "said nothing.")] + NEWS[:8]
    profile = learn(sample_of(texts), ExtractionSettings(names=True))
    assert {"reeves", "wales", "uk"} <= profile.names("en").keys()
    assert erased(profile, texts) is profile
    assert b"reeve" not in text_of(erased(profile, texts[2:]))


def test_a_rare_tag_that_was_learnt_for_its_stems_in_the_texts_is_not_erased(extractor):
    sample = draw_sample((text, None, ["kneading" if number == 0 else "food"]) for number, text in enumerate(RECIPES))
    profile = learn(sample, SETTINGS, topics=TopicSource(tags_field="tags"))
    assert "kneading" in [topic.label for topic in profile.topic_list.topics]
    counts = TermCounts(Eraser(profile, extractor).terms(), extractor)
    counts.add(sample)
    assert not counts.rare


def test_a_name_whose_documents_are_gone_leaves_every_part_of_every_model(first, second):
    surname = PATIENT.split()[-1].lower().encode()
    assert any(PATIENT in own for own in topics_under(first, TICKETS))
    for profile in (first, second):
        assert surname[:7] in text_of(profile)
        rest = erased(profile, NEWS + RECIPES + TICKETS[:2])
        assert surname[:7] not in text_of(rest)
        assert PATIENT not in topics_under(rest, [STRANGER])[0]
        before, after = topics_under(profile, NEWS), topics_under(rest, NEWS)
        assert sum(old.keys() != new.keys() for old, new in zip(before, after, strict=True)) <= 3
    assert surname in text_of(erased(first, NEWS + TICKETS[:3]))
    for method in ("tfidf", "tpr", "expandrank"):
        assert Extractor(method, profile=erased(first, NEWS[:100])).extract(NEWS[0]).keyphrases
    assert Extractor(profile=erased(second, RECIPES[:1])).extract(NEWS[0]).keyphrases


def test_a_name_also_leaves_headings_cues_and_old_paths_but_a_label_that_an_llm_made_up_stays(first):
    draft = Draft(first)
    cues = {"en": RelatedTerms(cues=[PATIENT])}
    draft.topics.append(Topic(f"cricket & {PATIENT}", {}, is_heading=True))
    draft.topics.append(Topic("parcel woes", {"en": ["parcel woes"]}, related=cues, is_coined=True))
    draft.topics[-1].former_paths = [f"{PATIENT} & cricket > parcel woes"]
    rest = erased(draft.finished(), NEWS)
    assert b"kowalcz" not in text_of(rest)
    assert rest.topic_list.topics[-1].label == "parcel woes"


def test_a_rule_adds_a_topic_and_changes_no_other(first):
    rules = Rules("topic: marmalade, orange preserve\nmove: marmalade => preserves")
    text = "Orange preserve for beginners. Boil the orange preserve until it sets, and pot the orange preserve hot."
    assert topics_under(first, NEWS, rules) == topics_under(first, NEWS)
    for profile in (first, None):
        assert "preserves > marmalade" in Extractor(profile=profile, rules=rules).extract(text).facets["tree"]["lvl1"]
    assert Extractor(rules=rules).extract(text).keyphrases == Extractor().extract(text).keyphrases
    with pytest.raises(EnricherError, match="line 1"):
        Rules("topic: jam => food")


def test_an_editions_reach_covers_the_documents_that_it_changes(first, fresh, second):
    texts = NEWS + RECIPES
    verdicts = [Verdict(topic=topic.stable_id, is_right=False, score=0.3) for topic in first.topic_list.topics[::10]]
    refusal = Correction(id="1", content="", verdicts=tuple(verdicts))
    taught = with_answers(first, Corrections(documents=(refusal,) * 6), Rules(), "en")
    for old, new in ((first, second), (second, first), (first, taught)):
        reach = reach_between(old, new, Rules(), "en")
        words = set(searched_words(reach.phrases, ("en",)))
        changed = set()
        read = set()
        for text, before, after in zip(texts, topics_under(old, texts), topics_under(new, texts), strict=True):
            if before.keys() != after.keys():
                changed.add(text)
            if reach.labels & before.keys() or words.intersection(re.findall(r"\w+", text.lower())):
                read.add(text)
        assert changed
        assert changed <= read
        assert len(read) < len(texts)
    assert reach_between(first, fresh, Rules(), "en") is None
