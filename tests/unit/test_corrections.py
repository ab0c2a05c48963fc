"""Corrections as they are stored and applied, and what an editor's answers teach."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import EnricherError
from enricher.profile.topics import Threshold, Topic, TopicList
from enricher.rules.rules import Rules
from enricher.topics.corrections import CORRECTIONS_FORMAT, Correction, Corrections, Verdict
from enricher.topics.feedback import Answer, AnswerModel, Assignment, predicted_topics, taught_list
from enricher.topics.tree import TopicTree

BROADER = {"sport": [], "cricket": [0], "Ashes": [1], "tennis": [0], "politics": []}
LIST = TopicList([Topic(label, {"": [label]}, label, own) for label, own in BROADER.items()], gives_broader=True)
# Format 1. It is never edited.
STORED = {
    "format": 1,
    "serial": 2,
    "documents": [
        {
            "id": "7",
            "routing": "x",
            "index": "articles-1",
            "content": "0123456789abcdef01234567",
            "verdicts": [
                {"topic": "t1", "is_right": True, "label": "sport"},
                {"topic": "t2", "is_right": False, "score": 0.4},
            ],
            "serial": 2,
        },
        {"id": None, "content": "f" * 24, "verdicts": [{"topic": "t1", "is_right": True}], "deleted": "2027-01-02"},
    ],
}


def tree(rules=""):
    return TopicTree(LIST, Rules(rules), "en")


def test_stored_corrections_open_whole_and_newer_ones_say_so():
    corrections = Corrections.read(json.dumps(STORED).encode())
    assert json.loads(corrections.data) == STORED
    assert corrections.find("7", "articles-1", ["any text"]).digest == "0b597ffd5cca"
    assert corrections.find("7", "articles-2", ["any text"]) is None
    with pytest.raises(EnricherError, match="newer"):
        Corrections.read(json.dumps({"format": CORRECTIONS_FORMAT + 1}).encode())


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([None, True, False]))))
def test_the_serial_numbers_show_every_document_whose_verdicts_changed(edits):
    corrections = Corrections()
    for id_, is_right in edits:
        old = corrections.find(id_, "index", [])
        verdicts = () if is_right is None else (Verdict(topic="sport", is_right=is_right),)
        after = corrections.changed([(old, Correction(id=id_, content=id_, verdicts=verdicts))])
        has_changed = verdicts != (old.verdicts if old else ())
        assert [one.id for one in after.documents if one.serial > corrections.serial] == [id_] * has_changed
        assert after.find(id_, "index", []).verdicts == verdicts
        corrections = after


@given(st.sets(st.sampled_from(range(5))), st.sampled_from(list(BROADER)))
def test_a_removed_topic_is_neither_among_the_topics_nor_in_the_tree(predicted, wrong):
    values = tree().corrected(dict.fromkeys(predicted, 0.5), [Verdict(topic=wrong, is_right=False)]).values
    steps = {step for paths in values["tree"].values() for path in paths for step in path.split(" > ")}
    assert wrong not in steps
    assert steps == set(values["topics"])
    assert ("politics" in steps) == (4 in predicted and wrong != "politics")


def test_a_correction_follows_the_rules_and_keeps_a_topic_that_the_list_has_lost():
    verdicts = [Verdict(topic="tennis", is_right=True), Verdict(topic="gone", label="chess", is_right=True)]
    facets = tree("tennis => lawn tennis").corrected({4: 0.3}, verdicts)
    assert facets.values["topics"] == ["lawn tennis", "sport", "chess", "politics"]
    assert facets.topic_scores == [1, 1, 1, 0.3]


def test_only_what_the_model_gave_by_itself_is_asked_about():
    assert predicted_topics({"Ashes": 0.4, "cricket": 0.4, "sport": 0.4, "politics": 1}, tree()) == {"Ashes": 0.4}


def test_mistakes_that_were_picked_out_teach_little_and_a_topic_refused_in_a_review_becomes_a_heading():
    no = Answer("sport", 0.6, False)
    assert taught_list(LIST, tree(), [no]) == LIST
    assert taught_list(LIST, tree(), [Answer("sport", 0.2, False)] * 20).thresholds["sport"].least == 0.2
    taught = taught_list(LIST, tree(), [no] * 4 + [Answer("tennis", 0.2, True)] * 10)
    assert taught.thresholds["sport"] == Threshold.never()
    assert taught.thresholds["tennis"].most < 0.2
    assert TopicTree(taught, Rules(), "en").facets({3: 0.5}).values == {
        "topics": ["tennis"],
        "tree": {"lvl0": ["sport"], "lvl1": ["sport > tennis"]},
    }
    assert TopicList.from_json(json.loads(json.dumps(taught.as_json()))) == taught
    assert taught_list(taught, tree(), []) == LIST


def test_a_topic_that_only_got_a_yes_loses_no_documents():
    answers = [Answer(f"topic {number}", 0.3, number % 3 > 0) for number in range(30)]
    thresholds = AnswerModel(answers).thresholds()
    assert all((thresholds[one.topic].least < 0.05) == one.is_right for one in answers)


@pytest.mark.parametrize("seed", range(3))
def test_the_queue_finds_the_topics_that_an_editor_never_wants_and_spares_the_others(seed):
    chance = random.Random(seed)
    unwanted = {f"topic {number}" for number in range(0, 60, 10)}
    waiting = [Assignment(number, f"topic {number % 60}", chance.uniform(0.15, 0.9)) for number in range(900)]
    answers = []
    for _ in range(20):
        for one in AnswerModel(answers).least_sure(waiting, 10):
            waiting.remove(one)
            answers.append(Answer(one.topic, one.score, one.topic not in unwanted and chance.random() < 0.85))
    withheld = {topic for topic, own in AnswerModel(answers).thresholds().items() if own == Threshold.never()}
    assert unwanted <= withheld
    assert len(withheld - unwanted) <= 1
