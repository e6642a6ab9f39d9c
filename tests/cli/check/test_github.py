"""What `check` finds on GitHub."""

import pytest

from bot.cli.check.github import probe_github
from bot.github.settings import load_settings
from tests.triage.reports import CONFIG


@pytest.fixture
def repo(github):
    return github.repository()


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


@pytest.mark.parametrize(
    ("default", "content", "status", "detail"),
    [
        ("reply", "", "ok", "mode reply: comments"),
        ("reply", 'mode = "labels"', "ok", "mode labels"),
        ("dry-run", 'mode = "reply"', "ok", "mode dry-run"),
        ("reply", 'mode = "dry-run"\nlangauge = "en"', "fail", f"writes nothing: {CONFIG}: langauge: unknown key"),
        ("reply", 'langauge = "en"', "fail", f"diagnoses nothing: {CONFIG}"),
        ("reply", None, "fail", "writes nothing: the bot needs read access to Contents"),
    ],
)
def test_a_repositorys_mode_is_named(github, repo, configure, catalog, default, content, status, detail):
    configure(TRIAGE_MODE=default)
    if content is None:
        del github.permissions["contents"]
    else:
        repo.files[CONFIG] = content
    (probe,) = (probe for probe in probe_github(load_settings(), (), catalog) if probe.name.endswith(" config"))
    assert (probe.status, probe.detail[: len(detail)]) == (status, detail)
