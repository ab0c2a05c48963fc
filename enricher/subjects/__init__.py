"""The subject scheme: concepts that the product knows beforehand. Topics and the ranker both read it."""
