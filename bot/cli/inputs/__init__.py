"""Read the files that commands are given."""
