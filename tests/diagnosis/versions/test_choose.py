"""The command that a rule's `install` gives on different machines, and what is said where there is none."""

import pytest
from packaging.requirements import Requirement

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.diagnosis.versions.choose import upgrade_for
from bot.diagnosis.versions.instructions import install_advice
from bot.diagnosis.versions.machine import Machine
from bot.report.reader import read_report

INDEX = "https://www.paddlepaddle.org.cn/packages/stable"
LINKS = "https://www.paddlepaddle.org.cn/whl/linux/mkl/avx/stable.html"
UNINSTALL = "uninstall -y paddlepaddle paddlepaddle-gpu"


def machine_of(facts, causes=()):
    return Machine(read_report("", facts.replace("; ", "\n") + "\n\nValueError: bad input"), causes=frozenset(causes))


def instructions(facts, *requirements):
    return install_advice(machine_of(facts), [Requirement(text) for text in requirements])


def command(facts, *requirements):
    block = instructions(facts, *requirements).text.en.split("```")[1]
    return [line.removeprefix("python -m pip ") for line in block.strip().splitlines()]


@pytest.mark.parametrize(
    ("facts", "wanted", "lines"),
    [
        ("paddlepaddle 2.6.2", "paddlepaddle>=3", ["install paddlepaddle==3.3.1"]),
        ("paddlepaddle 2.6.2; aarch64", "paddlepaddle>=3", ["install paddlepaddle==3.2.2"]),
        ("paddlepaddle 2.6.2; macOS x86_64", "paddlepaddle>=3", ["install paddlepaddle==3.0.0"]),
        ("paddlepaddle 2.6.2; python 3.8", "paddlepaddle>=3", ["install paddlepaddle==3.0.0"]),
        ("paddlepaddle 2.6.2; paddleocr 3.1.0", "paddlepaddle>=3", ["install paddlepaddle==3.2.2"]),
        ("paddlepaddle 2.6.1; Ubuntu", "paddlepaddle<2.5", [f"install paddlepaddle==2.4.2 -f {LINKS}"]),
        (
            "paddlepaddle-gpu 2.6.2; RTX 3060",
            "paddlepaddle>=3",
            [f"install paddlepaddle-gpu==3.3.1 -i {INDEX}/cu118/"],
        ),
        (
            "paddlepaddle-gpu 2.6.2; RTX 3060; driver 560.35",
            "paddlepaddle>=3",
            [f"install paddlepaddle-gpu==3.3.1 -i {INDEX}/cu126/"],
        ),
        (
            "paddlepaddle-gpu 3.2.2; RTX 5070",
            "paddlepaddle-gpu",
            [UNINSTALL, f"install paddlepaddle-gpu==3.2.2 -i {INDEX}/cu129/"],
        ),
        (
            "paddlepaddle-gpu 2.4.2; RTX 3090; CUDA 10.2; Ubuntu",
            "paddlepaddle-gpu",
            [UNINSTALL, f"install paddlepaddle-gpu==2.4.2.post112 -f {LINKS}"],
        ),
        (
            "paddlepaddle-gpu 2.6.1; GTX 1080; CUDA 12.6",
            "paddlepaddle!=2.6.*",
            [f"install paddlepaddle-gpu==3.3.1 -i {INDEX}/cu118/"],
        ),
        ("paddlepaddle-gpu 2.6.1", "paddlepaddle-cpu", [UNINSTALL, "install paddlepaddle==2.6.2"]),
        (
            "paddlepaddle 2.6.1; Ubuntu; python 3.12",
            "paddlepaddle<2.5",
            [
                "conda create -y -n paddle-py3.10 python=3.10",
                "conda activate paddle-py3.10",
                f"install paddlepaddle==2.4.2 -f {LINKS}",
            ],
        ),
        (
            "paddlepaddle-gpu 2.4.2; paddlenlp 2.5.2; RTX 5090",
            "paddlepaddle-gpu",
            [f"install paddlepaddle-gpu==3.3.1 paddlenlp==2.8.1 --extra-index-url {INDEX}/cu129/"],
        ),
        ("paddleocr 3.3.0; paddlex 3.3.2", "paddlex>=3.5", ['install "paddlex>=3.5" paddleocr==3.8.0']),
        ("numpy 2.1.0", "numpy<2", ['install "numpy<2"']),
        ("昇腾910B", "Pillow<10", ['install "pillow<10"']),
    ],
)
def test_the_command(facts, wanted, lines):
    assert command(facts, wanted) == lines


@pytest.mark.parametrize(
    ("facts", "wanted"),
    [
        ("paddlepaddle 3.1.0", "paddlepaddle>=3"),
        ("numpy 1.26.4", "numpy<2"),
        ("paddlepaddle-gpu 2.6.1.post120; A100", "paddlepaddle-gpu"),
        ("paddle 2.6.1; 昇腾910B", "paddlepaddle>=3"),
        ("paddle 2.6.1; Jetson Nano", "paddlepaddle>=3"),
        ("paddle 2.6.1; C++ 部署", "paddlepaddle>=3"),
        ("python 3.7", "paddlepaddle==1.5.*"),
    ],
)
def test_there_is_nothing_to_say(facts, wanted):
    assert instructions(facts, wanted) is None


@pytest.mark.parametrize(
    ("facts", "wanted", "reason"),
    [
        ("paddlepaddle-gpu 2.6.2; K80", "paddlepaddle>=3", "your card (compute capability 3.7)"),
        ("paddlepaddle 2.6.1; MacBook M2", "paddlepaddle<2.5", "no official wheel for macos-arm64"),
        ("paddlepaddle 2.6.2; paddleocr 3.1.0; aarch64", "paddlepaddle>=3", "known fault"),
        (
            "paddlepaddle-gpu 3.1.0; paddleocr 3.1.0; GTX 960; python 3.12; CUDA 12.6",
            "paddlepaddle-gpu",
            "paddlepaddle 2.4.2, paddleocr 2.10.0, Python 3.10, CUDA 11.7",
        ),
    ],
)
def test_a_dead_end_says_what_must_change(facts, wanted, reason):
    found = instructions(facts, wanted)
    assert found.is_dead_end
    assert reason in found.text.en
    assert "pip install" not in found.text.en + found.text.zh


def test_an_old_driver_is_named():
    found = instructions("paddlepaddle-gpu 3.0.0; RTX 5070; driver 570.86", "paddlepaddle-gpu")
    assert "needs one for CUDA 12.9, and yours stops at 12.8" in found.text.en


@pytest.mark.parametrize("facts", ["paddlepaddle-gpu 2.6.2", "paddlepaddle-gpu 2.6.2; CUDA 12.8"])
def test_where_the_card_decides_it_is_asked_for(facts):
    found = instructions(facts, "paddlepaddle>=3")
    assert found.asks == ("gpu_model",)
    assert "pip install" not in found.text.en


def test_the_cpu_package_is_not_risked_on_someone_who_may_have_the_other():
    found = instructions("paddle 2.6.2", "paddlepaddle>=3")
    assert (found.release, found.asks[0]) == ("3.3.1", "paddle_build")
    assert "pip install" not in found.text.en


@pytest.mark.parametrize(
    ("facts", "causes", "upgrade"),
    [
        ("paddle 3.0.0; aarch64", (), "3.2.2"),
        ("paddle 3.0.0; macOS x86_64", (), None),
        ("paddle 2.3.2; K80; CUDA 10.2", (), "2.4.2"),
        ("paddle 2.3.2; paddleocr 2.6.1", (), "2.4.2"),
        ("paddle 3.1.0; paddleocr 3.1.0", (), "3.2.2"),
        ("paddle 2.6.1; 昆仑芯", (), None),
        ("paddle 1.8.5", (), "2.4.2"),
        ("paddle 1.8.5", ("reader-exhausted",), None),
        ("paddle 2.6.1; 试过 3.3.1 也一样", (), None),
    ],
)
def test_an_upgrade_asks_for_no_other_change(facts, causes, upgrade):
    assert upgrade_for(machine_of(facts, causes)) == upgrade


def diagnosis_of(text, catalog):
    return diagnose(read_report("", text), catalog, Options(language="en"))


def test_a_conflict_is_a_finding_where_the_error_is_in_a_picture(catalog):
    found = diagnosis_of("It fails.\n![](https://example.com/a.png)\npaddleocr 3.1.0\npaddlepaddle-gpu 2.6.2", catalog)
    assert ([finding.family for finding in found.findings], found.missing) == (["version-conflict"], ("gpu_model",))
    assert found.reply.count("nvidia-smi") == 1


def test_a_conflict_leads_the_checks_of_an_error_with_no_cause(catalog):
    error = "ImportError: DLL load failed while importing _export: The specified procedure could not be found."
    found = diagnosis_of(f"Windows 11\npaddle2onnx 2.1.0\npaddlepaddle 3.3.0\n\n{error}", catalog)
    assert [finding.family for finding in found.findings] == ["system-library-missing", "version-conflict"]
    assert "1. Paddle2ONNX 2 is built against" in found.reply
    assert "pip install paddlepaddle==3.1.1" in found.reply


@pytest.mark.parametrize("system", ["CentOS 7.9", "Ubuntu 16.04", "Libc version: glibc 2.17"])
def test_paddle_3_is_not_advised_where_it_cannot_load(system):
    found = instructions(f"paddlepaddle 2.6.2; {system}", "paddlepaddle>=3")
    assert found.is_dead_end
    assert "container" in found.text.en
    assert upgrade_for(machine_of(f"paddlepaddle 2.5.2; {system}")) == "2.6.2"


def test_a_running_paddle_3_shows_that_the_old_system_is_only_the_host():
    assert command("paddlepaddle 3.0.0; CentOS 7", "paddlepaddle>=3.2") == ["install paddlepaddle==3.3.1"]


@pytest.mark.parametrize("card", ["V100", "P100", "H100"])
def test_a_windows_card_is_sent_to_no_wheel_that_may_lack_it(card):
    facts = f"paddlepaddle-gpu 3.1.0; {card}; driver 560.35"
    assert "pip install" in instructions(f"{facts}; Ubuntu", "paddlepaddle>=3.2").text.en
    for wanted in ("paddlepaddle>=3.2", "paddlepaddle-gpu"):
        text = instructions(f"{facts}; Windows 11", wanted).text.en
        assert "pip install" not in text
        assert "I cannot tell" in text
    assert upgrade_for(machine_of(f"{facts}; Windows 11")) is None


@pytest.mark.parametrize(("card", "build"), [("GTX 1080", "cu118"), ("RTX 4090", "cu126"), ("RTX 5070", "cu129")])
def test_a_windows_card_gets_the_wheel_that_is_known_to_have_it(card, build):
    lines = command(f"paddlepaddle-gpu 2.6.2; Windows 11; {card}; driver 560.35", "paddlepaddle>=3")
    assert lines == [f"install paddlepaddle-gpu==3.3.1 -i {INDEX}/{build}/"]


@pytest.mark.parametrize(("card", "is_warned"), [("V100", True), ("RTX 3090", False)])
def test_with_no_system_named_a_command_says_if_it_is_for_linux_alone(card, is_warned):
    text = instructions(f"paddlepaddle-gpu 2.6.2; {card}", "paddlepaddle>=3").text.en
    assert "pip install" in text
    assert ("for Linux" in text) is is_warned
