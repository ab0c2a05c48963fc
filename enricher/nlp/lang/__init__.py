"""One module for each language: its model, grammar, morphology, stoplists and rules."""
