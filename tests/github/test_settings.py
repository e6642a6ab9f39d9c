"""A bad setting is refused by name, and no secret is repeated."""

import os
from datetime import UTC, datetime

import pytest

from bot.github.settings import SettingsError, load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GITHUB_PRIVATE_KEY", "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----"),
        ("GITHUB_PRIVATE_KEY", "hunter2" * 500),
        ("GITHUB_PRIVATE_KEY", ""),
        ("GITHUB_APP_ID", "hunter2"),
        ("GITHUB_APP_ID", ""),
        ("GITHUB_TOKEN", "hunter2\nmore"),
        ("GITHUB_API_URL", "http://me:hunter2@127.0.0.1"),
        ("GITHUB_API_URL", "127.0.0.1:80"),
        ("GITHUB_API_URL", "http://127.0.0.1:hunter2"),
        ("TRIAGE_MODE", "hunter2"),
        ("TRIAGE_WRITE_PACING", "hunter2"),
        ("TRIAGE_REPOSITORIES", "a/b,hunter2"),
        ("TRIAGE_REPOSITORIES", "a/.."),
        ("TRIAGE_SINCE", "01/02/2026"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(configure, name, value):
    configure(**{name: value})
    with pytest.raises(SettingsError) as refusal:
        load_settings()
    assert [problem.split()[0] for problem in refusal.value.problems] == [name]
    assert "hunter2" not in str(refusal.value)


def test_credentials_are_needed_unless_waived(configure):
    configure("token", GITHUB_TOKEN="")
    with pytest.raises(SettingsError, match=r"GITHUB_TOKEN .* GITHUB_APP_ID"):
        load_settings()
    assert load_settings(need_credentials=False).github_token is None


def test_a_key_may_be_a_path_or_one_line(configure, tmp_path):
    configure()
    key = os.environ["GITHUB_PRIVATE_KEY"]
    (tmp_path / "app.pem").write_text(key, encoding="utf-8-sig", newline="\r\n")
    for value in (str(tmp_path / "app.pem"), key.replace("\n", "\\n")):
        configure(GITHUB_PRIVATE_KEY=value)
        assert load_settings().github_private_key.get_secret_value() == key


def test_lists_and_times_as_people_write_them(configure):
    configure(TRIAGE_REPOSITORIES="a/B, c/.github,", TRIAGE_SINCE="20261225")
    settings = load_settings()
    assert [settings.serves(name) for name in ("A/b", "c/.github", "a/c")] == [True, True, False]
    assert settings.triage_since == datetime(2026, 12, 25, tzinfo=UTC)
