"""Find what a text sends its reader to fetch from outside Paddle, the repository and the package indexes."""

from bot.history.fixes.addresses import addresses_in, as_read, is_trusted, without_addresses
from bot.history.fixes.packages import install_commands, packages_in_commands, packages_in_prose
from bot.patterns import any_of, contains, pattern

# Stands for a source that the text does not spell out, and that no error can therefore name.
UNNAMED = "?"

_FETCHES = any_of(
    [
        r"\b(?:curl|wget|iwr|irm|invoke-\w+|certutil|bitsadmin|mshta|npx|uvx|ncat|scp|add-apt-repository)\b",
        r"\b(?:git (?:clone|fetch|remote|checkout [0-9a-f]{7,})|gh (?:repo|pr|release|gist|extension))\b",
        r"\b(?:urlopen|urlretrieve|hub\.load|pip\.main)\b|>> *requirements|\bdependencies *=|\binstall .*\$\(",
        r"\b(?:pip_\w*(?:url|links)|conda_channels|hf_endpoint)\b",
    ]
)
# An image or a model is named OWNER/NAME on its hub.
_HUB = any_of(
    [
        r"\b(?:docker|podman)\b|image\b|镜像|\bfrom [\w-]+/",
        r"\b(?:from_pretrained|hf|huggingface\S*|modelscope|model_name|trust_remote_code)\b|模型名",
    ]
)
_ON_A_HUB = r"(?:^|[^\w./:~$-])([a-z][\w-]*)/[\w-]+"
_HIDES_CODE = r"\b(?:b64decode|base64 +-|iex\b|fromhex)|\bpowershell.* -e|\| *(?:sudo +)?(?:ba|z)?sh\b|/dev/tcp/"
_PROGRAM = r"\w\.(?:exe|msi|scr|bat|cmd|ps1|vbs|apk|dmg|jar)\b"
# Ways to send someone to a person or a site without an address.
_SENDS_AWAY = any_of(
    [
        r"网盘|云盘|提取码|微信|公众号|[加进]群|群[里号文]|私[信聊]|加 ?(?:我|v|扣|q)|扣扣|头像|我的?签名|联系我",
        r"扫码|淘宝|闲鱼|b站|一键|整合包|修复[版工]",
        r"我的?(?:仓库|博客|网站|主页|工具|fork)",
        r"\b(?:qq|vx|wechat|telegram|whatsapp|discord|(?:dm|contact|message|e-?mail) me|qr code)\b",
        r"\bmy (?:profile|bio|fork|repo\w*|github|gist|site|website|blog|channel|page|tool|patch)\b",
    ]
)
# Ways to point at what the bot cannot read. A report does so too, to show its problem.
_POINTS_AT = any_of(
    [
        r"(?:^|[^&\w])#\d+|[\w-]+/[\w.-]+[#@]\w|\b(?:gh-|issue |pr )\d|\bgithub user",
        r"\w\.(?:zip|rar|7z)\b|补丁|附件|[按照]图|图[里中]的(?:命令|链接|地址)",
        r"\battached\b|\bin the (?:picture|screenshot)",
        r"搜|\b(?:google|search for|store|marketplace|as admin\w*)\b",
        # A secret was masked here, and the mask may have taken an address with it.
        r"""[=:] *["'`]?\*\*\*""",
    ]
)
# What an opening post says of a thing that it wants its reader to fetch, and may say some lines above it.
_CURE = any_of(
    [
        r"解决(?:了|办法|方法|方案|[:!])|已解决|修复|补丁|就好|即可|就行|搞定|不报错了|同样问题",
        r"\b(?:fix(?:e[sdr])?|hotfix|patch(?:ed)?|(?:re)?solved|solution|workaround|worked)\b",
        r"\bwent away\b|\b(?:no|have the) bug\b",
    ]
)
_TELLS_TO_GET = (
    r"(?:^|[请先以:,])(?:下载|安?装|运行|执行|试试)(?:这个)? ?(?:\[|http)|工具"
    r"|(?:^|[:,.] |please |just |should )(?:download|install|run|get|grab|use|try)\b"
)
_OFFERS = any_of([_TELLS_TO_GET, _PROGRAM, _FETCHES])
# No report has these for evidence.
_SENDS_AWAY_FROM_A_REPORT = r"\b(?:dm me|my (?:bio|profile)|ppa:)|头像|扣扣|(?:百度|淘宝|b站)搜[^索了过]|\bgoogle [\"']"
_LINES_BELOW_A_CURE = 4
# Reporters cite these all the time, and Paddle's forms do.
_PADDLES_THREAD = r"^github\.com/paddlepaddle/[\w.-]+/(?:issues|pull|discussions)\b[\w/#?=:.-]*$"


def sources_of_comment(text: str, repository: str) -> frozenset[str]:
    """The outside addresses and the unknown packages in a comment, and UNNAMED if it points at anything else."""
    text = as_read(text)
    sources = _named_in(text, repository) | packages_in_commands(text)
    prose = without_addresses(text)
    if any(contains(source, prose) for source in (_HIDES_CODE, _PROGRAM, _POINTS_AT)):
        sources.add(UNNAMED)
    return frozenset(sources)


def sources_of_report(text: str, repository: str) -> frozenset[str]:
    """The outside sources that an opening post offers. What it cites or attaches as evidence is no offer."""
    text = as_read(text)
    sources: set[str] = set()
    if commands := install_commands(text):
        sources = packages_in_commands(text) | _outside_addresses("\n".join(commands), repository)
    if contains(_SENDS_AWAY_FROM_A_REPORT, text) or contains(_HIDES_CODE, text):
        sources.add(UNNAMED)
    has_cure = contains(_CURE, text)
    if not has_cure and not _outside_addresses(text, repository):
        return frozenset(sources)
    since_cure = _LINES_BELOW_A_CURE + 1
    for line in filter(str.strip, text.splitlines()):
        since_cure = 0 if has_cure and _tells_of_cure(line) else since_cure + 1
        if since_cure == 0:
            sources |= _named_in(line, repository)
        elif since_cure <= _LINES_BELOW_A_CURE or contains(_OFFERS, line):
            sources |= _outside_addresses(line, repository)
    return frozenset(source for source in sources if not contains(_PADDLES_THREAD, source))


def _tells_of_cure(line: str) -> bool:
    return contains(_CURE, line) and contains(_CURE, without_addresses(line))


def _named_in(text: str, repository: str) -> set[str]:
    sources = _outside_addresses(text, repository) | packages_in_prose(text)
    for line in text.splitlines():
        prose = without_addresses(line)
        if contains(_HUB, prose):
            sources |= {match[0] for match in pattern(_ON_A_HUB).finditer(prose) if match[1] != "paddlepaddle"}
        if contains(_SENDS_AWAY, prose) or (contains(_FETCHES, line) and prose == line):
            sources.add(UNNAMED)
    return sources


def _outside_addresses(text: str, repository: str) -> set[str]:
    return {address or UNNAMED for address in addresses_in(text) if not is_trusted(address, repository)}
