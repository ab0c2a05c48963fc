"""The default method: a trained ranker over Y-Rank's statistics and semantic graph."""
