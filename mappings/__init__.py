"""The component template and the example queries, as JSON."""
