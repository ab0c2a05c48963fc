"""Following an index's shards, and handing their documents to the workers."""
