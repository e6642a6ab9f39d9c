"""The maintainer's inbox on GitHub, in the issue that the config names."""
