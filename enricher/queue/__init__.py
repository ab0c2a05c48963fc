"""What the watcher and the workers tell each other through Redis."""
