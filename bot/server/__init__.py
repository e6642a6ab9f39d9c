"""The long-running process: webhook routes, durable jobs, catch-up and metrics."""
