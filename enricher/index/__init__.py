"""Everything that we ask of the search engine."""
