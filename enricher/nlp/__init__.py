"""From prose to tagged words and candidate phrases: tokeniser, tagger, lemmas, vectors and language identification."""
