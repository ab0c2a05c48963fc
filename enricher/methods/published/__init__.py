"""Methods as their papers describe them."""
