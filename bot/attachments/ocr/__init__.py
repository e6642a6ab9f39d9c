"""Pictures to text. Reading them needs the `ocr` extra."""
