"""What a repository keeps for the bot in `.github/`: its settings, its rules and its issue templates."""
