"""Decide each fact of the environment from its mentions."""

from collections import defaultdict
from dataclasses import dataclass, field

from bot.patterns import pattern
from bot.report import data
from bot.report.environment.mentions import LONGEST_LINE, Mention, Mentions, find_mentions
from bot.report.environment.patterns import Weight
from bot.report.text.lines import Line

_DRIVERS_CUDA = r"(?i)(?:nvidia-smi\D{0,30}|(?:驱动|driver\b)[^\d,，;；]{0,12})cuda\D{0,12}([\d.]+)"
# Both mean Paddle's Python package, which a report does not name as its product.
_PYTHON, _LLM_SERVER = "python", "fastdeploy-2"
# Each of these may run on those after it, so a report that shows two is about the first.
_PRODUCTS = (_LLM_SERVER, "fastdeploy", "serving", "js", _PYTHON, "lite", "cpp")


@dataclass(frozen=True, slots=True)
class Facts:
    """What a text tells of the reporter's environment."""

    # By Environment's field names.
    decided: dict[str, Mention] = field(default_factory=dict)
    packages: dict[str, str] = field(default_factory=dict)
    # The facts that are spoken of, decided or not.
    mentioned: frozenset[str] = frozenset()

    def filled_from(self, other: "Facts") -> "Facts":
        return Facts(other.decided | self.decided, other.packages | self.packages, other.mentioned | self.mentioned)


def read_facts(lines: list[Line], *, is_own_run: bool) -> Facts:
    mentions = find_mentions(lines, is_own_run=is_own_run)
    if not mentions:
        return Facts()
    mentioned = frozenset(mentions)
    if not is_own_run:
        for fact, found in mentions.items():
            mentions[fact] = [mention for mention in found if not mention.is_passing]
    mentions["cuda_version"], of_driver = _split_cuda(mentions)
    mentions["driver_cuda_version"] += of_driver
    mentions["device"] = _without_other_makers_npu(mentions["device"])
    mentions["product"] = _outermost_product(mentions["product"])
    packages = _decide_each(_by_name(mentions.pop("package", [])))
    suite_facts = _decide_suite(mentions.pop("suite", []), mentions.pop("suite_version", []))
    if suite_facts:
        mentions["paddle_version"] = _without_unnamed_branch(mentions["paddle_version"])
    versions = {name: mention.value for name, mention in sorted(packages.items())}
    return Facts(_decide_each(mentions) | suite_facts, versions, mentioned)


def _split_cuda(mentions: Mentions) -> tuple[list[Mention], list[Mention]]:
    """The mentions of the installed CUDA, and those of the newest that the driver supports, as nvidia-smi shows it."""
    known = {mention.value for mention in mentions["driver_cuda_version"]}
    installed, of_driver = [], []
    for mention in mentions["cuda_version"]:
        if _is_drivers_cuda(mention, known):
            of_driver.append(mention)
        else:
            installed.append(mention)
    return installed, of_driver


def _is_drivers_cuda(mention: Mention, known: set[str]) -> bool:
    if mention.weight == Weight.SHOWN:
        return False
    text = mention.line.text[:LONGEST_LINE]
    if "CUDA Version" in text and mention.value in known:
        return True
    return any(match[1].startswith(mention.value) for match in pattern(_DRIVERS_CUDA).finditer(text))


def _without_other_makers_npu(devices: list[Mention]) -> list[Mention]:
    """In Paddle, "NPU" is Ascend's. Rockchip has one too."""
    if any(mention.value == "rockchip" for mention in devices):
        return [mention for mention in devices if mention.value != "npu"]
    return devices


def _outermost_product(products: list[Mention]) -> list[Mention]:
    """The one mention that decides the product, or none if that is Paddle's Python package."""
    if not products:
        return []
    best = min(products, key=lambda mention: (mention.weight != Weight.SHOWN, _PRODUCTS.index(mention.value)))
    return [] if best.value in (_PYTHON, _LLM_SERVER) else [best]


def _without_unnamed_branch(versions: list[Mention]) -> list[Mention]:
    """Where a suite is in use, "the develop branch" with no name is the suite's."""
    return [mention for mention in versions if (mention.value, mention.weight) != ("develop", Weight.HINTED)]


def _by_name(versions: list[Mention]) -> Mentions:
    """Mentions such as "numpy 1.26", as those of each name's version."""
    named: Mentions = defaultdict(list)
    for mention in versions:
        name, version = mention.value.split()
        named[name].append(mention._replace(value=version))
    return named


def _decide_each(mentions: Mentions) -> dict[str, Mention]:
    return {name: best for name, found in mentions.items() if (best := _decide(found))}


def _decide(mentions: list[Mention]) -> Mention | None:
    """The heaviest mention. Where the reporter gives two values with equal weight, neither is the fact."""
    if not mentions:
        return None
    if len(mentions) == 1:
        return mentions[0]
    top = max(mention.weight for mention in mentions)
    best, *rivals = (mention for mention in mentions if mention.weight == top)
    if top < Weight.SHOWN and not all(_agree(best, rival) for rival in rivals):
        return None
    # "2.6" in the title and "2.6.1" in the install command are one version.
    finer = (mention for mention in mentions if _refines(mention, best) and mention.weight > Weight.HINTED)
    return max([best, *finer], key=lambda mention: len(mention.value))


def _agree(mention: Mention, other: Mention) -> bool:
    return _refines(mention, other) or _refines(other, mention)


def _refines(mention: Mention, other: Mention) -> bool:
    rest = mention.value[len(other.value) :]
    return mention.value.startswith(other.value) and not rest[:1].isdigit()


def _decide_suite(names: list[Mention], versions: list[Mention]) -> dict[str, Mention]:
    """The suite that the run shows, or else one whose version is given, and that version."""
    if not names:
        return {}
    order = list(data.suites().packages)
    numbered = _by_name(versions)

    def precedence(name: Mention) -> tuple[bool, bool, int]:
        return name.weight != Weight.SHOWN, name.value not in numbered, order.index(name.value)

    facts = {"suite": min(names, key=precedence)}
    if found := _decide(numbered[facts["suite"].value]):
        facts["suite_version"] = found
    return facts
