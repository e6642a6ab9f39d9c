"""The maintainer's inbox: what is rising, what belongs together, who waits on whom, and what to teach the bot."""
