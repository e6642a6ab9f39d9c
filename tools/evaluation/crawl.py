"""The real issues, from a clone of github.com/PFCCLab/PaddleLens. They are other people's words, and stay outside."""

import json
import subprocess
from functools import cache

COMMIT = "300e3bf7fff55afc322d944678c4bc2108400a1f"
# Rules were written, and weights fitted, on these.
TUNED = [
    *("PaddleSpeech", "FastDeploy", "models", "Paddle2ONNX", "ERNIE", "PaddleGAN", "PaddleVideo"),
    *("PaddleCustomDevice", "PaddleRec", "Paddle3D", "PaddleYOLO", "PARL", "VisualDL", "Paddle-Lite-Demo"),
]
# These were left unread until their replies were judged. `fixtures/judged/unseen.tsv` keeps those verdicts.
UNSEEN = [
    *("Parakeet", "PaddleFleetX", "Research", "Knover", "RocketQA", "PaddleFL", "Paddle.js", "ERNIE-SDK"),
    *(
        "awesome-DeepLearning",
        "InterpretDL",
        "PaddleSpatial",
        "Quantum",
        "PLSC",
        "VIMER",
        "PASSL",
        "FlyCV",
        "PaConvert",
    ),
]


def git_file(clone, commit, path):
    return subprocess.check_output(["git", "-C", clone, "show", f"{commit}:{path}"])


@cache
def issues_of(clone, repository):
    """A repository's issues by number, oldest first, as `gh issue list --json` writes them."""
    records = json.loads(git_file(clone, COMMIT, f"data/paddle_issues/PaddlePaddle_{repository}_issues.json"))
    # A record with no number is an error of the crawler's.
    records = sorted((record for record in records if "number" in record), key=lambda record: record["created_at"])
    return {
        record["number"]: {
            "number": record["number"],
            "url": f"https://github.com/PaddlePaddle/{repository}/issues/{record['number']}",
            "title": record["title"],
            "body": record["body"] or "",
            "author": {"login": record["user"]},
            "state": record["state"].upper(),
            "createdAt": record["created_at"],
            "closedAt": record["closed_at"],
        }
        for record in records
    }
