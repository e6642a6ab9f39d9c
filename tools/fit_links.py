"""Fit the weights in `responses/reading/links.toml` to the judged pairs, and check them on each repository left out."""

import argparse
from collections import Counter

import numpy as np
from sklearn.linear_model import LogisticRegression

from bot.base import RESPONSES
from bot.history.duplicates import Evidence, Pair
from bot.history.entries import entry_of
from bot.history.index.memory import MemoryPostings
from bot.history.index.search import Rarities
from bot.history.threads import PastThread
from tools.evaluation.crawl import TUNED, issues_of
from tools.evaluation.keys import read_key

# How far each verdict is a duplicate.
TARGETS = {"good": 1, "idle": 0.3, "bad": 0}
# Half of what may be bad in all, since other repositories are harder.
MOST_BAD = 0.05
HEADER = """\
# How likely two threads are to be one problem: a logistic fit to model-labelled pairs of real issues.
# Written by tools/fit_links.py.
"""


def judged_pairs(clone):
    """Each judged pair of the tuned repositories, with its row in the key."""
    rows = read_key("pairs")
    for repository in TUNED:
        entries = {
            number: entry_of(PastThread(number=number, title=it["title"], body=it["body"], created_at=it["createdAt"]))
            for number, it in issues_of(clone, repository).items()
        }
        postings = MemoryPostings()
        postings.put(entries.values())
        rarity = Rarities([postings]).__getitem__
        for row in (row for row in rows if row["repository"] == repository):
            new, old = entries[row["number"]], entries[int(row["earlier"])]
            yield Pair(new.problem, old.problem, rarity, abs((new.created_at - old.created_at).total_seconds())), row


def fit(evidence, targets):
    """A share is fitted as one example of each class, weighted by that share."""
    classes = np.repeat([1, 0], len(targets))
    weights = np.concatenate([targets, 1 - targets])
    return LogisticRegression(C=3, max_iter=2000).fit(np.vstack([evidence, evidence]), classes, weights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of github.com/PFCCLab/PaddleLens")
    pairs, rows = zip(*judged_pairs(parser.parse_args().clone), strict=True)
    evidence = np.array([pair.evidence() for pair in pairs], dtype=float)
    agrees = np.array([pair.agrees_in_detail() for pair in pairs])
    verdicts, repositories = (np.array([row[key] for row in rows]) for key in ("verdict", "repository"))
    targets = np.array([TARGETS[verdict] for verdict in verdicts])

    left_out = np.zeros(len(pairs))
    for repository in TUNED:
        own = repositories == repository
        left_out[own] = fit(evidence[~own], targets[~own]).predict_proba(evidence[own])[:, 1]
    thresholds = [step / 100 for step in range(50, 95)]
    sure = next(least for least in thresholds if (verdicts[agrees & (left_out >= least)] == "bad").mean() <= MOST_BAD)
    print(f"{len(pairs)} pairs: {dict(Counter(verdicts.tolist()))}")
    print(
        f"Sure from {sure}, each repository left out: {dict(Counter(verdicts[agrees & (left_out >= sure)].tolist()))}"
    )

    model = fit(evidence, targets)
    weights = [f"{name} = {weight:.2f}" for name, weight in zip(Evidence._fields, model.coef_[0], strict=True)]
    lines = [HEADER, f"sure = {sure}", f"bias = {model.intercept_[0]:.2f}", "", "[weights]", *weights, ""]
    (RESPONSES / "reading" / "links.toml").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
