"""Read the reporter's machine and versions."""
