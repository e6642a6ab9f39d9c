"""`rules new`, and the walk from an unanswered error to a reply."""

import shlex
import tomllib

import pytest
import rtoml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.rules.draft import toml_string
from bot.cli.rules.excerpt import anonymous
from bot.cli.rules.generalize import error_pattern
from bot.report.reader import read_report
from bot.rules.model import RulePattern
from tests.cli.replay.history import HISTORY, crash, export, lines_of, run

pytestmark = pytest.mark.slow


def fill(path, *blanks):
    """Edit a draft as its author would."""
    text = path.read_text(encoding="utf-8")
    for key, value in blanks:
        blank = f"\n{key} = " + ("[]" if value.startswith("[") else '""')
        assert blank in text
        text = text.replace(blank, f"\n{key} = {value}", 1)
    path.write_text(text, encoding="utf-8")


def drafted(tmp_path, text, *options):
    (tmp_path / "report.txt").write_text(text, encoding="utf-8")
    return run("rules", "new", tmp_path / "report.txt", *options)


@pytest.mark.usefixtures("few_rules")
def test_from_an_unanswered_error_to_a_reply(tmp_path):
    issues, team = export(tmp_path), tmp_path / "team"
    env = {"TRIAGE_RESPONSES": str(team)}
    suggestion = run("replay", issues).stdout.partition("Draft a rule for the first: ")[2]
    created = run(*shlex.split(suggestion)[1:], env=env)
    draft = team / "shard-no-manifest" / "family.toml"
    assert f"Drafted a new family, `shard-no-manifest`: {draft}" in created.stdout

    unfinished = run("rules", "check", team)
    assert unfinished.exit_code == 1
    assert set(unfinished.stdout.splitlines()[:-1]) == {
        f"{draft}: {field}: is empty"
        for field in ("title.en", "title.zh", "checks[0].en", "checks[0].zh", "examples.no_match")
    }

    fill(
        draft,
        ("title.en", '"A shard has no manifest"'),
        ("title.zh", '"数据分片缺少清单文件"'),
        ("en", '"Run `make-manifest` in the folder of the shards."'),
        ("zh", '"在分片所在的目录运行 `make-manifest`。"'),
        ("no_match", "['RuntimeError: shard 3 of /data/a.idx is locked']"),
    )
    assert run("rules", "check", team).stdout.startswith("No faults")

    # Issue 6 has the same error with another number and path, and was not the example.
    after = lines_of(run("replay", issues, "--json", "--lang", "both", env=env))
    assert [line["number"] for line in after if "triage/shard-no-manifest" in line["labels"]] == [5, 6]
    assert after[5]["reply"].count("`make-manifest`") == 2
    assert "从现象看：数据分片缺少清单文件。" in after[5]["reply"]
    assert rtoml.load(draft)["sources"] == [HISTORY[4]["url"]]


@pytest.mark.usefixtures("few_rules")
def test_a_known_family_gets_a_cause(tmp_path):
    team, error = tmp_path / "team", "OSError: (External) CUDNN error(4), CUDNN_STATUS_INTERNAL_ERROR."
    result = drafted(tmp_path, crash(error).replace("train.py", "acme/warm.py"), "--responses", team, "--id", "warm-up")
    assert "Drafted a cause of `cudnn-failure`" in result.stdout
    draft = team / "cudnn-failure" / "warm-up.toml"
    fill(
        draft,
        ("summary", '"Our warm-up runs twice"'),
        ("cause.en", '"The warm-up ran twice."'),
        ("cause.zh", '"预热执行了两次。"'),
        ("en", '"Pass `--no-warm-up`."'),
        ("zh", '"加上 `--no-warm-up`。"'),
        ("no_match", f"['{error}']"),
    )
    too_wide = run("rules", "check", team)
    assert too_wide.exit_code == 1
    assert f"{draft}: examples.no_match[0]: matches" in too_wide.stdout

    draft.write_text(draft.read_text("utf-8").replace("[[when]]", "[[when]]\nframes = 'acme/warm'"), "utf-8")
    assert run("rules", "check", team).exit_code == 0
    assert "The warm-up ran twice." in run("diagnose", tmp_path / "report.txt", "--responses", team).stdout


@pytest.mark.parametrize("record", [HISTORY[0], HISTORY[3]], ids=["cause", "family"])
def test_a_draft_can_never_be_sent(tmp_path, record):
    drafted(tmp_path, record["body"], "--responses", tmp_path / "team")
    result = run("diagnose", tmp_path / "report.txt", "--responses", tmp_path / "team")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "is empty" in result.stderr


def test_a_draft_outranks_the_cause_that_its_example_gets_today(tmp_path, catalog):
    result = drafted(tmp_path, HISTORY[0]["body"])
    [today] = lines_of(run("diagnose", tmp_path / "report.txt", "--json"))
    rival = today["findings"][0]
    assert f"already gets `{rival['rule']}`" in result.stderr
    assert rtoml.loads(result.stdout)["priority"] > catalog.causes[rival["family"]][rival["rule"]].priority


@pytest.mark.parametrize(
    ("error", "same", "other"),
    [
        (
            "RuntimeError: shard 3 of /home/a/x.idx has no manifest",
            r"RuntimeError: shard 12 of D:\My Data\y.idx has no manifest",
            "RuntimeError: shard 3 of /home/a/x.idx is locked",
        ),
        (
            "ValueError: atlas fc_0.w_0 is [3, 4], not 0.5 wide (at 0x7f3a)",
            "ValueError: atlas fc_12.w_1 is [-1, 8, 8], not 1e-05 wide (at 0x11)",
            "ValueError: atlas fc_0.w_0 is sealed",
        ),
        ("KeyError: 'token_type_ids'", "KeyError: 'token_type_ids'", "KeyError: 'image'"),
        ("OSError: [WinError 126] no luck", "OSError: [WinError 126] no luck", "OSError: [WinError 127] no luck"),
        (
            "RuntimeError: a (b|c)* atlas is sealed for good. Ask on the forum.",
            "RuntimeError: a (b|c)* atlas is sealed for good. Try again.",
            "RuntimeError: a b atlas is sealed for good.",
        ),
        (
            "IndexError: list index out of range\nself.phones_dict: a.txt\nfrontend done!",
            "IndexError: list index out of range",
            "IndexError: tuple index out of range",
        ),
        (
            "TypeError: __init__() got an unexpected keyword argument 'slope'",
            "__init__() got an unexpected keyword argument 'slope'",
            "TypeError: __init__() got an unexpected keyword argument 'axis'",
        ),
        ("RuntimeError: 第 3 个分片缺少清单", "RuntimeError: 第 20 个分片缺少清单", "RuntimeError: 第 3 个分片已损坏"),
    ],
)
def test_the_pattern_fits_the_error_elsewhere_and_not_its_neighbour(error, same, other):
    source = RulePattern(error_pattern(read_report("", crash(error)).signature)).regex
    assert [bool(source.search(text)) for text in (error, same, other)] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/mei/a.py /data/home/mei", "/home/user/a.py /data/home/user"),
        ("/Users/mei.li/a.py", "/Users/user/a.py"),
        (r"C:\Users\Mei Li\a.py c:\\users\\小梅\\b", r"C:\Users\user\a.py c:\\users\\user\\b"),
        (r"PS C:\Users\mei> python a.py", r"PS C:\Users\user> python a.py"),
        ("mei@gpu-7:~/work$ mail mei.li@corp.test", "user@host:~/work$ mail user@example.com"),
        ("export HF_TOKEN=abcdef123456", "export HF_TOKEN=***"),
        ("fc_0.w_0@GRAD /usr/lib/libc.so", "fc_0.w_0@GRAD /usr/lib/libc.so"),
    ],
)
def test_personal_details(text, expected):
    assert anonymous(text) == expected


def test_an_error_with_no_message_is_drafted_from_the_line_that_raised_it(tmp_path):
    log = 'Traceback (most recent call last):\n  File "a.py", line 1, in load\n    assert atlas.is_open\nAssertionError'
    draft = run("rules", "new", export(tmp_path, {"title": "It crashes", "body": log})).stdout
    assert "error = 'AssertionError:'\nframes = 'assert atlas\\.is_open'\n" in draft


def test_no_secret_reaches_a_draft(tmp_path):
    result = drafted(tmp_path, crash("RuntimeError: vault /home/mei/v refused password=hunter22 for good"))
    assert "mei" not in result.output and "hunter22" not in result.output
    source = RulePattern(rtoml.loads(result.stdout)["when"][0]["error"]).regex
    assert source.search("RuntimeError: vault /srv/v refused password=other for good")


def test_a_long_report_is_cut_to_what_stands_around_the_error(tmp_path):
    result = drafted(tmp_path, "".join(f"step {n} loss 0.5\n" for n in range(5000)) + HISTORY[3]["body"])
    [example] = rtoml.loads(result.stdout)["examples"]["match"]
    assert "the glyph atlas is sealed" in example
    assert len(example) < 2000


@settings(deadline=None)
@given(st.text(st.sampled_from("'\"\\\n\t a中😀")))
def test_any_text_can_be_written_as_toml(text):
    line = text.replace("\n", " ")
    written = f"long = {toml_string(text, long=True)}\nshort = {toml_string(line)}"
    assert rtoml.loads(written) == tomllib.loads(written) == {"long": text + "\n", "short": line}


@pytest.mark.parametrize(
    ("record", "options", "reason"),
    [
        (HISTORY[2], [], "shows no error message"),
        (HISTORY[3], ["--id", "../up"], "lower-case letters"),
        (HISTORY[3], ["--id", "nan-inf"], "is taken"),
        (HISTORY[3], ["--id", "templates"], "is reserved"),
        (HISTORY[3], ["--id", "a" * 40], "36 characters at most"),
        (HISTORY[3], ["--issue", "99"], "issue 99 was not found"),
        (HISTORY, [], "--issue"),
    ],
)
def test_refusals_write_nothing(tmp_path, record, options, reason):
    result = run("rules", "new", export(tmp_path, record), "--responses", tmp_path / "team", *options)
    assert result.exit_code == 2
    assert reason in result.stderr
    assert not (tmp_path / "team").exists()


def test_a_half_written_draft_is_not_overwritten(tmp_path):
    drafted(tmp_path, HISTORY[3]["body"], "--responses", tmp_path / "team")
    [draft] = (tmp_path / "team").glob("*/*.toml")
    fill(draft, ("title.en", '"Mine"'))
    assert drafted(tmp_path, HISTORY[3]["body"], "--responses", tmp_path / "team").exit_code == 2
    assert rtoml.load(draft)["title"]["en"] == "Mine"
