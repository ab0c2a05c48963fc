"""The stored format of what was learnt from a collection."""
