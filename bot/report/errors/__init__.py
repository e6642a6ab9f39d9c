"""Find the errors in a text, and the root among them."""
