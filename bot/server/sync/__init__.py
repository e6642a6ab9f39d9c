"""Keeps the stored history in step with GitHub, for the server, the `index` command and the Action alike."""
