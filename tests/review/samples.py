"""Candidates to review."""

from bot.diagnosis.related import RelatedThread
from bot.diagnosis.section import Section

PAGE = "https://github.com/acme/ocr/blob/0a1b2c/docs/export.md"
GUIDE = (
    "# Exporting\n\nModels are exported for inference.\n\n## How to export a trained model\n\nRun `tools/export.py`.\n"
)


def section(heading="Export a model", text="Run tools/export.py.", **fields):
    url = f"{PAGE}#{''.join(filter(str.isalnum, heading.lower()))}"
    defaults = {"path": "docs/export.md", "parents": ("Deploying",), "url": url, "language": "en"}
    return Section(heading=heading, text=text, **defaults | fields)


def thread(number, **fields):
    url = f"https://github.com/acme/ocr/issues/{number}"
    return RelatedThread(number=number, **{"url": url, "title": f"Thread {number}", "sure": False} | fields)
