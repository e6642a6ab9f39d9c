"""Tells from a file's start that it is no export, and what it is."""

import json

from bot.attachments.ocr.pictures import is_picture
from bot.patterns import contains

SAMPLE_BYTES = 1 << 16

_EXPORT_ADVICE = "export the issues with `gh issue list --json number,title,body,url`"
_SIGNATURES = {
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    b"PK\x03\x04": f"it is a zip file or a spreadsheet, not JSON; unpack it, or {_EXPORT_ADVICE}",
    b"SQLite format 3": f"it is a database, not JSON; {_EXPORT_ADVICE}",
    b"%PDF-": "it is a PDF, not JSON",
}
_ISSUE_KEY = r'"(?:title|body)"\s*:'
_JSON_START = r'^[\s\[\],]*(?:\{\s*["}]|$)'
# The first that fits.
_TEXTS = {
    _JSON_START: f"its records have neither `title` nor `body`; {_EXPORT_ADVICE}",
    r"[\x00-\x06]": "it is a binary file, not JSON",
    r"^\s*<": f"it is HTML or XML, not JSON; {_EXPORT_ADVICE}",
    r"^[^\n]*\t[^\n]*\n[^\n]*\t": f"it is a table with tabs, not JSON; {_EXPORT_ADVICE}",
    r'^(?:"?[\pL#][\pL\d_ .]*"?[,;])+"?[\pL\d_ .]*"?\r?\n': f"it is CSV, not JSON; {_EXPORT_ADVICE}",
    "": "it is plain text, not JSON; `paddle-triage diagnose` reads a report or a log",
}


def why_no_export(sample: bytes) -> str | None:
    """What is wrong with a file that starts with `sample`, or None if it may be an export."""
    if not sample:
        # What a failed export leaves behind. An empty history is `[]`.
        return "it is empty"
    if is_picture(sample):
        return "it is a picture, not JSON; `paddle-triage diagnose` reads a screenshot"
    for signature, reason in _SIGNATURES.items():
        if sample.startswith(signature):
            return reason
    text = sample.decode(json.detect_encoding(sample), errors="replace")
    if contains(_ISSUE_KEY, text):
        return None
    # Reading a short one is quick, and tells the line and column.
    if len(sample) < SAMPLE_BYTES and contains(_JSON_START, text):
        return None
    return next(reason for source, reason in _TEXTS.items() if contains(source, text))
