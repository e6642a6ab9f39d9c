"""Patterns for the version of any Python package. The first group is its name, and the second its version."""

from bot.patterns import any_of
from bot.report import data
from bot.report.environment.patterns.model import GAP, FactPattern, Weight, Wording

NAME = r"[A-Za-z][\w.-]*"
VERSION = r"\d+(?:\.\d+)+(?:[.-]?(?:a|b|rc|beta|post|dev)\d*)*"


def patterns() -> tuple[FactPattern, ...]:
    longest_first = sorted(data.suites().known_packages, key=len, reverse=True)
    known = any_of(name.replace("-", "[-_]") for name in longest_first)
    return (
        FactPattern(
            "package",
            Weight.SAID,
            Wording("known name", rf"(?i)(?:^|[^\w/\\.-])({known}){GAP}({VERSION})", "numpy版本是1.26", "numpy 1.26"),
            Wording(
                "pin", rf"(?:^|[\s`'\"\p{{Han}}])({NAME})(?:\[[\w,-]+\])?==(\d+\.{VERSION})", "lap==0.4.0", "lap 0.4.0"
            ),
        ),
        FactPattern(
            "package",
            Weight.FIELD,
            Wording(
                "pip show", rf"^\W*Name: ({NAME}) Version: ({VERSION})", "Name: Foo_Bar\nVersion: 1.0", "foo-bar 1.0"
            ),
            Wording(
                "pip install",
                rf"^Requirement already satisfied: ({NAME}).* \(({VERSION})\)$",
                "Requirement already satisfied: six>=1.5 in /opt/lib (from paddlex) (1.16.0)",
                "six 1.16.0",
            ),
            Wording(
                "pip check",
                rf"but you have ({NAME}) ({VERSION})",
                "a 1.0 requires numpy<2, but you have numpy 2.0.1.",
                "numpy 2.0.1",
            ),
            Wording(
                "NumPy's refusal",
                rf"^\W*(NumPy) ({VERSION}) as it may crash",
                "NumPy 2.2.6 as it may crash",
                "numpy 2.2.6",
            ),
        ),
        FactPattern(
            "package",
            Weight.COMMAND,
            Wording(
                "egg",
                rf"-packages[/\\]+(\w+)-({VERSION})-py\d",
                "ls site-packages/paddledet-2.6.0-py3.8.egg",
                "paddledet 2.6.0",
            ),
        ),
    )
