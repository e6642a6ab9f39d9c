"""What is shipped: the wheel, and the pins that a Procfile platform installs."""

import json
import subprocess
import sys
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.samples import FIXTURES

ROOT = FIXTURES.parent


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bot"}
    assert len(list(site.glob("bot/responses/**/*.*"))) == len(list(ROOT.glob("responses/**/*.*")))

    script = "import bot.cli, bot.report.data as d, sys; print(d.RESPONSES, file=sys.stderr); bot.cli.main()"
    command = [sys.executable, "-c", script, "diagnose", "--json", FIXTURES / "first/evaluator.txt"]
    done = subprocess.run(command, cwd=site, capture_output=True, text=True, check=True)
    assert done.stderr.strip() == str(site.resolve() / "bot/responses")
    assert json.loads(done.stdout)["findings"][0]["rule"] == "evaluator-not-reset"


def test_requirements_pin_every_dependency():
    pins = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    assert all(pin.url is None and str(pin.specifier).startswith("==") for pin in pins)
    versions = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in pins}
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert versions[canonicalize_name(needed.name)] in needed.specifier


def test_the_image_and_the_platforms_run_the_python_that_the_pins_are_made_for():
    version = (ROOT / ".python-version").read_text().strip()
    assert f"--python-version {version} " in (ROOT / "Makefile").read_text()
    assert (ROOT / "Dockerfile").read_text().startswith(f"FROM python:{version}-")


@pytest.mark.slow
def test_the_files_that_the_dockerfile_copies_reach_it_and_build_a_wheel(tmp_path):
    lines = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines()]
    copied = {name for words in lines if words[:1] == ["COPY"] for name in words[1:-1]}
    assert copied == {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    for name in copied:
        (tmp_path / name).symlink_to(ROOT / name)
    (wheel,) = WheelBuilder(str(tmp_path)).build(directory=str(tmp_path / "dist"), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert {"bot/cli/pages/templates/base.html", "bot/responses/reading/forms.toml"} <= set(archive.namelist())
