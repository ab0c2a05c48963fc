"""Measure keyphrases against those that people chose."""
