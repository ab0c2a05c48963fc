"""What makes phrases a good facet: one label for a concept, the collection profile, and vocabulary rules."""
