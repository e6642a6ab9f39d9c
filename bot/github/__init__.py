"""All HTTP: GitHub's API and its attachment hosts."""
