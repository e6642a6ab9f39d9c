"""Saved answers, from a maintainer's line or pin, through the index, to a later issue's reply."""

from datetime import timedelta

import pytest

from bot.history.index.stored import SearchIndex
from bot.server.storage.database import open_store, parse_url
from tests.cli.replay.history import export, lines_of
from tests.support.indexed import OLD, REPEATED, Commands, solved
from tests.support.standin.discussions import Discussion
from tests.triage.reports import CONFIG, KNOWN, said

pytestmark = [pytest.mark.usefixtures("graphql"), pytest.mark.slow]
ASKED = "How to resume training from a checkpoint?", "My job was stopped."
# Alike enough only for a saved answer.
AGAIN = "Resume interrupted training from checkpoint", "How can I continue where the cluster preempted it?"
ANSWER = "There is a flag for that in the guide."
SAVED = f"{ANSWER}\n\n/diagnose save"


@pytest.fixture
def repo(github):
    return github.repository("acme/ocr")


@pytest.fixture
def commands(github, sqlite_url, tmp_path):
    return Commands(github, sqlite_url, tmp_path, "app")


@pytest.fixture
def ask(repo, commands, start, update, sqlite_url):
    """Indexes the repository, and has a new issue answered."""

    def ask_anew(report=AGAIN):
        commands.index()
        issue = repo.open_issue(*report, author=f"user{repo.next_number()}")
        with open_store(parse_url(sqlite_url), create=False) as store:
            update(issue, start(history=SearchIndex(store)))
        return issue

    return ask_anew


@pytest.fixture
def thread(repo):
    return repo.open_issue(*ASKED, "mei", OLD)


def links_to(issue, comment):
    return any("a maintainer saved [this answer](" in it.body and f"-{comment.id})" in it.body for it in issue.answers)


@pytest.mark.parametrize(
    "line", ["/diagnose save", "/Diagnose Save.", "/diagnose 保存", "/diagnose zh\n/diagnose save"]
)
def test_a_line_added_to_an_old_comment_of_a_closed_issue_saves_it(thread, ask, line):
    comment = thread.comment(ANSWER, "maintainer", OLD)
    thread.comment("Still not working", "mei", OLD)
    thread.close()
    comment.edit(f"{ANSWER}\r\n{line}")
    assert links_to(ask(), comment)


@pytest.mark.parametrize(
    ("first", "later", "is_linked"),
    [
        ("如何导出模型", "怎么导出模型？", True),
        ("How do I export a model?", "How to export a model", True),
        ("支持 Windows 吗", "支持 Windows 吗", True),
        ("支持 Windows 吗", "支持 Android 吗", False),
        ("训练报错", "训练报错", False),
    ],
)
def test_a_short_question_needs_the_same_title(repo, ask, first, later, is_linked):
    comment = repo.open_issue(first, "如题", "mei", OLD).comment(SAVED, "maintainer", OLD)
    assert any(f"-{comment.id})" in it.body for it in ask((later, "如题")).answers) == is_linked


def test_it_works_in_a_discussion(repo, ask):
    comment = Discussion(repo, *ASKED, "mei", OLD).comment("Me too", "li", OLD).reply(SAVED, "maintainer")
    assert links_to(ask(), comment)


@pytest.mark.parametrize(
    ("body", "author"),
    [
        (SAVED, "stranger"),
        (SAVED, "mei"),
        (SAVED, "reader"),
        (ANSWER, "maintainer"),
        (f"{ANSWER}\n\n> /diagnose save", "maintainer"),
        (f"{ANSWER}\n```\n/diagnose save\n```", "maintainer"),
        (f"{ANSWER}\n/diagnose save model fails", "maintainer"),
        ("/diagnose save", "maintainer"),
    ],
)
def test_nothing_else_saves(repo, thread, ask, body, author):
    repo.roles["reader"] = "read"
    thread.comment(body, author)
    assert ask().answers == []


def test_a_private_member_may_save(repo, thread, ask):
    repo.private_members.add("maintainer")
    comment = thread.comment(SAVED, "maintainer")
    assert links_to(ask(), comment)


def test_another_question_gets_no_link(thread, ask):
    thread.comment(SAVED, "maintainer")
    assert ask(("How to export a checkpoint after training?", "I want an inference model.")).answers == []


def test_a_request_that_is_made_again_gets_the_saved_answer(repo, ask):
    comment = repo.open_issue("希望支持俄语识别", "建议增加俄语模型", "mei", OLD).comment(SAVED, "maintainer")
    assert f"-{comment.id})" in ask(("希望能支持俄语识别", "建议增加俄语的模型")).answers[0].body


def test_it_is_found_among_fifty_solved_duplicates_and_comes_first(repo, ask):
    first, _ = solved(repo)
    comment = first.comment(SAVED, "maintainer", OLD)
    for number in range(50):
        solved(repo, f"author{number}")
    issue = ask(REPEATED)
    items = [line for line in issue.answers[0].body.splitlines() if line.startswith("- ")]
    assert (len(items), f"-{comment.id})" in items[0]) == (2, True)


@pytest.mark.parametrize("has_graphql", [True, False])
@pytest.mark.parametrize("how", ["line", "pin"])
def test_taking_it_back_undoes_it_in_the_index_and_in_replies(github, thread, ask, update, commands, how, has_graphql):
    comment = thread.comment(SAVED if how == "line" else ANSWER, "maintainer", OLD)
    if how == "pin":
        comment.pin()
    issue = ask()
    github.graphql.enabled = has_graphql
    update(issue)
    assert links_to(issue, comment)
    comment.edit(ANSWER)
    comment.unpin()
    update(issue)
    assert (said(issue), issue.labels) == ([("issue", "withdrawn")], [])
    github.graphql.enabled = True
    commands.index()
    assert [it.is_saved for it in commands.threads()[thread.number].comments] == [False]


@pytest.mark.parametrize(
    ("body", "is_edited", "is_linked"),
    [(ANSWER, False, True), (ANSWER, True, False), ("Run https://files.example.invalid/patch.exe", False, False)],
)
def test_a_pin_vouches_for_no_outsiders_download_or_later_edit(thread, ask, body, is_edited, is_linked):
    comment = thread.comment(body, "stranger", OLD)
    comment.pin()
    if is_edited:
        comment.edit("Something else.")
    assert links_to(ask(), comment) == is_linked


def test_a_server_without_pins_is_still_indexed(github, thread, ask):
    github.graphql.has_pins = False
    comment = thread.comment(SAVED, "maintainer")
    assert links_to(ask(), comment)


@pytest.mark.parametrize("config", ["", "langauge = 1"])
@pytest.mark.parametrize(("author", "reactions"), [("maintainer", ["eyes"]), ("reporter", []), ("stranger", [])])
def test_the_line_gets_only_a_maintainers_usual_reaction(repo, update, config, author, reactions):
    repo.files[CONFIG] = config
    issue = repo.open_issue(*KNOWN, age=OLD)
    comment = issue.comment(SAVED, author)
    update(issue)
    assert (issue.answers, issue.labels, [content for _, content in comment.reactions]) == ([], [], reactions)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_help_lists_it(repo, update, thread, language):
    repo.files[CONFIG] = f'language = "{language}"'
    thread.comment("/diagnose help", "mei")
    update(thread)
    assert "`/diagnose save`" in thread.answers[0].body


def test_stats_counts_each_apart_and_keeps_what_was_called_wrong(repo, thread, ask, commands, update):
    thread.comment(SAVED, "maintainer")
    solved(repo)[0].comment(SAVED, "maintainer")
    ask(ASKED).answers[0].react("+1", "li")
    issue = ask(REPEATED)
    issue.comment("/diagnose wrong", "maintainer")
    update(issue)
    commands.index()
    counts = {name: (line["answers"], line["helped"], line["wrong"]) for name, line in commands.stats().items()}
    assert counts == {"saved:acme/ocr#1": (1, 1, 0), "saved:acme/ocr#2": (1, 0, 1)}


@pytest.mark.parametrize("source", ["repository", "export"])
@pytest.mark.parametrize("how", ["line", "pin"])
def test_replay_finds_it_again(github, repo, thread, commands, tmp_path, how, source):
    comment = thread.comment(SAVED if how == "line" else ANSWER, "maintainer", OLD)
    if how == "pin":
        comment.pin()
    later = repo.open_issue(*AGAIN, age=timedelta(days=1))
    records = [github.json.issue(later), github.json.issue(thread)]
    if how == "line":
        records[1]["comments"] = [github.json.comment(comment)]
    argument = "acme/ocr" if source == "repository" else export(tmp_path, records)
    (link,) = lines_of(commands.succeed("replay", argument, "--json"))[0]["related"]
    assert (link["sure"], link["fix_url"].endswith(str(comment.id))) == (True, True)
