"""Titles and bodies of each kind that the bot tells apart."""

from pathlib import Path

from bot.triage.markers import read_marker

ROOT = Path(__file__).parents[2]
CONFIG = ".github/paddle-triage.toml"
# A config for tests whose error has no known cause, and only checks that are otherwise held back.
ALL_CHECKS = 'general_checks = "all"\n'
EVALUATOR = (ROOT / "fixtures/first/evaluator.txt").read_text(encoding="utf-8")
CLIP = (ROOT / "fixtures/first/gradient-clip.txt").read_text(encoding="utf-8")
STRANGE = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nZebraError: stripes are misaligned'

KNOWN = "训练报错", EVALUATOR
UNKNOWN = "Training fails", f"It stops with this error:\n```\n{STRANGE}\n```"
NO_TEXT = "Training crashes", "When I start the training, the program crashes with an error."
QUESTION = "How do I export a model?", "Is there a guide to exporting a trained model for inference?"
FAMILY, NEEDS_INFO = "triage/tensor-not-initialized", "triage/needs-info"
NEEDS_HUMAN, SEEN_BEFORE = "triage/needs-human", "triage/seen-before"
RULE = "evaluator-not-reset"
ANSWER, ASK = ("issue", RULE), ("issue", "ask")


def said(issue):
    """The occasion's kind, and the rule or outcome, of each of the bot's comments."""
    markers = [read_marker(comment.body) for comment in issue.answers]
    return [(marker.occasion.rstrip("-0123456789"), marker.rule or marker.outcome) for marker in markers]


def fenced(text):
    return f"`````\n{text}\n`````"
