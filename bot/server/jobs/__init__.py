"""The durable jobs that bring issues up to date."""
