"""All HTTP: GitHub's API and its attachment hosts."""

import sys

# With chardet installed, requests imports this second detector only to read its version. That costs 3 MB.
sys.modules.setdefault("charset_normalizer", None)  # type: ignore[arg-type]
