"""The connection to the search engine, and all that follows, checks, reads and writes a user's index."""
