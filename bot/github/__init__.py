"""Every call to GitHub's API."""
