"""The parts that only read: catch-up's lists, a repository's history, and the probes."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.github.errors import GitHubError
from bot.github.listing import read_history
from bot.github.settings import load_settings
from bot.triage.discovery import missed_issues, served_repositories
from bot.triage.probes import probe_github
from tests.triage.reports import CONFIG, FAMILY, KNOWN


def test_an_app_serves_its_installations_even_if_one_is_broken(github, repo, start):
    github.largest_page = 1
    triage, second, third = start(), github.repository("a/second"), github.repository("c/third", 3)
    github.repository("a/archived").archived = True
    github.repository("b/broken", 2)
    github.fail("500", path="/installations/2/", times=None)
    assert served_repositories(triage.github) == [repo.ref, second.ref, third.ref]


@pytest.mark.parametrize("kind", ["app", "token"])
def test_triage_repositories_shuts_out_all_others(github, repo, start, update, kind):
    triage = start(kind, TRIAGE_REPOSITORIES="paddlepaddle/paddle,no/such")
    assert "TRIAGE_REPOSITORIES" in update(github.repository("a/other").open_issue(*KNOWN), triage).summary
    assert github.requests == []
    assert served_repositories(triage.github) == [repo.ref]


def test_missed_issues_and_commands_cost_two_requests(github, repo, start, since):
    triage = start()
    new, closed = repo.open_issue(*KNOWN), repo.open_issue(*KNOWN)
    commanded, answered, edited, stale = (repo.open_issue(*KNOWN, age=timedelta(days=9)) for _ in range(4))
    repo.open_issue(*KNOWN, pull_request=True).comment("/diagnose")
    closed.close()
    commanded.close()
    commanded.comment("/diagnose")
    answered.label(FAMILY)
    answered.close()
    edited.edit(title="Edited")
    stale.comment("/diagnose", age=timedelta(days=4))
    assert list(missed_issues(triage, repo.ref, since, since)) == [answered.ref, new.ref, commanded.ref]
    github.requests.clear()
    assert list(missed_issues(triage, repo.ref, since, None)) == [answered.ref, commanded.ref]
    assert len(github.requests) == 2
    assert list(missed_issues(triage, repo.ref, datetime.now(UTC) + timedelta(minutes=1), since)) == []


def test_comments_are_listed_newest_first_and_only_back_to_the_mark(github, repo, start):
    github.largest_page = 2
    issue = repo.open_issue(*KNOWN, age=timedelta(days=9))
    edited = issue.comment("Help", age=timedelta(days=8))
    for _ in range(20):
        issue.comment("+1", age=timedelta(days=1))
    edited.edit("/diagnose")
    queries = []
    github.on_call = lambda call: call.path.endswith("/issues/comments") and queries.append(call.query)
    assert list(missed_issues(start(), repo.ref, datetime.now(UTC) - timedelta(minutes=5), None)) == [issue.ref]
    assert queries == [{"per_page": "100", "sort": "updated", "direction": "desc"}]


@pytest.mark.parametrize(("kind", "variables"), [("app", {}), ("token", {}), ("token", {"GITHUB_TOKEN": ""})])
def test_history_is_newest_first_and_outlasts_a_fault(github, repo, configure, kind, variables):
    configure(kind, **variables)
    github.largest_page = 2
    for number in range(1, 10):
        repo.open_issue("Title", None, pull_request=number == 8).close()
    github.fail("502", path="/issues")
    history = read_history(load_settings(need_credentials=False), repo.name, 4)
    assert [issue["number"] for issue in history] == [9, 7, 6, 5]
    assert github.writes == []


@pytest.mark.parametrize(
    ("fault", "advice"), [("404", "not found"), ("401", "refused"), ("rate-limit", "30 min, or set")]
)
def test_history_says_what_to_do(github, repo, configure, fault, advice):
    configure("token", GITHUB_TOKEN="")
    github.fail(fault, seconds=1800)
    with pytest.raises(GitHubError, match=advice):
        list(read_history(load_settings(need_credentials=False), repo.name, None))


def complaints(catalog, *repositories):
    probes = [probe for probe in probe_github(load_settings(), repositories, catalog) if probe.status != "ok"]
    assert all(probe.fix for probe in probes)
    return [(probe.name, probe.status) for probe in probes]


@pytest.mark.parametrize("kind", ["app", "token"])
def test_a_sound_deployment_passes_without_a_write(github, repo, configure, catalog, kind):
    configure(kind)
    assert (complaints(catalog, repo.name), github.writes) == ([], [])


def test_an_apps_faults_are_all_found(github, repo, configure, catalog):
    configure()
    github.permissions["issues"], github.events = "read", ["issues"]
    repo.files[CONFIG] = "mod = 1"
    app_faults = [("permissions", "fail"), ("events", "fail"), ("history", "warn")]
    assert complaints(catalog) == [*app_faults, (f"{repo.name} config", "fail")]
    configure(GITHUB_APP_ID="1")
    assert complaints(catalog) == [("credentials", "fail")]


def test_an_app_without_the_permissions_for_history_gets_a_warning(github, repo, configure, catalog):
    configure()
    del github.permissions["discussions"]
    assert complaints(catalog) == [("history", "warn")]


def test_a_fine_grained_token_is_not_called_sound(github, repo, configure, catalog):
    configure("token", GITHUB_TOKEN=github.FINE_GRAINED_TOKEN)
    assert complaints(catalog, repo.name) == [("credentials", "warn")]


def test_a_tokens_faults_are_all_found(github, repo, configure, catalog):
    configure("token")
    repo.hook_events = ["push"]
    assert complaints(catalog, "no/such", repo.name) == [("no/such", "fail"), (f"{repo.name} events", "fail")]
    repo.roles[github.TOKEN_LOGIN] = "read"
    assert complaints(catalog, repo.name) == [(repo.name, "fail"), (f"{repo.name} events", "warn")]
    configure("token", GITHUB_TOKEN="expired")
    assert complaints(catalog) == [("credentials", "fail")]


def test_an_unknown_rule_id_in_the_config_is_a_warning(repo, configure, catalog):
    configure()
    repo.files[CONFIG] = 'disabled_rules = ["no-such-rule"]'
    assert complaints(catalog) == [(f"{repo.name} config", "warn")]
