"""The private OpenSearch and Redis, and other child processes."""
