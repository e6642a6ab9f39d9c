"""An issue's conversation as GitHub holds it now."""
