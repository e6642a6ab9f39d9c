"""Which comment of a thread is its fix, and whether the bot may vouch for it."""
