"""Programs for developing the bot. None of them ships with it."""
