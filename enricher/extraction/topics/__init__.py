"""Learn a collection's list of topics, and what tells of each in a document."""
