"""What makes phrases a good facet: labels, rules and selection."""
