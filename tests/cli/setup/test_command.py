"""`paddle-triage setup` as a person runs it, in Chromium or with a plain HTTP client for their browser."""

import html
import json
import re
import shlex
import subprocess
import sys

import pytest
import requests
from click.testing import CliRunner
from playwright.sync_api import expect

from bot.cli import main
from bot.github.manifest import app_manifest, registration_url
from tests.support.server import PATIENCE, environment
from tests.support.standin import description

SERVER = "https://triage.example.com"


@pytest.fixture
def browser():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.fixture
def setup(github, tmp_path):
    """Starts the command, and gives its process and the address that it prints."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "bot", "setup", SERVER, "--no-browser", *arguments]
        variables = environment({"GITHUB_API_URL": github.url, "GITHUB_TOKEN": "ghp_left_over"})
        process = subprocess.Popen(
            command, cwd=tmp_path, env=variables, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        processes.append(process)
        assert "Open this page" in process.stdout.readline()
        return process, process.stdout.readline().strip()

    yield start
    for process in processes:
        with process:
            process.kill()


def submit(browser, address):
    """Press the page's button, and create the App. Gives the address to which GitHub sends the browser back."""
    page = browser.get(address).text
    action, manifest = (html.unescape(re.search(f' {name}="([^"]+)"', page)[1]) for name in ("action", "value"))
    reply = browser.post(action, data={"manifest": manifest}, allow_redirects=False)
    return reply.headers["Location"]


def saved_settings(folder):
    return dict(line.split("=", 1) for line in shlex.split((folder / "paddle-triage.env").read_text()))


@pytest.mark.slow
def test_the_page_says_what_is_created_and_leads_through_github_on_a_phone(setup, page, github, tmp_path):
    process, address = setup("--org", "PaddlePaddle")
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(address)
    expect(page.locator("dd")).to_contain_text(["PaddlePaddle", f"{SERVER}/webhook"])
    expect(page.locator(".steps li").first).to_contain_text(f"{github.url}/login")
    expect(page.locator(".steps li").last).to_contain_text("回到终端")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.goto(address.replace("/?", "/created?code=spent&"))
    expect(page.get_by_role("alert")).to_contain_text("This code is spent")
    assert "Reload" not in page.content()
    page.get_by_role("button", name="Continue to GitHub").click()
    assert process.wait(PATIENCE) == 0
    assert saved_settings(tmp_path)["GITHUB_WEBHOOK_SECRET"] == github.SECRET


@pytest.mark.slow
def test_the_saved_settings_pass_check_with_no_warning(setup, browser, github, tmp_path, monkeypatch):
    github.repository()
    github.permissions, github.events = {}, []
    process, address = setup("--org", "PaddlePaddle")
    reply = browser.get(submit(browser, address), allow_redirects=False)
    output = process.communicate(timeout=PATIENCE)[0]

    assert process.returncode == 0
    assert github.requests[0].path == "/organizations/PaddlePaddle/settings/apps/new"
    assert github.registration.manifest["hook_attributes"]["url"] == f"{SERVER}/webhook"
    assert reply.headers["Location"].endswith("/installations/new")
    assert reply.headers["Location"] in output
    settings = saved_settings(tmp_path)
    assert (settings["GITHUB_WEBHOOK_SECRET"], settings["TRIAGE_MODE"]) == (github.SECRET, "dry-run")
    assert github.SECRET not in output
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600, 0o600]

    monkeypatch.chdir(tmp_path)
    checked = CliRunner().invoke(main, ["check", "--json"], env={"DATABASE_URL": None} | settings)
    assert {json.loads(line)["status"] for line in checked.stdout.splitlines()} == {"ok"}


@pytest.mark.slow
def test_it_outlasts_a_wrong_state_a_failure_and_a_missing_secret(setup, browser, github, tmp_path):
    calls = []
    github.on_reply = lambda *call: calls.append(call)
    github.registration.secret = None
    process, address = setup()
    assert browser.get(address.partition("?")[0]).status_code == 403
    returned = submit(browser, address)
    for state in ("", "wrong", "状态"):
        assert browser.get(re.sub("state=[^&]+", f"state={state}", returned)).status_code == 403
    github.fail("502", path="/conversions$")
    assert "Reload" in browser.get(returned).text
    assert not list(tmp_path.iterdir())

    assert browser.get(returned, allow_redirects=False).status_code == 303
    assert process.wait(PATIENCE) == 0
    assert saved_settings(tmp_path)["GITHUB_WEBHOOK_SECRET"] == github.registration.secret
    assert len(github.registration.secret) == 64
    assert [call.method for call, *_ in calls] == ["POST", "PATCH"]
    for call, status, data in calls:
        assert description.request_faults(call) + description.reply_faults(call, status, data) == []


def test_github_knows_every_permission_and_event_of_the_manifest():
    manifest = app_manifest(f"{SERVER}/webhook", "http://127.0.0.1:1/created")
    levels = description.app_permissions()
    assert all(level in levels[name] for name, level in manifest["default_permissions"].items())
    for event in manifest["default_events"]:
        assert description.permission_for(event) in manifest["default_permissions"]


@pytest.mark.parametrize(
    ("api", "site"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.team.ghe.com", "https://team.ghe.com"),
        ("https://api.example.com/api/v3", "https://api.example.com"),
    ],
)
def test_the_form_goes_to_the_site_that_belongs_to_the_api(api, site):
    assert registration_url(api, None, "abc") == f"{site}/settings/apps/new?state=abc"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["triage.example.com"], "public address"),
        (["http://localhost:8080"], "cannot reach localhost"),
        ([SERVER, "--org", "PaddlePaddle/Paddle"], "name alone"),
        ([SERVER], "paddle-triage.pem exists"),
    ],
)
def test_it_refuses_before_anything_is_created(tmp_path, arguments, cause):
    (tmp_path / "paddle-triage.pem").write_text("another App's key")
    variables = {"GITHUB_API_URL": "https://git.invalid/api/v3"}
    result = CliRunner().invoke(main, ["setup", *arguments, "--folder", tmp_path, "--no-browser"], env=variables)
    assert result.exit_code == 2
    assert cause in result.output
    assert (tmp_path / "paddle-triage.pem").read_text() == "another App's key"
