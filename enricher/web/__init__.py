"""The facet explorer and the HTTP API."""
