"""How often a marked duplicate is among the first three threads found, by the bot and by untuned TF-IDF.

The benchmark is GitBugs (github.com/av9ash/gitbugs, CC BY 4.0, by Avinash Patil and others). Its duplicates were
marked by the projects' own developers. Hadoop and SeaMonkey are its two smallest projects.
"""

import csv
import io
from collections import defaultdict
from datetime import UTC, datetime

from sklearn.feature_extraction.text import TfidfVectorizer

from tools.evaluation.crawl import git_file
from tools.evaluation.posted import replay

COMMIT = "eadf2d6794990a1aaa26d0ae15391f29f8969301"
# Each project's files, and how it writes a time.
PROJECTS = {
    "Hadoop": ("hadoop/hadoop_bugs", "%d/%b/%y %H:%M"),
    "SeaMonkey": ("seamonkey/SeaMonkey_bugs", "%Y-%m-%d %H:%M:%S%z"),
}
FIRST = 3


def rows_of(clone, path):
    csv.field_size_limit(1 << 30)
    return list(csv.DictReader(io.StringIO(git_file(clone, COMMIT, path).decode())))


def bugs_of(clone, project):
    """Its reports as issues, oldest first."""
    path, time_format = PROJECTS[project]
    issues = [
        {
            "number": int(row["Issue id"]),
            "title": row["Summary"],
            "body": row["Description"],
            "createdAt": datetime.strptime(row["Created"], time_format).replace(tzinfo=UTC).isoformat(),
        }
        for row in rows_of(clone, f"{path}.csv")
    ]
    return sorted(issues, key=lambda issue: (issue["createdAt"], issue["number"]))


def marked_duplicates(clone, project, issues):
    """For each report that repeats earlier ones, their numbers."""
    position = {issue["number"]: place for place, issue in enumerate(issues)}
    earlier = defaultdict(set)
    for row in rows_of(clone, f"{PROJECTS[project][0]}-combined.csv"):
        for other in row["Duplicate id"].split(","):
            pair = {int(row["Issue id"]), int(float(other))}
            if len(pair) == 2 and pair <= position.keys():
                first, second = sorted(pair, key=position.get)
                earlier[second].add(first)
    return earlier


def first_by_tfidf(issues, wanted):
    vectors = TfidfVectorizer().fit_transform(f"{issue['title']}\n{issue['body']}" for issue in issues)
    for place, issue in enumerate(issues):
        if issue["number"] in wanted:
            similarities = (vectors[:place] @ vectors[place].T).toarray().ravel()
            yield issue["number"], {issues[other]["number"] for other in similarities.argsort()[-FIRST:]}


def hits(clone, project):
    """Of the reports with a marked duplicate: for how many the bot finds it, for how many TF-IDF does, and all."""
    issues = bugs_of(clone, project)
    earlier = marked_duplicates(clone, project, issues)
    results = replay(issues)
    ours = sum(
        bool(earlier[number] & {it["number"] for it in results[number]["related"][:FIRST]}) for number in earlier
    )
    theirs = sum(bool(earlier[number] & found) for number, found in first_by_tfidf(issues, set(earlier)))
    return ours, theirs, len(earlier)
