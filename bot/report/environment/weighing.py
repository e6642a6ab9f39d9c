"""How much a fact in the reporter's prose counts, by the sentence around it."""

from bot.patterns import Scanner, any_of, contains, pattern
from bot.report.environment.patterns import Weight
from bot.report.lines import Line
from bot.report.prose import FAILURE, is_question

_CLAUSE_END = r"[,;。!?]|\. | but | while | whereas |但|可是|不过|然而"
_CLAUSE = Scanner(
    {
        "fails": FAILURE,
        # About another set-up than the failing one: one that works, was advised, or is wished for.
        "elsewhere": any_of(
            [
                r"正常|能[跑用转训运]|可以(?:$|[的跑用运训正了])|成功|没[有啥]?问题|问题[都也]?没有|好好的|没事|[是就都还]好[的了]|通过的|可行",
                r"(?:以前|之前|原来|去年|那会儿?)[在用的是]|有人说|建议|推荐|要求|(?:文档|官网|教程).{0,4}[说写]",
                r"是否支持|支不支持|最高支持|什么时候",
                r"(?i)\b(?:works?|worked|working|fine|ok|okay|no (?:problem|issue)s?|previously|used to)\b",
                r"(?i)\b(?:recommend\w*|suggest\w*|requires?)\b",
            ]
        ),
        "no_error": r"[不没][会有再]?[报出][这个]*错|(?i:\b(?:no|without) errors?)",
        "denied": any_of(
            [
                r"不能|无法|不可以|不正常|[不未]成功|装成功|成功安装",
                r"(?i)(?:n't|not|\bnever|\bstop\w*|no longer) (?:\w+ ){0,3}work",
            ]
        ),
        # A version that was tried besides: it may fail too, but the report is about the other one.
        "tried": r"[降退回][级低]?[到至回]|[试試][过了]|(?i:\b(?:downgrad\w+|also tried)\b)",
        # The cards that a machine has, of which the run may have used one.
        "owned": r"(?:有|装了|插了) ?\S{1,2}[张块个]|(?i:\b(?:has|have) \w+ (?:gpus|cards))",
        "own": r"我的|我这|本机|(?i:\b(?:my|our)\b)",
        "command": r"\b(?:pip3?|conda|docker) (?:install|run|pull|create)\b",
    }
)
_SEVERAL = r"^(?:\.\d+)?\s*(?:[,、/&~]|和|或|and|or)\s*v?\d\.\d"
_FIELD = r"^[^:]{0,40}(?:环境|環境|版本|系统|显卡|(?i:version|env\w*|\bos|gpu|cuda|cudnn|paddle[\w-]*|python))\W*:"


def weigh(fact: str, line: Line, text: str, end: int) -> Weight | None:
    """The weight of a mention that ends at `end`, or None if it is about some other set-up."""
    clause = _clause_at(text, end - 1)
    is_field = contains(_FIELD, text)
    if is_field and "(" in text[end:]:
        # A remark in brackets does not take back the value of a field.
        clause = _clause_at(text[: text.index("(", end)], end - 1)
    signs = _CLAUSE.names(clause)
    fails = "fails" in signs
    if "no_error" in signs or ("elsewhere" in signs and "denied" not in signs and not fails):
        # Most reporters have one card, on which some things work and others do not.
        return Weight.HINTED if fact == "gpu_model" and "own" in signs else None
    is_version = fact.endswith("_version")
    if is_version and ("tried" in signs or (contains(_SEVERAL, text[end:]) and not contains("(?i)cuda/cudnn", text))):
        return Weight.HINTED
    if fact == "cards" and "owned" in signs:
        return Weight.HINTED
    if "command" in signs:
        return Weight.COMMAND
    # "cuda 11.2" on a line of its own is a field too.
    is_listed = not line.is_title and len(text.strip()) < 70 and not contains(r"\p{Han}{5}|(?:[a-z]+ ){4}", text)
    if (is_listed or line.section == "environment" or is_field) and not is_question(clause):
        return Weight.FIELD
    return Weight.BLAMED if fails else Weight.SAID


def _clause_at(text: str, position: int) -> str:
    start = 0
    for match in pattern(_CLAUSE_END).finditer(text):
        if match.start() >= position:
            return text[start : match.start()]
        if match.end() <= position:
            start = match.end()
    return text[start:]
