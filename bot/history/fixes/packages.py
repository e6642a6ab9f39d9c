"""Find the packages that a text tells its reader to get, and that Paddle and its suites are not known to need."""

from collections.abc import Iterable, Iterator
from functools import cache

from packaging.utils import canonicalize_name

from bot.history.fixes.addresses import trusted_sources, without_addresses
from bot.history.terms import is_name, terms_of
from bot.patterns import any_of, contains, pattern, replace_all, split
from bot.report.data import suites

_NAME = r"\d*[a-z][\w.+-]*"
_INSTALLER = r"(?:pip[\d.x]*|conda|mamba|apt|apt-get|yum|dnf|brew|npm|uv|poetry|choco|winget)(?:\.exe)?"
_SUBCOMMAND = r"(?:-\S+ +(?:[^\s-]\S* +)??)*(?:install|add|download|create|update|upgrade|run|config)"
# Its arguments run to the end of the line, of the code span, or of this command among several.
_COMMAND = rf"\b(?:{_INSTALLER} +{_SUBCOMMAND}|easy_install) +((?:\\\r?\n|[^\n&;|`#()\p{{Han}}。])+)"
_ENVIRONMENT_NAME = r"(?:^| )(?:-n|--name) +\S+"
_SENTENCE_GOES_ON = r"(?s)(?:[,.] | (?:and|then|to|or|but|fixed|solved|works?|worked|did|helped|is|was|in|on|for)\b).*"

_PIN = rf"({_NAME})(?:\[[\w,-]*\])?(?:==|>=|<=|~=)\d+\.\d"
# A sentence that speaks of getting software, in which any name may be the thing to get.
_GETS_IN_CHINESE = r"[安加重]?[装裝]|下[载載]|升[级級]|更新|依[赖賴]|插件|requirements"
_FILLER = r"(?:(?:the|an?|its|to|latest|new(?:er|est)?|old(?:er)?|right|correct|matching|missing|version|of) +)*"
_OBJECT_ENDS = r"$|[,.;:!] | (?:then|to|is|was|for|from|first|fixed|solved|worked|helped|did|and (?:re\w+|it|then))\b"
_GETS_IN_ENGLISH = rf"\b(?:(?:re)?install|download|grab|upgrad|updat)\w* +{_FILLER}(.{{1,80}}?)(?:{_OBJECT_ENDS})"
# In other sentences, only a name that stands where a package would.
_BARE_NAME = r"[\"']?([a-z][a-z\d]*(?:-[a-z\d]+)*)"
_NAMED_AS_PACKAGE = [
    rf"(?:试试|换[成用为到]?|改用|使?用|缺少?|\bimport) ?{_BARE_NAME}(?:$|[\s\p{{Han}},;])",
    rf"\b(?:try|use|using|get|need|add|with|set up|switch\w* to) +(?:the )?{_BARE_NAME}"
    r"(?:\.?$|[,;]|\. | (?:from|instead|first|package|to req|solved|fixed))",
]
_PASSES_FOR_PADDLES = r"(?:^|[^\w./\\-])(paddle[a-z-]+)(?:$|[^\w./\\(]|\.(?:$|\s))"
_SENTENCE_END = r"[\n;!?。]"
# Only such a word can be a package that its writer made up: not a setting, a file, a module's member or a verb.
_PLAIN_WORD = r"^\d*[a-z][a-z\d]{2,}(?:-[a-z\d]+)*$"
_INFLECTED = r"(?:ing|ed)$"


def packages_in_commands(text: str) -> set[str]:
    """The unknown packages and channels that install commands name."""
    if not contains(_COMMAND, text):
        return set()
    names: list[str] = []
    for position, part in enumerate(split("`+", text)):
        is_code = position % 2 == 1
        for command in pattern(_COMMAND).finditer(part):
            arguments = replace_all(_ENVIRONMENT_NAME, without_addresses(command[1]))
            names += _names(arguments if is_code else replace_all(_SENTENCE_GOES_ON, arguments))
    return package_names(names) - _known_packages()


def packages_in_prose(text: str) -> set[str]:
    """The unknown packages that its sentences name. A word of the search's vocabulary is none."""
    prose = replace_all(_COMMAND, without_addresses(text), "\n")
    pinned = [match[1] for match in pattern(_PIN).finditer(prose)]
    words = [word for sentence in split(_SENTENCE_END, prose.replace("`", "")) for word in _objects(sentence)]
    words += [match[1] for match in pattern(_PASSES_FOR_PADDLES).finditer(prose)]
    return package_names([*pinned, *filter(_may_be_package, words)]) - _known_packages()


def install_commands(text: str) -> list[str]:
    return [command[0] for command in pattern(_COMMAND).finditer(text)] if contains(_COMMAND, text) else []


def package_names(names: Iterable[str]) -> set[str]:
    """The names as pip compares them."""
    return {canonicalize_name(name.rstrip(".")) for name in names}


def _names(arguments: str) -> Iterator[str]:
    for argument in arguments.split():
        if name := pattern(_NAME).match(argument.rpartition("/")[2].strip("'\"")):
            yield name[0]


def _objects(sentence: str) -> Iterator[str]:
    """The words that a sentence tells its reader to get, or to use in place of something."""
    if contains(_GETS_IN_CHINESE, sentence):
        yield from split(r"[^\w./=-]+", sentence)
    for match in pattern(_GETS_IN_ENGLISH).finditer(sentence):
        yield from split(r"[^\w./=-]+", match[1])
    for match in pattern(any_of(_NAMED_AS_PACKAGE)).finditer(sentence):
        yield from filter(None, match.groups())


def _may_be_package(word: str) -> bool:
    word = word.rstrip(".")
    if not contains(_PLAIN_WORD, word) or contains(_INFLECTED, word):
        return False
    # People run a name and its major version together, as in `nccl2`.
    if word.rstrip("0123456789") in _known_packages() or word in trusted_sources().words.split():
        return False
    return "-" in word or any(map(is_name, terms_of(word)))


@cache
def _known_packages() -> set[str]:
    of_suites = [name for names in suites().packages.values() for name in names]
    return package_names([*trusted_sources().packages.split(), *suites().libraries, *of_suites])
