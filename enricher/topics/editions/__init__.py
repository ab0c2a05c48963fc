"""Editions of a topic list: each keeps what it can of the one before, so that few documents change."""
