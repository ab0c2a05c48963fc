"""What works on whole groups of documents, against plain code that takes one at a time."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from enricher import Extractor
from enricher.methods.batch import BatchTerms, Offsets
from enricher.nlp.table import RowFile
from enricher.preprocess.cleaning import blocks_of, blocks_of_many
from enricher.topics.cues import CueIndex
from enricher.topics.label_words import LabelWords

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
NOUNS = st.sampled_from(["heat", "pump", "solar", "panel", "roof"])


@given(st.lists(st.lists(NOUNS), min_size=1))
def test_terms_are_numbered_in_order_of_first_occurrence(documents):
    words = [(index, word) for index, own in enumerate(documents) for word in own]
    distinct = list(dict.fromkeys(words))
    hashes = np.array([hash(word) for _, word in words], np.int64)
    terms = BatchTerms(hashes, Offsets(map(len, documents)).document_of, len(documents))
    assert terms.numbers.tolist() == list(map(distinct.index, words))
    assert terms.firsts.tolist() == list(map(words.index, distinct))
    assert terms.offsets.sizes.tolist() == [len(set(own)) for own in documents]


@given(
    st.lists(st.sets(st.lists(NOUNS, min_size=1, max_size=4).map(" ".join), max_size=4), max_size=4),
    st.lists(st.lists(NOUNS, max_size=12), max_size=4),
)
def test_cues_are_counted_as_a_search_of_each_text_would(extractor, topics, texts):
    index = CueIndex([sorted(cues) for cues in topics], LabelWords(extractor.lexicon("en")))
    counts = index.count([SimpleNamespace(stems=[*text, " ."], title_length=0) for text in texts])
    for row, text in enumerate(texts):
        expected = [sum(f" {cue} " in f" {' '.join(text)} " for cue in cues) for cues in topics]
        assert counts.distinct[row].tolist() == expected
        assert (counts.density[row] > 0).tolist() == list(map(bool, expected))


def test_a_documents_blocks_do_not_depend_on_its_group():
    documents = [[], *([case["title"], case["text"]] for case in CASES)]
    assert blocks_of_many(documents) == list(map(blocks_of, documents))


def test_scores_do_not_depend_on_a_group_of_mixed_languages_and_sizes(extractor):
    with_topics = Extractor(profile=HERE / "golden" / "news-0.2.profile")
    texts = [[case["title"], case["text"]] for case in CASES if case["lang"] in ("en", "fr")]
    assert list(with_topics.extract_many(texts)) == list(map(with_topics.extract, texts))


def test_rows_are_read_from_a_file_as_from_its_array(tmp_path):
    array = np.arange(24, dtype=np.float32).reshape(4, 2, 3)
    np.save(tmp_path / "rows.npy", array)
    assert RowFile(tmp_path / "rows.npy").take([7, -1, 0]).tolist() == [[21, 22, 23], [0, 0, 0], [0, 1, 2]]
