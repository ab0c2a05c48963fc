"""Select and label a document's keyphrases, and count how a collection uses them."""
