"""Patterns for the suite in use and its version."""

from bot.patterns import any_of
from bot.report import data
from bot.report.environment.patterns.model import GAP, FactPattern, Weight, Wording

_VERSION = r"(\d\.\d{1,2}(?:\.\d{1,2}){0,2}(?:(?:rc|b)\d)?)"
# As in fastdeploy-gpu-python and fastdeploy-win-x64-gpu.
_VARIANT = r"(?:[-_](?:[cgx]pu|python|server|linux|win|osx|android|x64|x86_64|aarch64|arm64))*"


def patterns() -> tuple[FactPattern, ...]:
    """The first group of each is a package's name, and the second its version."""
    packages = (package for packages in data.suites().packages.values() for package in packages)
    name = f"({any_of(package.replace('paddle', 'paddle[ _-]?') for package in packages)})"
    return (
        FactPattern(
            "suite",
            Weight.SHOWN,
            Wording(
                "folder, import or logger",
                rf"(?i)[/\\]{name}(?:-[\w.-]+)?[/\\]|(?:from|import) {name}\b|^\W*{name} (?:INFO|DEBUG)",
                "from ppdet import engine",
                "PaddleDetection",
            ),
        ),
        FactPattern(
            "suite", Weight.SAID, Wording("name", rf"(?i){name}(?:$|[^:a-z]|: ?\d)", "用 Paddle OCR 识别", "PaddleOCR")
        ),
        FactPattern(
            "suite_version",
            Weight.SAID,
            Wording(
                "name, then version", rf"(?i){name}{_VARIANT}{GAP}{_VERSION}", "PaddleSeg release/2.8", "PaddleSeg 2.8"
            ),
        ),
        FactPattern(
            "suite_version",
            Weight.COMMAND,
            Wording(
                "requirement or folder",
                rf"(?i){name}{_VARIANT}(?:\[[\w-]+\])?(?:==|-release-|-){_VERSION}",
                "cd /PaddleOCR-release-2.6/",
                "PaddleOCR 2.6",
            ),
        ),
    )
