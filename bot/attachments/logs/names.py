"""Which files may hold a log, going by their names."""

from bot.patterns import contains

_LOG = r"(?i)\.(?:log|txt|out|err|debug|ipynb)$|log\.[\d.-]+$|(?:^|/)(?:log|stdout|stderr)$"
_ARCHIVE = r"(?i)\.(?:zip|gz|tgz)$"
# Attached alone, it is a saved report. In an archive it is a project's docs, whose errors are not the reporter's.
_MARKDOWN = r"(?i)\.md$"
# GitHub once took few types, so people add .txt to source files. Their `raise` and `printf` lines are no errors.
_SOURCE = r"(?i)\.(?:py|c|cc|cpp|cu|h|hpp|cs|java|js|go|sh|bat|ya?ml|xml|cmake|patch|diff)\.txt$"
_NO_LOG = r"(?i)(?:^|/)(?:CMakeLists|CMakeCache|requirements[\w-]*|readme|license)\.(?:txt|md)$"
_MACOS_METADATA = r"(?:^|/)(?:\._|__MACOSX/)"


def is_packed_log_name(name: str) -> bool:
    """Whether a member of an archive is named as logs are, compressed or not."""
    return _is_named(_LOG, name.removesuffix(".gz"))


def may_hold_log(name: str) -> bool:
    """Whether a file is worth downloading: a log or an archive."""
    return _is_named(f"{_LOG}|{_ARCHIVE}|{_MARKDOWN}", name)


def _is_named(kind: str, name: str) -> bool:
    return contains(kind, name) and not contains(f"{_SOURCE}|{_NO_LOG}|{_MACOS_METADATA}", name)
