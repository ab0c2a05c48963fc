"""What the steps of cleaning leave in place of what they remove."""

BREAK = "\n\n"
# Punctuation, so that no phrase joins the words on either side.
GAP = " | "
