"""A file's bytes to the text of the log that it holds. No HTTP."""
