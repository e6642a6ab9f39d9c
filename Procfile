web: env HOST=:: python -m bot serve
