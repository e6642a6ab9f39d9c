"""The ways in which a report gives each fact, and how far each way can be trusted."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from bot.patterns import any_of
from bot.report import data


class Weight(IntEnum):
    """The heaviest mention of a fact decides it."""

    HINTED = 1
    COMMAND = 2  # in a command, a path or a list of devices
    SAID = 3
    BLAMED = 4  # said in one breath with the failure
    FIELD = 5
    SHOWN = 6  # printed by the run itself


@dataclass(frozen=True, slots=True)
class FactPattern:
    """One way to give a fact. Its value is the group that matched, unless `value` is set."""

    fact: str
    weight: Weight
    source: str
    value: str | None = None

    @property
    def is_loose(self) -> bool:
        """A loose way is never trusted in a log, and in prose its weight depends on the sentence around it."""
        return self.weight == Weight.SAID


def _way(fact: str, weight: Weight, *sources: str, value: str | None = None) -> FactPattern:
    return FactPattern(fact, weight, any_of(sources), value)


HINTED, COMMAND, SAID, FIELD, SHOWN = Weight.HINTED, Weight.COMMAND, Weight.SAID, Weight.FIELD, Weight.SHOWN

# What may stand between a name and its version.
_GAP = r"(?:[\s:=@*`|'\"()_,-]|version|ver\.?|版本?号?|的|[为為是]|使?用的?|装的|\bis\b|release/|v)*"
_END = r"(?:$|[^\d])"
_WHOLE = r"(?:$|[^\d.]|\.(?:$|\D)|(?:\.\d+)+)"
# The start of a word that is not part of a path or of a longer name.
_START = r"(?:^|[^a-z/\\_-]|(?:^|\s)[-/]|\d[-/])"

_PADDLE_NAME = (
    r"(?:pa?d+[le]{1,3} ?pa?[dle]{2,6}|paddle|飞[桨浆槳]|fluid)(?:[ _-]?(?:gpu|cpu|xpu|npu|dcu|rocm|框架|inference))?"
)
_PADDLE_WORD = rf"(?:^|[^a-z0-9/\\-]|^\W*-){_PADDLE_NAME}"
_RELEASE = r"[0-3]\.\d{1,2}(?:\.\d{1,2})?(?:[ .-]?(?:rc|alpha|beta)\.?\d?|[.-]?[ab]\d|\.dev\d*)?"
_PADDLE = (
    _way(
        "paddle_version",
        SAID,
        # After a move, the second version is the one in use.
        rf"(?i){_PADDLE_WORD}{_GAP}(?:from|从)?{_GAP}(?:{_RELEASE}{_GAP})?(?:(?:升级?|更新|切?换)[到至成]|to |->|→)"
        rf"{_GAP}(?:{_PADDLE_NAME}{_GAP})?({_RELEASE}){_END}",
        rf"(?i){_PADDLE_WORD}(?:和paddle\w+)?{_GAP}(?:{_PADDLE_NAME}{_GAP})?"
        rf"(?:(?:[cg]pu|conda|pip|linux|windows){_GAP})*({_RELEASE}|develop|dev\b){_END}",
        rf"(?i)(?:^|[^\w.])v?({_RELEASE}|develop)(?:版本?|分支)的?\s*(?:(?:paddle)+(?:$|[^a-z])|飞桨)",
        rf"(?i)框架{_GAP}({_RELEASE}){_END}",
    ),
    _way("paddle_version", COMMAND, rf"(?i)\bpaddlepaddle(?:[_-]gpu)?(?:==|-|/padd\w*:)({_RELEASE}){_END}"),
    _way(
        "paddle_version",
        SHOWN,
        rf"(?i)(?:train with paddle|INFO: Using paddlepaddle|paddle\.__version__\)?:?) '?({_RELEASE}|develop){_END}",
    ),
    _way("paddle_version", FIELD, rf"(?i)\bpaddle version ?: ({_RELEASE}){_END}"),
    _way("paddle_version", HINTED, r"(?i)(?:^|[\p{Han}\s])(develop) ?(?:分支|版|branch)"),
)

_PYTHON_RELEASE = r"(2\.[67]|3\.(?:1\d|[4-9]))"
_PYTHON = (
    _way("python_version", SAID, rf"(?i){_START}py(?:thon)?(?:3 )?{_GAP}{_PYTHON_RELEASE}{_END}"),
    _way(
        "python_version",
        SHOWN,
        rf"(?i)[/\\]lib(?:64)?[/\\]python{_PYTHON_RELEASE}[/\\]",
        # Windows' installer names the folder; an environment's name proves nothing.
        r"(?i)(?:^|[^s])[/\\]+python-?([23]\d{1,2})(?:-32|-64|_64)?[/\\]+lib[/\\]+[^p]",
        r"PythonSoftwareFoundation\.Python\.(3\.\d+)",
    ),
    _way("python_version", FIELD, rf"^Python {_PYTHON_RELEASE}\.\d+ [(|]"),
    _way(
        "python_version", COMMAND, rf"(?:PY_VERSION=|\bpython=|(?:^|\s|bin/)python|FROM python:){_PYTHON_RELEASE}{_END}"
    ),
    _way("python_version", HINTED, r"(?:-cp|cpython-|\.cp)([23]\d{1,2})m?[-/\\]"),
)

_CUDA_RELEASE = r"((?:1[0-3]|[7-9])(?:\.\d)?)"
_CUDNN_RELEASE = r"([5-9](?:\.\d{1,2})?)"
_NVIDIA = (
    _way(
        "cuda_version", SAID, rf"(?i){_START}cuda(?: ?toolkit| ?工具包|/cudnn| runtime)?{_GAP}{_CUDA_RELEASE}{_WHOLE}"
    ),
    _way("cuda_version", SHOWN, rf"Runtime API Version: {_CUDA_RELEASE}"),
    _way("cuda_version", FIELD, rf"Cuda compilation tools, release {_CUDA_RELEASE}"),
    _way("cuda_version", COMMAND, r"(?i)(?:cudatoolkit=+|-cuda|nvidia/cuda:|/cuda-|CUDA[\\/]+v)(\d{1,2}\.\d)"),
    _way(
        "cudnn_version",
        SAID,
        rf"(?i)(?:{_START}|lib)cu(?:dnn|ddn|dn|nn)(?:\.so\.)?{_GAP}{_CUDNN_RELEASE}{_WHOLE}",
        rf"(?i)cuda/cudnn{_GAP}[\d.]+ ?[/ ,] ?v?{_CUDNN_RELEASE}{_WHOLE}",
    ),
    _way("cudnn_version", SHOWN, rf"(?:device: \d+, cuDNN Version:|CUDNN version in your machine is) {_CUDNN_RELEASE}"),
    _way("cudnn_version", COMMAND, rf"(?:-cudnn|cudnn-(?:linux|windows)-x86_64-){_CUDNN_RELEASE}{_WHOLE}"),
    _way("driver_version", FIELD, rf"(?i)(?:driver|驱动){_GAP}([3-6]\d\d(?:\.\d+){{1,2}})"),
    _way(
        "driver_cuda_version",
        SHOWN,
        rf"(?:Driver API Version:|Driver Version: ?[\d.]+[\s|]+CUDA Version:) ?{_CUDA_RELEASE}",
    ),
    _way("compute_capability", SHOWN, r"device: \d+, (?:GPU Compute|CUDA) Capability: (\d+\.?\d)"),
)

_PATH = r"(?:^|[\s\"'(=:<\[`\p{Han}])"
_MAC_FOLDERS = r"(?:Users|Library|Applications|opt/homebrew)/"
_LINUX = (
    _way(
        "os",
        SAID,
        rf"(?i){_START}(?:linux|u[nb]+[ua]?n?tu|ubunt|cent ?os|debian|fedora|red ?hat|rhel|kylin"
        r"|(?:open)?euler|wsl|uos\b"
        r"|乌班图|麒麟"
        r"|统信[^息])",
        value="linux",
    ),
    _way(
        "os", SHOWN, r'File "/(?:home|root|mnt|content|kaggle)/|/dist-packages/|^\[GCC .*\].* on linux', value="linux"
    ),
    _way(
        "os",
        COMMAND,
        rf"{_PATH}/(?:home|root|mnt|content|kaggle|snap|lib64|opt/conda|usr/lib64|dev/shm)/",
        r"linux[-_](?:x86_64|aarch64|gnu)",
        value="linux",
    ),
    _way(
        "os", HINTED, rf"{_PATH}/(?:usr/(?:local/)?(?:lib|cuda)|opt/|(?:data|ssd)\d*/|workspace/|app/)", value="linux"
    ),
)
_WINDOWS = (
    _way(
        "os",
        SAID,
        rf"(?i){_START}(?:windows|win(?:dow)? ?(?:7|8|10|11|32|64|server|系统|环境|下|上)(?:$|\D))",
        r"(?i)\[window\]|(?:os|系统)\W+win\b",
        value="windows",
    ),
    _way("os", SHOWN, r'File "[A-Za-z]:[\\/]|\\site-packages\\|\] on win32', value="windows"),
    _way(
        "os",
        COMMAND,
        rf"{_PATH}[A-Za-z]:(?:\\|/\w)|\[WinError |Windows fatal exception|0xC0000|win_amd64",
        value="windows",
    ),
    _way("os", HINTED, r"(?i)\w\.dll\b|DLL load failed", value="windows"),
)
_MACOS = (
    _way(
        "os",
        SAID,
        rf"(?i){_START}(?:mac(?: ?os|book| ?mini| ?m\d|\b)|os ?x\b|darwin|apple (?:silicon|m\d))",
        value="macos",
    ),
    _way("os", SHOWN, rf'File "/{_MAC_FOLDERS}|\] on darwin', value="macos"),
    _way("os", COMMAND, rf"{_PATH}/{_MAC_FOLDERS}|macosx_\d|\.dylib\b", value="macos"),
)

_MANY = r"(?:(?:^|[^\d.a-z第])(?:[2-9]|[1-9]\d)|(?:^|[^第])[两兩双雙二三四五六七八多])"
_CARD = r"(?:[显顯]?卡|gpu)"
_MODEL = r"(?:(?:nvidia|tesla|geforce) )*(?:[rg]tx ?)?(?:[vpahtlk]\d{1,3}|[1-5]0[5-9]0(?: ?ti)?|titan ?\w*)"
_DEVICES = r"(?:--(?:selected_)?gpus|--devices?|Global\.device|VISIBLE_DEVICES(?:['\"]\])?)\s*[= ]\s*['\"]?(?:gpu:)?"
_CARDS = (
    _way(
        "cards",
        SAID,
        rf"(?i){_MANY} ?(?:[张張块塊个個] ?(?:{_CARD}|{_MODEL})|卡(?:$|[^住死在顿]))",
        r"(?i)[多双] ?(?:gpu|显卡)|多[机機](?:多|单|训|分|$)|\bmulti(?:ple)?[ -]?(?:gpu|card|node)",
        rf"(?i)(?:^|[\s(])(?:[2-9]|[1-9]\d|two|three|four|eight)[ -](?:gpus?|cards|{_MODEL}(?:s| gpus| cards))\b",
        rf"(?i)\b{_MODEL}(?:[ -]?\(?\d\dgb?\)?)? ?[x×*] ?(?:[2-9]|16)\b",
        rf"(?i)(?:^|[^\w.])(?:[2-9]|16) ?[x×*] ?{_MODEL}\b",
        value="multi",
    ),
    _way(
        "cards",
        SAID,
        rf"(?i)[单單][张張块个颗]?\s?(?:{_CARD}|{_MODEL})|{_MODEL} ?[单一1][张块颗]",
        rf"(?i)(?:^|[^\d第每另哪那这])[一1] ?[张張块塊] ?(?:{_CARD}|{_MODEL})",
        rf"(?i)\b(?:single|one)[ -](?:gpu|card|device|{_MODEL}\b)|\b{_MODEL} ?[x×*] ?1\b|\b1 ?[x×*] ?{_MODEL}\b",
        value="single",
    ),
    _way(
        "cards",
        COMMAND,
        rf"{_DEVICES}\d+ ?, ?\d",
        r"tensor[-_]parallel[-_](?:size|degree)[= ]+[2-9]|nproc_per_node[= ][2-9]",
        value="multi",
    ),
    _way("cards", COMMAND, rf"{_DEVICES}\d(?:$|[\s'\";`])", value="single"),
    _way(
        "cards",
        SHOWN,
        r"(?:CUDAPlace, which is used in ParallelExecutor, is|Out of all) (?:[2-9]|\d\d)",
        r"LAUNCH INFO .* devices: \d+,\d",
        r"\b(?:nranks|world_size|PADDLE_TRAINERS_NUM)\W{1,4}[2-9]\b|workerlog\.[1-9]",
        value="multi",
    ),
    _way("cards", SHOWN, r"CUDAPlace, which is used in ParallelExecutor, is 1\b", value="single"),
)


@cache
def ways() -> tuple[FactPattern, ...]:
    """All ways. The value of a suite's is in two groups, its package's name and its version."""
    packages = (package for packages in data.suites().packages.values() for package in packages)
    name = f"({any_of(package.replace('paddle', 'paddle ?') for package in packages)})"
    version = r"(\d\.\d{1,2}(?:\.\d{1,2}){0,2}(?:(?:rc|b)\d)?)"
    suites = (
        _way("suite", SHOWN, rf"(?i)[/\\]{name}(?:-[\w.-]+)?[/\\]|(?:from|import) {name}\b|^\W*{name} (?:INFO|DEBUG)"),
        _way("suite", SAID, rf"(?i){name}(?:$|[^:a-z]|: ?\d)"),
        _way("suite_version", SAID, rf"(?i){name}(?:-gpu)?{_GAP}{version}"),
        _way("suite_version", COMMAND, rf"(?i){name}(?:\[[\w-]+\])?(?:==|-release-|-){version}"),
    )
    return (*_PADDLE, *_PYTHON, *_NVIDIA, *_LINUX, *_WINDOWS, *_MACOS, *_CARDS, *suites)
