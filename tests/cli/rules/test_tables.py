"""`rules check` on a broken table, and on a step whose `install` is broken."""

import shutil

import pytest
from click.testing import CliRunner

from bot.base import RESPONSES
from bot.cli import main
from bot.cli.rules import tables
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.versions.tables import compatibility, published
from bot.report import data
from bot.report.reader import read_report
from bot.rules.catalog import RuleError, load_catalog

FAMILY = """
title = {{ en = "Too old", zh = "太旧" }}
when.error = 'gadget needs (?P<wanted>\\S+)'
checks = [{{ id = "install", install = "{}", en = "Install it.", zh = "请安装。" }}]
examples = {{ match = ["ValueError: gadget needs 1.2"], no_match = ["ValueError: fine"] }}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the tables, which is read in place of ours."""
    for name in ("reading", "rules", "versions"):
        shutil.copytree(RESPONSES / name, tmp_path / name)
    monkeypatch.setattr(data, "RESPONSES", tmp_path)
    monkeypatch.setattr(tables, "RESPONSES", tmp_path)
    loaders = (compatibility, published, data.gpus)
    for loader in loaders:
        loader.cache_clear()
    yield tmp_path
    for loader in loaders:
        loader.cache_clear()


@pytest.mark.parametrize(
    ("name", "right", "wrong", "problem"),
    [
        ("versions/compatibility.toml", 'linux = ">=7.5,<=12.0"', 'linux = "newer"', "builds[0].cards.linux: "),
        (
            "versions/compatibility.toml",
            '["3.2.2", "3.3.1"]',
            '["3.2.2", "3.9.9"]',
            "builds[0].releases[1]: `3.9.9` is not",
        ),
        ("versions/compatibility.toml", 'driver = "12.9"', "", "builds[0]: `cuda`, `driver` and `cards` go together"),
        (
            "versions/compatibility.toml",
            '"PaddleOCR", "PaddleX"',
            '"OCR"',
            "faults[0].suites[0]: `OCR` is not in suites.toml",
        ),
        (
            "versions/compatibility.toml",
            '"onednn-double-attribute"',
            '"gone"',
            "faults[1].causes: no rule is called `gone`",
        ),
        (
            "versions/compatibility.toml",
            'requires = "paddlepaddle>=3"',
            'requires = "paddlepaddle"',
            "needs[0].requires: needs",
        ),
        ("versions/compatibility.toml", "[drivers]\nsources", "[drivers]\nsource", "drivers.sources: is missing"),
        ("versions/compatibility.toml", "[[needs]]", "[[needs]", "at line"),
        ("versions/wheels.toml", "wheels.linux-x86_64", "wheels.linux", "paddlepaddle.1.8.5.wheels.linux"),
        ("reading/gpus.toml", '"K80" = "3.7"', '"K80" = 3.7', "named.K80: "),
    ],
)
def test_a_broken_table_is_named_with_its_field(folder, name, right, wrong, problem):
    table = folder / name
    table.write_text(table.read_text("utf-8").replace(right, wrong, 1), "utf-8")
    result = CliRunner().invoke(main, ["rules", "check"])
    assert result.exit_code == 1
    assert any(line.startswith(f"{table}: ") and problem in line for line in result.output.splitlines())


def catalog_with(tmp_path, install):
    (tmp_path / "gadget").mkdir()
    (tmp_path / "gadget/family.toml").write_text(FAMILY.format(install), "utf-8")
    return load_catalog(tmp_path)


@pytest.mark.parametrize("install", ["numpy 2", "numpy @ https://example.com/a.whl", "numpy=={{ unknown }}"])
def test_a_broken_requirement_is_named(tmp_path, install):
    with pytest.raises(RuleError, match=r"family\.toml: checks\[0\]\.install: "):
        catalog_with(tmp_path, install)


@pytest.mark.filterwarnings("ignore::bot.rules.templating.TemplateWarning")
def test_only_a_version_gets_from_a_report_into_a_command(tmp_path):
    catalog = catalog_with(tmp_path, "gadget>={{ wanted }}")
    assert 'pip install "gadget>=1.2"' in diagnose(read_report("", "ValueError: gadget needs 1.2"), catalog).reply
    assert "pip install" not in diagnose(read_report("", "ValueError: gadget needs 1.2;reboot"), catalog).reply
