"""A writer works while faults strike, and the index is then compared with a model of what the writer did."""
