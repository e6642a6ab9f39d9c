"""The versions of packages, in lists and in sentences."""

import pytest

from bot.report.reader import read_report

LISTED = {"lap": "0.4.0", "numpy": "1.26.4", "opt-einsum": "3.3.0"}


def packages(text):
    return read_report("", text + "\n\nValueError: something broke").packages


@pytest.mark.parametrize(
    "listing",
    [
        "Package    Version\n---------- -------\nlap        0.4.0\nnumpy      1.26.4\nopt_einsum 3.3.0",
        "```\nlap   0.4.0   /src/lap\nNumPy  1.26.4\npytz   2024a\nopt-einsum  3.3.0\n```",
        "lap==0.4.0\nnumpy==1.26.4\nopt-einsum==3.3.0",
        "# Name  Version  Build  Channel\nlap  0.4.0  pypi_0  pypi\nnumpy  1.26.4  py310_0\nopt_einsum  3.3.0  h1",
        "  - lap=0.4.0=py310_0\n  - numpy=1.26.4=py310_0\n  - opt_einsum=3.3.0=h1",
        "| Package | Version |\n|---|---|\n| lap | 0.4.0 |\n| numpy | 1.26.4 |\n| opt-einsum | 3.3.0 |",
        "Name: lap\nVersion: 0.4.0\nSummary: x\n---\nName: numpy\nVersion: 1.26.4\nName: opt_einsum\nVersion: 3.3.0",
        "Successfully installed lap-0.4.0 numpy-1.26.4 opt_einsum-3.3.0",
        "> lap        0.4.0\r\n> numpy      1.26.4\r\n> opt_einsum 3.3.0\r\n",
    ],
)
def test_a_list(listing):
    assert packages(listing) == LISTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("numpy版本是1.26，protobuf 用的 3.20.2", {"numpy": "1.26", "protobuf": "3.20.2"}),
        ("paddlepaddle-gpu 2.4.2.post117", {"paddlepaddle-gpu": "2.4.2.post117"}),
        ("fastdeploy-gpu-python 1.0.7", {"fastdeploy-gpu-python": "1.0.7"}),
        ("torch    2.1.0+cu118\nlap      0.4.0\nsix      1.16.0", {"torch": "2.1.0", "lap": "0.4.0", "six": "1.16.0"}),
        ("numpy 1.26.4 works, but numpy 2.1.0 crashes", {"numpy": "2.1.0"}),
        ("文档里写的是 numpy 1.19.3", {}),
        ("Collecting numpy==1.19.3", {}),
        ("numpy>=1.21", {}),
        ("loss 0.25\nacc 0.91\nlr 0.001", {}),
        ("if ratio==0.5:", {}),
        ("ubuntu 20.04\ncuda 11.8\nnumpy 1.26.4", {"numpy": "1.26.4"}),
    ],
)
def test_a_sentence(text, expected):
    assert packages(text) == expected


def test_a_long_list_is_read_whole():
    rows = "\n".join(f"package{number}    1.0.{number}" for number in range(900))
    assert len(packages(f"Package    Version\n{rows}")) == 900


def test_a_comment_adds_packages_and_replaces_none():
    report = read_report("", "numpy 1.26.4\n\nValueError: bad", ["numpy 2.0.1\nprotobuf 3.20.2"])
    assert report.packages == {"numpy": "1.26.4", "protobuf": "3.20.2"}
