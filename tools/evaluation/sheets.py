"""Write what the bot would post, and no one has judged, as sheets for a blind judge. Keep them outside the project."""

import argparse
import random
import re
from itertools import groupby
from pathlib import Path

from tools.evaluation.crawl import TUNED, UNSEEN, issues_of
from tools.evaluation.posted import results_of, said_in, verdicts

SHEET_CHARACTERS = 75_000
PICTURE = r"!\[[^\]]*\]\([^)]*\)|<img[^>]*>"
# The links are judged apart, and the footer says nothing.
NOT_ADVICE = r"(?m)^(?:<sub>|- .*/(?:issues|discussions)/\d+\)).*\n?"


def shortened(body, most):
    """A long text's start and end, and the lines between them that tell of an error or are the reporter's."""
    body = re.sub(PICTURE, "[picture]", re.sub(r"(?s)<!--.*?-->|[\r\0]", "", body))
    lines = [re.sub(r"[ \t]{2,}", " ", line) for line in body.split("\n") if line.strip()]
    text = "\n".join(line if len(line) < 500 else f"{line[:330]} […] {line[-150:]}" for line in lines)
    if len(text) <= most:
        return text
    end = most * 2 // 5
    telling = [line for line in text[end:-end].split("\n") if re.search(r"(?i)error|fail|[\u4e00-\u9fff]{6}", line)]
    middle = "\n".join(dict.fromkeys(line[:260] for line in telling))[: most // 5]
    return f"{text[:end]}\n[…]\n{middle}\n[…]\n{text[-end:]}"


def shown(clone, repository, number, most):
    issue = issues_of(clone, repository)[number]
    return f"[{repository}-{number}] TITLE: {issue['title']}\n{shortened(issue['body'], most)}"


def reply_item(clone, said):
    reply = "(The bot asks the reporter to paste the full error message as text.)"
    if said.kind == "advice":
        reply = re.sub(NOT_ADVICE, "", results_of(clone, said.repository)[said.number]["reply"])
    issue = shown(clone, said.repository, said.number, 4500)
    return f"\n======== {said.kind.upper()} on {issue}\n-------- THE BOT'S REPLY\n{reply}\n"


def pair_item(clone, repository, number, links):
    earlier = [f"-------- EARLIER {it.detail}: {shown(clone, repository, int(it.detail), 1000)}\n" for it in links]
    return f"\n======== NEW ISSUE {shown(clone, repository, number, 1300)}\n{''.join(earlier)}"


def write_sheets(folder, name, items):
    random.Random(0).shuffle(items)
    sheets = [""]
    for item in items:
        if len(sheets[-1]) + len(item) > SHEET_CHARACTERS:
            sheets.append("")
        sheets[-1] += item
    for position, sheet in enumerate(filter(None, sheets)):
        (folder / f"{name}{position:02}.txt").write_text(sheet, encoding="utf-8", errors="replace")
    print(f"{name}: {len(items)} items")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", help="a clone of github.com/PFCCLab/PaddleLens")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unseen", action="store_true", help="the unseen repositories, in place of the tuned ones")
    args = parser.parse_args()
    unjudged = [
        said
        for repository in (UNSEEN if args.unseen else TUNED)
        for result in results_of(args.clone, repository).values()
        for said in said_in(repository, result)
        if said not in verdicts()
    ]
    args.folder.mkdir(parents=True, exist_ok=True)
    write_sheets(args.folder, "replies", [reply_item(args.clone, said) for said in unjudged if said.kind != "link"])
    links = groupby((said for said in unjudged if said.kind == "link"), key=lambda said: said[:2])
    write_sheets(args.folder, "pairs", [pair_item(args.clone, *issue, same) for issue, same in links])


if __name__ == "__main__":
    main()
