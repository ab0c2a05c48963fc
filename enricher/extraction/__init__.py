"""From a text to its facets: the extractor, its explanations, and learning a profile."""
