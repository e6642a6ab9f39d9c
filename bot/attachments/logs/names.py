"""Which files may hold a log, going by their names."""

from bot.patterns import contains

_LOG = r"(?i)\.(?:log|txt|out|err|ipynb)$|log\.[\d.-]+$|(?:^|/)(?:log|stdout|stderr)$"
_ARCHIVE = r"(?i)\.(?:zip|gz|tgz)$"
# GitHub once took few types, so people add .txt to source files. Their `raise` and `printf` lines are no errors.
_SOURCE = r"(?i)\.(?:py|c|cc|cpp|cu|h|hpp|cs|java|js|go|sh|bat|ya?ml|xml|cmake|patch|diff)\.txt$"
_NO_LOG = r"(?i)(?:^|/)(?:CMakeLists|CMakeCache|requirements[\w-]*|readme|license)\.txt$|(?:^|/)(?:\._|__MACOSX/)"


def is_log_name(name: str) -> bool:
    """Whether a file, or a member of an archive, is named as logs are."""
    return contains(_LOG, name) and not contains(f"{_SOURCE}|{_NO_LOG}", name)


def may_hold_log(name: str) -> bool:
    """Whether a file is worth downloading: a log or an archive."""
    return is_log_name(name) or contains(_ARCHIVE, name)
