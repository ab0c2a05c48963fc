"""From a stored field to prose: markup, mail boilerplate and PII are taken out."""
