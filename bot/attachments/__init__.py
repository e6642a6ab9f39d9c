"""What is attached to an issue, as text: downloading it, and reading logs and screenshots."""
