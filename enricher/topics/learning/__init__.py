"""Learn a collection's list of topics, and the words that go with each."""
