"""Which versions work together, and the command that installs them."""
