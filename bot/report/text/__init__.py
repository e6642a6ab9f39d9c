"""A text as people paste it, to clean lines of prose, code and log."""
