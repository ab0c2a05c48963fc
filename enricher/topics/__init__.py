"""Give a document the topics, out of one closed list, that it is about."""
