"""What people thought of our answers: storing it, polling reactions, muting rules, and the figures."""
