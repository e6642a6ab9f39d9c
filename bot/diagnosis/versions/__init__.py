"""Which versions work together, and the nearest such set to the one in a report."""
