"""Says what is wrong with an answer, from public examples alone."""
