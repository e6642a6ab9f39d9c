"""The threads as they are stored and searched."""
