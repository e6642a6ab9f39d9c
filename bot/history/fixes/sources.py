"""Find what a text sends its reader to fetch from outside Paddle, the repository and the package indexes."""

from collections.abc import Iterable, Iterator
from functools import cache

from packaging.utils import canonicalize_name

from bot.history.fixes.addresses import addresses_in, as_read, is_trusted, trusted_sources, without_addresses
from bot.patterns import any_of, contains, pattern, replace_all
from bot.report.data import suites

# Stands for a source that the text does not spell out, and that no error can therefore name.
UNNAMED = "?"

_INSTALLER = r"(?:pip[\d.x]*|conda|mamba|apt|apt-get|yum|dnf|brew|npm|uv|poetry|choco|winget)(?:\.exe)?"
# Its arguments run to the end of the line, of the code span, or of this command among several.
_INSTALL_COMMAND = rf"\b{_INSTALLER} +(?:-\S+ +)*(?:install|add|download) +((?:\\\r?\n|[^\n&;|`#()\p{{Han}}。])+)"
_SENTENCE_GOES_ON = r"(?s)(?:[,.] | (?:and|then|to|or|but|fixed|solved|works?|worked|did|helped|is|was|in|on|for)\b).*"
_NAME = r"[a-z][\w.+-]*"

_PIN = rf"({_NAME})(?:\[[\w,-]*\])?(?:==|>=|<=|~=)\d+\.\d"
_QUALIFIER = any_of(
    [
        r"the|an?|its|version|of|package|[\d.]+",
        r"latest|new(?:er|est)?|old(?:er)?|right|correct|matching|missing|[cg]pu",
    ]
)
_GETS_IN_ENGLISH = rf"\b(?:install|download|grab)(?:ing|ed|bed|bing)? +(?:(?:{_QUALIFIER}) +)*[`'\"*]*({_NAME})"
# Getting a thing again sends no one anywhere new.
_GETS_IN_CHINESE = r"(?:^|[^重新])(?:安装|下载)|(?:^|[^重新安])装(?:[了上个一]| ?[a-z`])"
_SWITCHES_TO_PACKAGE = r"(?:换[成用为到]?|用|\b(?:to|with|use|using) ) ?`?([a-z]\w*(?:-[a-z]\w*)+)"
_CLAUSE = r"[^\n,;!?。]+"

_FETCHES = (
    r"\b(?:curl|wget|iwr|irm|invoke-\w+|certutil|bitsadmin|mshta|npx|uvx|pipx run|ncat|scp|git (?:clone|fetch|remote)"
    r"|gh (?:repo|pr|release|gist|extension)|docker (?:pull|run)|add-apt-repository|urlopen|urlretrieve|hub\.load)\b"
)
_PADDLES_IMAGE = r" paddlepaddle/paddle:\S+"
_HIDES_CODE = r"\b(?:b64decode|base64 +-|iex\b|fromhex)|\bpowershell.* -e|\| *(?:sudo +)?(?:ba|z)?sh\b|/dev/tcp/"
_PROGRAM = r"\w\.(?:exe|msi|scr|bat|cmd|ps1|vbs|apk|dmg|jar)\b"
# Ways to say where a thing is without an address.
_POINTS_AWAY = any_of(
    [
        r"(?:^|[^&\w])#\d+|[\w-]+/[\w.-]+[#@]\w|\bgh-\d",
        r"\w\.(?:zip|rar|7z)\b",
        r"网盘|云盘|提取码|微信|公众号|[加进]群|群[里号文]|私[信聊]|加我|联系我|主页|扫码|搜索|搜一?下|补丁|附件|我的(?:仓库|博客|网站|工具|脚本|fork)",
        r"\b(?:qq|vx|wechat|telegram|whatsapp|discord|(?:dm|contact|message|e-?mail) me|search for|attached|qr code)\b",
        r"\bmy (?:profile|bio|fork|repo\w*|github|gist|site|website|blog|channel|page|tool|patch|build)\b",
    ]
)
# What an opening post says around a thing that it wants its reader to fetch.
_OFFERS = (
    r"解决(?:了|办法|方法|方案|的|[:!])|已解决|修复|补丁|就好|即可|就行|就可以|搞定|有效|请(?:下载|安装|运行|执行)|试试|推荐|工具"
    r"|\b(?:fix(?:e[sdr])?|hotfix|patch(?:ed)?|solved?|resolved|solution|workaround|works|worked|cure|repair|tool)\b"
    r"|(?:^|[:,.] |please |just )(?:download|install|run|get|grab|use|try)\b"
)
_LINES_AROUND = 2


def sources_of_comment(text: str, repository: str) -> frozenset[str]:
    """The outside addresses and the unknown packages in a comment, and UNNAMED if it points at anything else."""
    text = as_read(text)
    prose = replace_all(_INSTALL_COMMAND, without_addresses(text), "\n")
    sources = _outside_addresses(text, repository)
    sources |= _unknown([*_packages_in_commands(text), *_packages_in_prose(prose)])
    if _fetches_unnamed(text) or contains(_HIDES_CODE, text):
        sources.add(UNNAMED)
    if contains(_POINTS_AWAY, prose) or contains(_PROGRAM, prose):
        sources.add(UNNAMED)
    return frozenset(sources)


def sources_of_report(text: str, repository: str) -> frozenset[str]:
    """The outside sources that an opening post offers. What it cites or attaches as evidence is no offer."""
    text = as_read(text)
    sources = _unknown(_packages_in_commands(text))
    if contains(_HIDES_CODE, text):
        sources.add(UNNAMED)
    if not _outside_addresses(text, repository):
        return frozenset(sources)
    lines = [line for line in text.splitlines() if line.strip()]
    for position, line in enumerate(lines):
        addresses = {address for address in _outside_addresses(line, repository) if not _is_paddles_thread(address)}
        if not addresses:
            continue
        around = lines[max(position - _LINES_AROUND, 0) : position + _LINES_AROUND + 1]
        if contains(_PROGRAM, line) or contains(_FETCHES, line) or any(contains(_OFFERS, near) for near in around):
            sources |= addresses
    return frozenset(sources)


def package_names(names: Iterable[str]) -> set[str]:
    """The names as pip compares them."""
    return {canonicalize_name(name.rstrip(".")) for name in names}


def _outside_addresses(text: str, repository: str) -> set[str]:
    return {address or UNNAMED for address in addresses_in(text) if not is_trusted(address, repository)}


def _is_paddles_thread(address: str) -> bool:
    """Reporters cite these all the time, and Paddle's forms do."""
    return contains(r"^github\.com/paddlepaddle/[\w.-]+/(?:issues|pull|discussions|blob|tree)\b[\w/#?=:.-]*$", address)


def _packages_in_commands(text: str) -> Iterator[str]:
    if not contains(_INSTALL_COMMAND, text):
        return
    for command in pattern(_INSTALL_COMMAND).finditer(text):
        for argument in replace_all(_SENTENCE_GOES_ON, without_addresses(command[1])).split():
            if name := pattern(_NAME).match(argument.rpartition("/")[2].strip("'\"")):
                yield name[0]


def _packages_in_prose(prose: str) -> Iterator[str]:
    for source in (_PIN, _GETS_IN_ENGLISH, _SWITCHES_TO_PACKAGE):
        if contains(source, prose):
            yield from (match[1] for match in pattern(source).finditer(prose))
    if not contains(_GETS_IN_CHINESE, prose):
        return
    for clause in pattern(_CLAUSE).finditer(prose):
        if contains(_GETS_IN_CHINESE, clause[0]):
            # In a Chinese sentence every Latin word is a name.
            yield from (name[0] for name in pattern(rf"\b{_NAME}").finditer(clause[0]))


def _fetches_unnamed(text: str) -> bool:
    """Whether a command fetches something, and its line does not show from where."""
    if not contains(_FETCHES, text):
        return False
    lines = [line for line in text.splitlines() if contains(_FETCHES, line)]
    return any(not addresses_in(line) and not contains(_PADDLES_IMAGE, line) for line in lines)


def _unknown(names: Iterable[str]) -> set[str]:
    return {name for name in package_names(names) if not _is_known(name)}


def _is_known(name: str) -> bool:
    # People run a name and its version together, as in `cudnn8.2`, but `numpy2` could be anyone's package.
    return name in _known_packages() or replace_all(r"-?\d+(?:-\d+)+$", name) in _known_packages()


@cache
def _known_packages() -> set[str]:
    of_suites = [name for names in suites().packages.values() for name in names]
    return package_names([*trusted_sources().packages.split(), *suites().libraries, *of_suites])
