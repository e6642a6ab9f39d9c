"""Draws logs as screenshots, and measures how well they are read."""
