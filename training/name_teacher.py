"""Label named entities with dslim/bert-base-NER (MIT), for `fit_names.py` to distil. It is too slow for the product."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

REPOSITORY = "dslim/bert-base-NER"
REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"


class Teacher:
    def __init__(self, folder: Path) -> None:
        """The folder keeps every answer, so that fitting again is quick."""
        folder.mkdir(parents=True, exist_ok=True)
        self._answers = folder / "answers.jsonl"
        self._answers.touch()
        self.known = dict(map(json.loads, self._answers.read_text(encoding="utf-8").splitlines()))

    def label(self, words: Sequence[str]) -> np.ndarray:
        """For each word of a sentence, the probability of O, then of B and I for each of MISC, PER, ORG and LOC."""
        sentence = " ".join(words)
        if sentence not in self.known:
            self.known[sentence] = self._percentages(words)
            with self._answers.open("a", encoding="utf-8") as answers:
                answers.write(json.dumps([sentence, self.known[sentence]]) + "\n")
        return np.array(self.known[sentence], np.float32) / 100

    def _percentages(self, words: Sequence[str]) -> list[list[int]]:
        encoding = self._tokenizer(list(words), is_split_into_words=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            probabilities = self._model(**encoding).logits[0].softmax(dim=1)
        first_pieces = []
        for word in range(len(words)):
            pieces = encoding.word_to_tokens(word)
            # A word with no pieces takes the answer for [CLS], which is O.
            first_pieces.append(pieces.start if pieces else 0)
        return (100 * probabilities[first_pieces]).round().int().tolist()

    @cached_property
    def _tokenizer(self) -> PreTrainedTokenizerBase:
        return AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION)

    @cached_property
    def _model(self) -> PreTrainedModel:
        return AutoModelForTokenClassification.from_pretrained(REPOSITORY, revision=REVISION)
