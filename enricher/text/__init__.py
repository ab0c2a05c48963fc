"""From stored text to tagged words and candidate phrases."""
