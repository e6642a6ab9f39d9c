"""On machines drawn at random, no reply names a release that cannot be installed there or should not be.

Replies are judged against the tables' own text, and not through the code that chooses.
"""

import random
import re
from dataclasses import dataclass

import pytest
import rtoml
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from bot.base import RESPONSES
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report

pytestmark = pytest.mark.slow

TABLE = rtoml.load(RESPONSES / "versions/compatibility.toml")
WHEELS = rtoml.load(RESPONSES / "versions/wheels.toml")
SERIES = {series["newest"]: series["python"] for series in rtoml.load(RESPONSES / "versions/releases.toml")["series"]}
PLATFORMS = {
    "linux-x86_64": "Ubuntu x86_64",
    "windows-x86_64": "Windows x64",
    "linux-arm64": "openEuler aarch64",
    "macos-x86_64": "macOS x86_64",
    "macos-arm64": "MacBook M2",
}
CARDS = {
    "K80": "3.7",
    "GTX 960": "5.2",
    "P100": "6.0",
    "GTX 1080": "6.1",
    "V100": "7.0",
    "RTX 3090": "8.6",
    "H100": "9.0",
    "RTX 5090": "12.0",
}
DRIVERS = {"440.33": "10.2", "470.82": "11.4", "535.104": "12.2", "560.35": "12.6", "580.65": "13.0"}
COMMAND = re.compile(r"pip install (paddlepaddle(?:-gpu)?)==(\d\.\d\.\d)(\.post\d+)?(.*)")


@dataclass
class Machine:
    platform: str
    python: str
    paddle: str
    paddleocr: str | None
    card: str | None = None
    driver: str | None = None

    @classmethod
    def draw(cls, draw):
        platform = draw.choice([*PLATFORMS, "linux-x86_64", "linux-x86_64", "windows-x86_64"])
        paddle = draw.choice(["2.3.2", "2.4.2", "2.5.2", "2.6.1", "2.6.2", "3.0.0", "3.2.2", "3.3.1"])
        machine = cls(platform, f"3.{draw.randint(7, 13)}", paddle, draw.choice([None, None, "2.6.1", "3.1.0"]))
        if platform in ("linux-x86_64", "windows-x86_64") and draw.random() < 0.7:
            machine.card, machine.driver = draw.choice(list(CARDS)), draw.choice(list(DRIVERS))
        return machine

    def __str__(self):
        lines = [f"OS: {PLATFORMS[self.platform]}", f"Python: {self.python}"]
        lines.append(f"paddlepaddle{'-gpu' if self.card else ''} {self.paddle}")
        if self.paddleocr:
            lines.append(f"paddleocr {self.paddleocr}")
        if self.card:
            lines += [f"GPU: {self.card}", f"driver: {self.driver}"]
        return "\n".join(lines)


@pytest.fixture(scope="module")
def errors(catalog):
    """The examples of each rule that installs something, if they say nothing of their own machine."""
    found = []
    for _, rule, _ in catalog.rules():
        if any(step.install for step in getattr(rule, "steps", None) or rule.checks):
            found += [text for text in rule.examples.match[:3] if not states_a_machine(text)]
    return found


def states_a_machine(text):
    environment = read_report("", text).environment.model_dump(exclude={"suite", "os", "cards"}, exclude_none=True)
    return bool(environment)


def build_of(release, suffix, options):
    for build in TABLE["builds"]:
        address = build.get("index") or build.get("links", "").partition("{")[0]
        is_there = address in options if address else "https:" not in options
        if "cuda" in build and release in build["releases"] and build.get("suffix", "") == suffix and is_there:
            return build
    raise AssertionError("no such build")


def has_wheel(package, release, options, platform, python):
    if "https:" in options:
        return platform in ("linux-x86_64", "windows-x86_64") and python in SpecifierSet(SERIES[release])
    return python in WHEELS[package][release]["wheels"].get(platform, ())


def has_fault(release, machine, diagnosis):
    facts = {
        "suites": {diagnosis.report.environment.suite},
        "platforms": {machine.platform},
        "causes": {diagnosis.findings[0].rule},
    }
    return any(
        release in SpecifierSet(fault["releases"])
        and fault.get("build") in (None, "gpu" if machine.card else "cpu")
        and all(facts[key] & set(fault[key]) for key in facts.keys() & fault.keys())
        for fault in TABLE["faults"]
        if "systems" not in fault  # These machines name no release of their system.
    )


def check_step(step, machine, diagnosis):
    package, release, suffix, options = COMMAND.search(step).groups("")
    new_environment = re.search(r"conda create .*python=(\S+)", step)
    assert has_wheel(
        package, release, options, machine.platform, new_environment[1] if new_environment else machine.python
    )
    assert not has_fault(release, machine, diagnosis)
    is_missing = diagnosis.findings[0].family == "install-failed"
    assert release != machine.paddle or new_environment or "uninstall" in step or is_missing
    if package == "paddlepaddle":
        assert not machine.card or re.search("(?:with|on) the CPU", step)
    elif machine.card:
        build = build_of(release, suffix, options)
        assert CARDS[machine.card] in SpecifierSet(build["cards"][machine.platform.partition("-")[0]])
        assert Version(DRIVERS[machine.driver]) >= Version(build["driver"]) or "Update the driver first" in step
    if machine.paddleocr and "paddleocr" not in options:
        assert Version(release) >= Version("3") if machine.paddleocr > "3" else Version(release) < Version("2.6")


@pytest.mark.parametrize("seed", range(4))
def test_every_command_can_be_followed(catalog, errors, seed):
    draw, checked = random.Random(seed), 0
    for error in errors * 2:
        machine = Machine.draw(draw)
        diagnosis = diagnose(read_report("", f"{machine}\n\n{error}"), catalog, Options(language="en"))
        # An example's own paths may show another system.
        if not machine.platform.startswith(diagnosis.report.environment.os or "?"):
            continue
        for step in re.split(r"\n(?=\d\. |- )|\n\n", diagnosis.reply or ""):
            if COMMAND.search(step):
                checked += 1
                try:
                    check_step(step, machine, diagnosis)
                except AssertionError as failure:
                    raise AssertionError(f"{machine}\n\n{error}\n\n{step}") from failure
    assert checked > 15


def test_no_rule_writes_its_own_command_for_paddle(catalog):
    """So the commands above are all that a reply can hold."""
    by_hand = r"install [^`]*paddlepaddle[\w-]*\"?[=<>]|packages/stable|/whl/|install/old|\{\{ (?:upgrade|newest) \}\}"
    steps = [(name, step) for name, rule, _ in catalog.rules() for step in getattr(rule, "steps", None) or rule.checks]
    assert {name for name, step in steps if not step.install and re.search(by_hand, step.en + step.zh)} == set()
