"""An editor's vocabulary rules: block, protect, merge and move."""
