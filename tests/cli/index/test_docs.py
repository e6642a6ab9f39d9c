"""Docs in the index: from GitHub if a model may read them, or from a checkout."""

import subprocess

import pytest

from bot.history.index.stored import SearchIndex
from bot.report.reader import read_report
from bot.server.storage.database import open_store, parse_url
from tests.cli.replay.history import export, lines_of
from tests.support.indexed import REPEATED, Commands, bytes_on_disk, rows, solved
from tests.support.model import choosing
from tests.support.standin.git import Link, commit_of
from tests.triage.reports import CONFIG

pytestmark = [pytest.mark.usefixtures("graphql"), pytest.mark.slow]
PAGES = {
    "README.md": "# OCR\nIt reads text.",
    "docs/speed.md": "# Speed\n## Warm up\nCall warmup once.",
    "docs/api/deep.rst": "Deep\n====\nThe warmup takes a second.",
    "third_party/README.md": "# Theirs\nAlso has a warmup.",
    "tools/warmup.py": "# warmup",
}
FOUND = {"docs/speed.md", "docs/api/deep.rst"}


@pytest.fixture(autouse=True)
def pages(repo):
    repo.files.update(PAGES)


def index(github, commands, *arguments):
    """With a model set, which indexing never asks."""
    variables = {"TRIAGE_MODEL_URL": f"{github.url}/model", "TRIAGE_MODEL": "any"}
    return commands.succeed("index", "acme/ocr", *arguments, **variables)


def found(commands, title="What is warmup?", repository="acme/ocr"):
    """Each section's address, by its path."""
    with open_store(parse_url(commands.url), create=False) as store:
        sections = SearchIndex(store).find_sections(repository, title, read_report(title, ""), "")
    return {section.path: section.url for section in sections}


def listings(github):
    return [request for request in github.requests if "/git/trees/" in str(request)]


def test_docs_follow_the_default_branch_and_only_what_changed_is_read(github, repo, database_url, tmp_path):
    commands = Commands(github, database_url, tmp_path, "app")
    assert "acme/ocr: 3 pages of docs" in index(github, commands).stdout
    link = f"https://github.com/acme/ocr/blob/{commit_of(repo.files)}/docs/speed.md#warm-up"
    assert found(commands).keys() == FOUND
    index(github, commands)
    assert (len(listings(github)), github.graphql.blobs_sent) == (1, 3)

    repo.files["README.md"] = "# OCR\nIt needs a warmup.\n# Fonts\nAny will do."
    del repo.files["docs/api/deep.rst"]
    index(github, commands)
    assert github.graphql.blobs_sent == 4
    assert found(commands).keys() == {"README.md", "docs/speed.md"}
    assert found(commands)["docs/speed.md"] == link
    assert found(commands, "reads text") == {}

    repo.files.clear()
    index(github, commands)
    assert rows(database_url, "SELECT * FROM triage_postings") == []


@pytest.mark.parametrize(
    ("private", "config", "is_read"),
    [(False, "model = false", False), (False, "not TOML", False), (True, "", False), (True, "model = true", True)],
)
def test_docs_are_fetched_only_if_the_model_may_see_them(github, repo, commands, private, config, is_read):
    repo.private, repo.files[CONFIG] = private, config
    index(github, commands)
    assert ("Head" in github.graphql.operations, bool(found(commands))) == (is_read, is_read)


def test_without_a_model_no_docs_are_fetched(github, commands):
    assert "docs" not in commands.index()
    assert "Head" not in github.graphql.operations
    assert listings(github) == []


def test_the_config_names_and_excludes_paths(github, repo, commands):
    index(github, commands)
    repo.files[CONFIG] = 'docs = ["docs", "third_party"]\nskip_docs = ["*.rst"]'
    index(github, commands)
    assert found(commands).keys() == {"docs/speed.md", "third_party/README.md"}


def test_a_list_that_github_truncates_is_read_by_folder(github, repo, commands):
    repo.longest_tree = 2
    index(github, commands)
    assert found(commands).keys() == FOUND


def test_links_and_files_that_are_binary_cut_off_or_too_large_are_left_out(github, repo, commands):
    github.graphql.longest_text = 100
    repo.files |= {"link.md": Link("warmup"), "nul.md": b"warmup\0", "cut.md": "warmup " * 20}
    repo.files["huge.md"] = "warmup " * 80_000
    assert "1 left out, such as huge.md: the limits are 512 kB" in index(github, commands).stderr
    assert found(commands).keys() == FOUND


def test_a_run_that_the_rate_limit_stops_is_resumed(github, repo, commands):
    repo.files |= {f"docs/{number}.md": "text" for number in range(110)}
    github.graphql.remaining = 4
    variables = {"TRIAGE_MODEL_URL": f"{github.url}/model", "TRIAGE_MODEL": "any"}
    assert commands.run("index", "acme/ocr", **variables).exit_code == 1
    assert github.graphql.blobs_sent == 100
    github.graphql.remaining = None
    assert "113 pages" in index(github, commands).stdout
    assert github.graphql.blobs_sent == 113


def test_docs_stay_apart_from_threads_and_from_other_repositories(github, repo, commands):
    solved(repo)
    github.repository("acme/other")
    commands.index("acme/other")
    commands.index()
    of_threads = "SELECT * FROM triage_postings WHERE term NOT LIKE 'docs:%' ORDER BY term"
    before = rows(commands.url, of_threads), commands.related()
    repo.files["docs/errors.md"] = f"# {REPEATED[0]}\n{REPEATED[1]}"
    index(github, commands)
    assert (rows(commands.url, of_threads), commands.related()) == before
    assert found(commands, repository="acme/other") == {}


def test_no_secret_is_stored_and_the_docs_go_with_their_repository(github, repo, commands):
    token = "ghp_" + "a1b2" * 9
    repo.files["docs/login.md"] = f"# Zanzibar\nexport TOKEN={token}"
    index(github, commands)
    assert b"Zanzibar" in bytes_on_disk(commands.url)
    assert b"a1b2a1b2" not in bytes_on_disk(commands.url)
    with open_store(parse_url(commands.url), create=False) as store:
        store.drop(store.named("acme/ocr"))
    assert b"zanzibar" not in bytes_on_disk(commands.url).lower()


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for path, text in PAGES.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def test_a_checkout_is_indexed_with_no_network_and_by_its_own_config(github, commands, checkout, tmp_path):
    (checkout / CONFIG).parent.mkdir()
    (checkout / CONFIG).write_text('skip_docs = ["docs/api"]')
    (checkout / "link.md").symlink_to("docs/speed.md")
    (checkout / "gbk.md").write_text("warmup 预热", encoding="gbk")
    issues = export(tmp_path)
    result = commands.succeed("index", issues, "--repo", "acme/ocr", "--docs", checkout)
    assert "gbk.md is left out: it is not UTF-8" in result.stderr
    assert found(commands) == {"docs/speed.md": "https://github.com/acme/ocr/blob/HEAD/docs/speed.md#warm-up"}
    assert github.requests == []


def test_a_git_checkout_is_linked_at_its_commit_until_github_replaces_it(github, repo, commands, checkout):
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["rev-parse", "HEAD"]):
        commit = subprocess.run([*git, *step], capture_output=True, text=True, check=True).stdout.strip()
    index(github, commands)
    index(github, commands, "--docs", checkout)
    assert f"/blob/{commit}/" in found(commands)["docs/speed.md"]
    index(github, commands)
    assert f"/blob/{commit_of(repo.files)}/" in found(commands)["docs/speed.md"]


def test_a_folder_without_docs_is_refused_and_the_stored_ones_stay(github, commands, tmp_path):
    index(github, commands)
    result = commands.run("index", "acme/ocr", "--docs", tmp_path)
    assert (result.exit_code, found(commands).keys()) == (2, FOUND)
    assert "has no Markdown" in result.stderr


def test_diagnose_links_the_stored_section_that_the_model_chose(github, repo, commands, model, tmp_path):
    index(github, commands)
    report = tmp_path / "report.json"
    report.write_text('{"title": "How often do I need a warmup?", "body": "Thanks."}')
    model.behave = choosing("Call warmup once")
    result = commands.succeed("diagnose", "--review", "--repo", "acme/ocr", "--json", report, **model.environment)
    url = f"https://github.com/acme/ocr/blob/{commit_of(repo.files)}/docs/speed.md#warm-up"
    assert lines_of(result)[0]["docs"] == [{"path": "docs/speed.md", "heading": "Warm up", "url": url}]
