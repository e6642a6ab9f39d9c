"""Exports in every shape that tools write, whole and damaged."""

import gzip
import io
import json
import tracemalloc
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.inputs import json_values
from bot.cli.inputs.export import MAX_LEADING_PROBLEMS, SAMPLE_BYTES, PastIssue, Problem, read_export
from bot.history.threads import EDITED_SOME_TIME, PastComment, PastThread


def rest_issue(number):
    """With the nested objects that look most like an issue."""
    return {
        "url": f"https://api.github.com/repos/acme/ocr/issues/{number}",
        "html_url": f"https://github.com/acme/ocr/issues/{number}",
        "number": number,
        "title": f"报错 {number}",
        "user": {"login": "reporter", "type": "User"},
        "labels": [{"id": 1, "name": "bug"}, {"id": 2, "name": "ocr"}],
        "milestone": {"url": "https://api.github.com/m/1", "number": 1, "title": "3.0"},
        "comments": 2,
        "body": 'config: [{"title": "x", "body": "y"}], {\n',
    }


RECORDS = [rest_issue(number) for number in range(1, 6)]
LAYOUTS = {
    "array": lambda texts: "[" + ",".join(texts) + "]",
    "lines": lambda texts: "\n".join(texts) + "\n",
    "array of lines": lambda texts: "[\n  " + ",\n  ".join(texts) + "\n]\n",
    "pages": lambda texts: f"[{','.join(texts[:2])}][{','.join(texts[2:])}]",
    "indented objects": lambda texts: "\n".join(json.dumps(json.loads(text), indent=2) for text in texts),
    "slurped pages": lambda texts: f"[[{','.join(texts[:2])}],[{','.join(texts[2:])}]]",
}
TEXTS = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def read(content):
    data = content.encode() if isinstance(content, str) else content
    items = list(read_export(io.BufferedReader(io.BytesIO(data))))
    return [item for item in items if isinstance(item, PastIssue)], [str(i) for i in items if isinstance(i, Problem)]


def numbers(issues):
    return [issue.number for issue in issues]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_and_encodings(layout, encoding):
    issues, problems = read(LAYOUTS[layout](TEXTS).replace("\n", "\r\n").encode(encoding))
    assert (numbers(issues), problems) == ([1, 2, 3, 4, 5], [])
    url = "https://github.com/acme/ocr/issues/1"
    assert issues[0] == PastIssue("1", 1, "报错 1", RECORDS[0]["body"], url, labels=("bug", "ocr"))


def test_pages_of_the_search_api():
    pages = [json.dumps({"total_count": 5, "items": items}) for items in (RECORDS[:2], RECORDS[2:])]
    for text in ("".join(pages), LAYOUTS["array"](pages)):
        assert numbers(read(text)[0]) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("text", ["[]\n", '{"total_count": 0, "items": []}'])
def test_a_history_may_be_empty(text):
    assert read(text) == ([], [])


DAMAGE = {
    "cut in a string": lambda text: text[: text.index("报错")],
    "cut after a key": lambda text: text[: text.index('"title":') + 8],
    "cut in a nested list": lambda text: text[: text.index('{"id": 2')],
    "no closing brace": lambda text: text[:-1],
    "stray quote": lambda text: text.replace("报错", 'a"b'),
    "no comma": lambda text: text.replace(', "title"', ' "title"', 1),
    "bad escape": lambda text: text.replace("报错", "C:\\Users"),
    "deep": lambda text: text.replace('"comments": 2', '"comments": ' + "[" * 100_000),
    "wrong type": lambda text: text.replace('"title": ', '"title": [], "x": ', 1),
}


@pytest.mark.parametrize("place", [1, 3, 5])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_line_costs_only_itself(damage, place):
    texts = [DAMAGE[damage](text) if number == place else text for number, text in enumerate(TEXTS, 1)]
    issues, problems = read(LAYOUTS["lines"](texts))
    assert numbers(issues) == [number for number in range(1, 6) if number != place]
    assert [problem.split(",")[0] for problem in problems] == [f"record {place}"]


@pytest.mark.parametrize("damage", [damage for damage in DAMAGE if damage != "wrong type"])
def test_a_broken_array_ends_there(damage):
    issues, [problem] = read(LAYOUTS["array"]([*TEXTS[:2], DAMAGE[damage](TEXTS[2]), *TEXTS[3:]]))
    assert numbers(issues) == [1, 2]
    assert problem.startswith("record 3, line 1, ")
    assert "the rest was not read" in problem


def test_the_position_is_where_an_editor_shows_the_fault():
    text = json.dumps(RECORDS, indent=2).replace('"number": 4,', '"number": 4')
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(text)
    _, [problem] = read(text)
    assert problem.startswith(f"record 4, line {whole.value.lineno}, column {whole.value.colno}: ")


def test_records_that_are_no_issue():
    issues, problems = read('null\n{"name": "x"}\n{"title": 5}\nwarning: slow down\n{"title": "kept", "body": null}\n')
    assert issues == [PastIssue("5", None, "kept", "")]
    assert problems == [
        "record 1, line 1, column 1: not a JSON object",
        "record 2, line 2, column 1: has neither `title` nor `body`",
        "record 3, line 3, column 1: title: should be text",
        "record 4, line 4, column 1: not valid JSON (expecting value)",
    ]


WRONG_FILES = {
    "CSV": b"number,title,body\r\n" + b'1,Crash,"{""title"": 1}"\r\n' * 50_000,
    "table with tabs": "1\tOPEN\t报错\n".encode("utf-16") * 50_000,
    "plain text": b"[2024/01/02 10:00:00] ppocr INFO: epoch 1, loss 0.5\n" * 50_000,
    "HTML": b"<!DOCTYPE html>" + b"<p>" * 500_000,
    "neither `title` nor `body`": b'{"images": [' + b'{"id": 1},' * 200_000,
    "gzip": gzip.compress(TEXTS[0].encode()),
    "spreadsheet": b"PK\x03\x04" + bytes(10**6),
    "database": b"SQLite format 3" + bytes(10**6),
    "picture": b"\x89PNG\r\n\x1a\n" + bytes(10**6),
    "binary": bytes(range(256)) * 5000,
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_a_wrong_file_is_refused_from_its_start_alone(cause):
    file = io.BufferedReader(io.BytesIO(WRONG_FILES[cause]))
    items = read_export(file)
    assert "gh issue list" in next(items).reason
    assert file.tell() <= SAMPLE_BYTES
    assert list(items) == []


def test_a_log_that_quotes_an_issues_keys_is_given_up():
    issues, problems = read('request "body": none\n' * 50_000)
    assert (issues, len(problems)) == ([], MAX_LEADING_PROBLEMS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_warning_above_an_export_costs_no_issue(layout):
    assert numbers(read("warning: slow down\n" + LAYOUTS[layout](TEXTS))[0]) == [1, 2, 3, 4, 5]


def test_an_array_cut_between_records_is_not_taken_for_whole():
    issues, [problem] = read("[" + ",".join(TEXTS[:2]) + ",")
    assert numbers(issues) == [1, 2]
    assert "cut short" in problem


def test_an_array_in_another_encoding_is_refused_not_misread():
    issues, [problem] = read(LAYOUTS["array"](TEXTS).encode("gbk"))
    assert (issues, "UTF-8" in problem) == ([], True)


def test_bytes_of_another_encoding_are_refused_not_misread():
    issues, [problem] = read(b"\n".join([TEXTS[0].encode("gbk"), TEXTS[1].encode()]))
    assert numbers(issues) == [2]
    assert problem.startswith("record 1, line 1") and "not UTF-8" in problem


def test_other_keys_may_have_any_shape():
    record = {"title": "t", "body": "b", "number": "N/A", "id": {}, "url": 3, "user": 7, "comments": {"totalCount": 1}}
    assert read(json.dumps(record)) == ([PastIssue("1", None, "t", "b")], [])


@pytest.mark.parametrize("layout", ["lines", "array"])
def test_half_an_emoji_is_read(layout):
    assert read(LAYOUTS[layout](['{"title": "cut \\ud83d", "body": ""}']))[0][0].title == "cut ?"


def test_only_the_reporters_comments_count():
    comments = [{"author": {"login": name}, "body": f"by {name}"} for name in ("helper", "reporter")]
    record = {"title": "t", "author": {"login": "reporter"}, "comments": [*comments, {"author": None, "body": "gone"}]}
    assert read(json.dumps(record))[0][0].comments == ("by reporter",)


def test_an_oversized_line_is_refused(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_RECORD", 200_000)
    issues, [problem] = read(LAYOUTS["lines"]([TEXTS[0], json.dumps({"title": "big", "body": "x" * 500_000})]))
    assert numbers(issues) == [1]
    assert "200,000 characters" in problem


@settings(deadline=None, derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.text(), st.text())), st.integers(1, 40), st.booleans(), st.sampled_from([None, 2]))
def test_any_text_survives_wherever_a_chunk_ends(pairs, chunk, ascii_only, indent):
    records = [{"title": title, "locked": False, "score": -1.5e-7, "body": body} for title, body in pairs]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_CHUNK", chunk)
        issues, problems = read(json.dumps(records, ensure_ascii=ascii_only, indent=indent))
    assert ([(issue.title, issue.body) for issue in issues], problems) == (pairs, [])


def test_memory_does_not_grow_with_a_one_line_array(tmp_path):
    path = tmp_path / "big.json"
    path.write_text(json.dumps([{"title": "t", "body": "log line\n" * 2000}] * 1000))
    tracemalloc.start()
    try:
        with path.open("rb") as file:
            count = sum(1 for _ in read_export(file))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 1000
    assert peak < path.stat().st_size / 10


def thread_of(**record):
    [issue], [] = read(json.dumps({"title": "t", "number": 7, **record}))
    return issue.thread


def test_the_thread_of_a_gh_export():
    url = "https://github.com/Acme/ocr/issues/7"
    fix = {
        "author": {"login": "Keeper"},
        "authorAssociation": "COLLABORATOR",
        "body": "Upgrade.",
        "createdAt": "2024-01-02T00:00:00Z",
        "isMinimized": False,
        "includesCreatedEdit": True,
        "url": f"{url}#issuecomment-1",
    }
    comments = [fix, {"body": "spam", "isMinimized": True}, {"author": {"login": "github-actions"}, "body": "Stale."}]
    thread = thread_of(
        url=url,
        author={"login": "Reporter"},
        state="CLOSED",
        createdAt="2024-01-01T00:00:00Z",
        closedAt="2024-01-03T00:00:00Z",
        comments=comments,
        closedByPullRequestsReferences=[{"number": 8, "url": "https://github.com/Acme/ocr/pull/8"}],
    )
    first, second, third = (datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2, 3))
    assert thread == PastThread(
        repository="Acme/ocr",
        number=7,
        url=url,
        title="t",
        author="reporter",
        is_open=False,
        created_at=first,
        closed_at=third,
        comments=(
            PastComment(
                author="keeper",
                by_maintainer=True,
                body="Upgrade.",
                url=fix["url"],
                created_at=second,
                edited_at=EDITED_SOME_TIME,
            ),
            PastComment(author="github-actions", by_bot=True, body="Stale."),
        ),
        closing_pull_request_url="https://github.com/Acme/ocr/pull/8",
    )


def test_the_thread_of_a_rest_export():
    comment = {"user": {"login": "ghost"}, "author_association": "OWNER"}
    comment |= {"created_at": "2024-01-02T00:00:00Z", "updated_at": "2024-01-03T00:00:00Z"}
    hidden = {"body": "spam", "minimized": {"reason": "spam"}}
    record = rest_issue(7) | {"state": "open", "created_at": "2024-01-01T00:00:00", "comments": [comment, hidden]}
    thread = thread_of(**record, author_association="MEMBER")
    assert thread.by_maintainer
    assert (thread.repository, thread.author, thread.is_open) == ("acme/ocr", "reporter", True)
    assert thread.created_at == datetime(2024, 1, 1, tzinfo=UTC)
    written, edited = (datetime(2024, 1, day, tzinfo=UTC) for day in (2, 3))
    assert thread.comments == (PastComment(by_maintainer=True, created_at=written, edited_at=edited),)


@pytest.mark.parametrize(
    ("comments", "expected"),
    [(0, ()), ([], ()), ({"totalCount": 0}, ()), (2, None), ({"totalCount": 2}, None), (None, None)],
)
def test_comments_that_the_export_leaves_out_are_unknown(comments, expected):
    assert thread_of(comments=comments).comments == expected


def test_a_pull_request_has_not_closed_an_open_issue():
    assert thread_of(state="OPEN", closedByPullRequestsReferences=[{"url": "u"}]).closing_pull_request_url is None


def test_a_thread_needs_a_number_which_its_address_may_give():
    assert thread_of(number=None) is None
    assert thread_of(number=None, url="https://github.com/acme/ocr/issues/9").number == 9


@pytest.mark.parametrize("number", [-1, 1 << 31, 1 << 70])
def test_a_number_that_no_issue_has_is_passed_over(number):
    assert thread_of(number=number) is None
