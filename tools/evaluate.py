"""Print the figures of docs/accuracy.md, from the public crawl and the verdicts in `fixtures/judged`."""

import argparse
import math
from collections import Counter

from tools.evaluation import ranking
from tools.evaluation.crawl import TUNED, UNSEEN
from tools.evaluation.posted import results_of, said_in, verdicts

GROUPS = {"Unseen": UNSEEN, "Tuned on": TUNED}
FATES = ["Helped", "Rightly asked for the error", "Told nothing new", "Misled, or asked needlessly", "Not judged"]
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


def judged_replies(clone, repositories):
    """For each issue, the kind and the verdict of each thing that it is told."""
    return [
        [(said.kind, verdicts().get(said)) for said in said_in(repository, result)]
        for repository in repositories
        for result in results_of(clone, repository).values()
    ]


def fate(parts):
    """One bad part spoils a reply."""
    marks = {verdict for _, verdict in parts}
    if "bad" in marks:
        return "Misled, or asked needlessly"
    if None in marks:
        return "Not judged"
    if any(kind != "ask" and verdict == "good" for kind, verdict in parts):
        return "Helped"
    if "good" in marks:
        return "Rightly asked for the error"
    return "Told nothing new" if parts else None


def print_fates(title, replies):
    counts = {group: Counter(map(fate, issues)) for group, issues in replies.items()}
    rows = [[name, *(share(count[name], count.total()) for count in counts.values())] for name in FATES]
    print_table(title, ["", *(f"{group}: {count.total():,} issues" for group, count in counts.items())], rows)


def print_kinds(replies):
    rows = []
    for group, issues in replies.items():
        counts = Counter(part for parts in issues for part in parts)
        for kind in ("advice", "ask", "link"):
            good, idle, bad = (counts[kind, verdict] for verdict in ("good", "idle", "bad"))
            judged = good + idle + bad
            rows.append([group, kind, judged, share(good, judged), share(bad, judged), counts[kind, None]])
    print_table("What is posted", ["Repositories", "Kind", "Judged", "Good", "Bad", "Not judged"], rows)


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
    if args.gitbugs:
        print_ranking(args.gitbugs)


if __name__ == "__main__":
    main()
