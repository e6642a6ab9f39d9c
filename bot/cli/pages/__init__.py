"""The HTML pages: their templates, their one style sheet and script, and their words in both languages."""
