"""Keeping an index enriched: the job, its state, the watcher, the queue and the enrichment of one batch."""
