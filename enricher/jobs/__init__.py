"""A job, and its state in the cluster."""
