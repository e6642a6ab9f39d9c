"""Print the figures of docs/accuracy.md, from the public crawl and the verdicts in `fixtures/judged`."""

import argparse
import math
from collections import Counter, defaultdict
from functools import cache

from tools.evaluation import ranking
from tools.evaluation.crawl import TUNED, UNSEEN, issues_of
from tools.evaluation.inbox import inbox_items
from tools.evaluation.keys import read_key
from tools.evaluation.posted import results_of, said_in, verdicts

GROUPS = {"Unseen": UNSEEN, "Tuned on": TUNED}
FATES = ["Helped", "Rightly asked for the error", "Told nothing new", "Misled, or asked needlessly", "Not judged"]
MARKS = ["Judged", "Good", "Bad", "Not judged"]
Z = 1.96


def share(count, total):
    """With its 95% Wilson interval."""
    if not total:
        return "none"
    middle = (count + Z**2 / 2) / (total + Z**2)
    half = Z * math.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return f"{count / total:.1%} ({max(middle - half, 0) * 100:.1f} to {(middle + half) * 100:.1f})"


def print_table(title, head, rows):
    print(f"\n## {title}\n")
    for cells in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")


def marks(counts):
    """The cells under MARKS, from a count of each verdict."""
    judged = counts.total() - counts[None]
    return judged, share(counts["good"], judged), share(counts["bad"], judged), counts[None]


@cache
def saved_replies(key):
    """The kind and the verdict of each part of the replies in a key, by repository and number."""
    parts = defaultdict(list)
    for row in read_key(key):
        said = [(row["kind"], row["verdict"])] if row["kind"] != "nothing" else []
        parts[row["repository"], row["number"]] += said
    return dict(parts)


def judged_reply(clone, repository, number):
    """The same for one issue. An unseen one counts as it was first answered, since mending a miss would flatter it."""
    if repository in UNSEEN:
        return saved_replies("unseen").get((repository, number), [])
    return [(said.kind, verdicts().get(said)) for said in said_in(repository, results_of(clone, repository)[number])]


def judged_replies(clone, repositories):
    return [judged_reply(clone, name, number) for name in repositories for number in issues_of(clone, name)]


def fate(parts):
    """One bad part spoils a reply."""
    given = {verdict for _, verdict in parts}
    if "bad" in given:
        return "Misled, or asked needlessly"
    if None in given:
        return "Not judged"
    if any(kind != "ask" and verdict == "good" for kind, verdict in parts):
        return "Helped"
    if "good" in given:
        return "Rightly asked for the error"
    return "Told nothing new" if parts else None


def print_fates(title, replies):
    counts = {group: Counter(map(fate, issues)) for group, issues in replies.items()}
    rows = [[name, *(share(count[name], count.total()) for count in counts.values())] for name in FATES]
    print_table(title, ["", *(f"{group}: {count.total():,} issues" for group, count in counts.items())], rows)


def print_kinds(replies):
    rows = [
        [kind, group, *marks(Counter(verdict for parts in issues for said, verdict in parts if said == kind))]
        for kind in ("advice", "ask", "link")
        for group, issues in replies.items()
    ]
    print_table("What is posted", ["Kind", "Repositories", *MARKS], rows)


def print_review(clone):
    """The model's saved choices hold for the requests of their day, so they are not replayed."""
    reviewed = saved_replies("reviewed")
    for group, repositories in GROUPS.items():
        issues = [(repository, number) for repository, number in reviewed if repository in repositories]
        alone = [judged_reply(clone, *issue) for issue in issues]
        print_fates(f"With a model: {group.lower()}", {"Without": alone, "With": [reviewed[issue] for issue in issues]})


def print_inbox(clone):
    key = {(row["section"], row["repository"], row["issues"]): row["verdict"] for row in read_key("inbox")}
    counts = defaultdict(Counter)
    for group, repositories in GROUPS.items():
        for section, repository, numbers in (item for name in repositories for item in inbox_items(clone, name)):
            counts[section, group][key.get((section, repository, ",".join(map(str, numbers))))] += 1
    print_table(
        "The inbox", ["Section", "Repositories", *MARKS], [[*name, *marks(counts[name])] for name in sorted(counts)]
    )


def print_ranking(clone):
    found = {project: ranking.hits(clone, project) for project in ranking.PROJECTS}
    found["Both"] = tuple(map(sum, zip(*found.values(), strict=True)))
    rows = [[name, total, share(ours, total), share(theirs, total)] for name, (ours, theirs, total) in found.items()]
    print_table("A marked duplicate is among the first three", ["Project", "Reports", "The bot", "TF-IDF"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of github.com/PFCCLab/PaddleLens")
    parser.add_argument("--gitbugs", help="a clone of github.com/av9ash/gitbugs, for the ranking")
    args = parser.parse_args()
    replies = {group: judged_replies(args.clone, repositories) for group, repositories in GROUPS.items()}
    print_fates("What an issue gets", replies)
    print_kinds(replies)
    print_review(args.clone)
    print_inbox(args.clone)
    if args.gitbugs:
        print_ranking(args.gitbugs)


if __name__ == "__main__":
    main()
