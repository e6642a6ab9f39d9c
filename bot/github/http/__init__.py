"""How a request reaches GitHub: once, and within its limits."""
