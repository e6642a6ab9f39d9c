"""Fit `responses/reading/asks.toml` on the judged asks, and check it by leaving out one repository at a time.

python -m tools.fit_asks CLONE [--write]
"""

import argparse
import json
from collections import Counter
from math import ceil
from pathlib import Path

import numpy as np
import rtoml
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut

from bot.base import RESPONSES
from bot.report.forms import PADDLE_FORMS
from bot.report.parts import read_parts
from bot.report.reader import read_report
from bot.report.wording.blocked import WEIGHTS, ask_features
from bot.report.wording.category import IssueProse
from tools.evaluation.crawl import TUNED, issues_of
from tools.evaluation.keys import read_key

# Of the asks that were judged good. The target is two thirds.
GOOD_KEPT = 0.68
MOST_WEIGHTS = 400
# A term of fewer repositories is a product's name, or one person's habit.
FEWEST_REPOSITORIES = 3
# Terms are far smaller than traits. Scaling the traits down holds both to a like penalty.
TRAIT_SCALE = 0.25
INVERSE_PENALTY = 3
MADE_UP = Path(__file__).parents[1] / "fixtures" / "asks.toml"
PICTURE = "![image](https://github.com/user-attachments/assets/1)"
NO_REPOSITORY = ""
HEAD = """\
# Whether a report is blocked on an error that it does not show. Written by `python -m tools.fit_asks`; do not edit.
# A name in brackets is a trait of the report, and `*` is any Latin name. The sum must reach the threshold.
"""


def tuned_rows():
    return [row for row in read_key("asks") if row["repository"] in TUNED]


def judged_asks(clone):
    """The features, verdict and repository of each judged ask that is left to the weights."""
    for row in tuned_rows():
        issue = issues_of(clone, row["repository"])[row["number"]]
        report = read_report(issue["title"], issue["body"])
        parts = read_parts(issue["title"], issue["body"], (), (), (), PADDLE_FORMS)
        is_settled = parts.body.links_to_log or report.looks_like_own_bug
        if report.category in ("picture", "untold") and not is_settled:
            yield ask_features(IssueProse(parts)), row["verdict"] == "good", row["repository"]


def made_up_asks():
    """The same for short reports of the kinds that the judged ones have too few of. They count in no figure."""
    for verdict, reports in rtoml.load(MADE_UP).items():
        for title, body in reports:
            parts = read_parts(title, body.replace("<picture>", PICTURE), (), (), (), PADDLE_FORMS)
            yield ask_features(IssueProse(parts)), verdict == "blocked", NO_REPOSITORY


def fit(features, good, repositories):
    """The strongest weights, fitted again without the rest, and the intercept."""
    seen = {(name, repository) for one, repository in zip(features, repositories, strict=True) for name in one}
    spread = Counter(name for name, _ in seen)
    common = {name for name in spread if spread[name] >= FEWEST_REPOSITORIES}
    weights, _ = regression(features, good, common)
    strongest = sorted(weights, key=lambda name: (-abs(weights[name]) / scale_of(name), name))[:MOST_WEIGHTS]
    return regression(features, good, set(strongest))


def scale_of(name):
    return TRAIT_SCALE if name.startswith("[") else 1


def regression(features, good, names):
    vectorizer = DictVectorizer()
    rows = [{name: value * scale_of(name) for name, value in one.items() if name in names} for one in features]
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=1000).fit(vectorizer.fit_transform(rows), good)
    fitted = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    return {name: weight * scale_of(name) for name, weight in fitted}, model.intercept_[0]


def scores_on_unseen(features, good, repositories):
    """Each ask's log odds, by weights that were fitted without its repository."""
    scores = np.zeros(len(good))
    for seen, unseen in LeaveOneGroupOut().split(features, groups=repositories):
        weights, intercept = fit(features[seen], good[seen], repositories[seen])
        for index in unseen:
            scores[index] = intercept + sum(weights.get(name, 0) * value for name, value in features[index].items())
    return scores


def write(weights, threshold):
    ordered = sorted(weights, key=lambda name: (not name.startswith("["), round(weights[name], 2), name))
    rows = "".join(f"{json.dumps(name, ensure_ascii=False)} = {weights[name]:.2f}\n" for name in ordered)
    (RESPONSES / WEIGHTS).write_text(f"{HEAD}\nthreshold = {threshold:.2f}\n\n[weights]\n{rows}", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of github.com/PFCCLab/PaddleLens")
    parser.add_argument("--write", action="store_true", help="replace the table")
    args = parser.parse_args()
    features, good, repositories = map(np.array, zip(*judged_asks(args.clone), *made_up_asks(), strict=True))
    good_before = sum(row["verdict"] == "good" for row in tuned_rows())
    is_real = repositories != NO_REPOSITORY
    scores, verdicts = scores_on_unseen(features, good, repositories)[is_real], good[is_real]
    best_first = np.sort(scores[verdicts])[::-1]
    print(f"{len(verdicts)} judged asks are left to the weights, with {verdicts.sum()} of the {good_before} good ones")
    for share in (0.5, 2 / 3, GOOD_KEPT, 0.8):
        posted = verdicts[scores >= best_first[ceil(share * good_before) - 1]]
        print(f"{share:.0%} of the good kept: {(~posted).sum()} of {len(posted)} bad ({(~posted).mean():.1%})")
    if args.write:
        weights, intercept = fit(features, good, repositories)
        write(weights, best_first[ceil(GOOD_KEPT * good_before) - 1] - intercept)


if __name__ == "__main__":
    main()
