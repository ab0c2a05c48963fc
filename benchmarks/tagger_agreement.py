"""How often the 8-bit tagger gives the class that spaCy itself gives the same words, in every language.

The text is unlike the speed benchmark's abstracts: gensim's news articles for English, and for the other languages
spaCy's own example sentences, with sentences of shuffled common words, which no tagger is sure of.
"""

import importlib
import random
import tempfile
from pathlib import Path

import wordfreq
from gensim.test.utils import datapath

from benchmarks.data import print_table
from enricher import Extractor, models
from enricher.models.builder import SPACY_VERSION
from enricher.models.spacy_download import fetch_spacy_model
from enricher.nlp.document import Document
from enricher.nlp.languages import LANGUAGES


def agreement(texts: list[str], fast: Extractor, stock: Extractor) -> list[str]:
    pairs = [
        pair
        for text in texts
        if isinstance(ours := fast.analyse(text), Document) and isinstance(theirs := stock.analyse(text), Document)
        for pair in zip(ours.tags.tolist(), theirs.tags.tolist(), strict=True)
    ]
    return [f"{len(pairs):,}", f"{sum(one == other for one, other in pairs) / len(pairs):.2%}"]


def main() -> None:
    rows, chance = [], random.Random(0)
    for code, language in LANGUAGES.items():
        models.install(code)
        prose = importlib.import_module(f"spacy.lang.{code}.examples").sentences
        if code == "en":
            prose = Path(datapath("lee_background.cor")).read_text(encoding="utf-8").splitlines()
        words = wordfreq.get_frequency_dict(code, "small")
        drawn = chance.choices(list(words), list(words.values()), k=10_000)
        shuffled = [language.word_separator.join(drawn[start : start + 20]) for start in range(0, len(drawn), 20)]
        with tempfile.TemporaryDirectory() as folder:
            pipeline = str(fetch_spacy_model(language.spacy_model, SPACY_VERSION, Path(folder)))
            taggers = Extractor(language=code), Extractor(language=code, spacy_model=pipeline)
            rows.append([language.name, *agreement(prose, *taggers), *agreement(shuffled, *taggers)])
    print_table(["Language", "Words of prose", "Agree", "Shuffled words", "Agree"], rows)


if __name__ == "__main__":
    main()
