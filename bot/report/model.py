"""The facts that a report holds."""

from functools import cached_property
from typing import Literal

from pydantic import Field, computed_field

from bot.base import Frozen
from bot.report.environment.gpus import capability_of
from bot.report.errors.fingerprint import fingerprint

Language = Literal["zh", "en", "both"]
# A failure with its error as text, only in a picture or a file, or nowhere; a wrong, slow or hanging run; and the rest.
Category = Literal["error", "picture", "untold", "symptom", "question", "other"]
Kind = Literal["failure", "other"]
Cards = Literal["single", "multi"]
System = Literal["linux", "windows", "macos"]
Architecture = Literal["x86_64", "arm64"]
Build = Literal["cpu", "gpu"]
Device = Literal[
    "npu", "xpu", "dcu", "mlu", "gcu", "iluvatar", "metax", "jetson", "apple-silicon", "rockchip", "sophgo"
]
Product = Literal["cpp", "serving", "lite", "fastdeploy", "js"]
# Someone who writes model code; who runs a suite with a config; who only runs its command, demo or ready-made model.
Role = Literal["coder", "configurer", "runner"]
# Only a file that was read `in_part` gave any text. A `skipped` one is older than those that were fetched.
FileProblem = Literal["download", "too_large", "unreadable", "no_log", "in_part", "skipped"]
BugSign = Literal["dead-link", "patch", "undefined-name", "line-named", "unchanged-example"]


class Environment(Frozen):
    """Only what the report states or shows."""

    gpu_model: str | None = None
    cards: Cards | None = None
    paddle_version: str | None = None
    cuda_version: str | None = None
    cudnn_version: str | None = None
    python_version: str | None = None
    os: System | None = None
    suite: str | None = None
    suite_version: str | None = None
    driver_version: str | None = None
    driver_cuda_version: str | None = None
    compute_capability: str | None = None
    architecture: Architecture | None = None
    # None on an ordinary CPU or NVIDIA card.
    device: Device | None = None
    # What runs the model, where that is not Paddle's Python package.
    product: Product | None = None
    paddle_build: Build | None = None
    # The CUDA that the installed wheel was built for.
    wheel_cuda_version: str | None = None

    @property
    def capability(self) -> str | None:
        """The card's compute capability, as stated or else by its model."""
        return self.compute_capability or capability_of(self.gpu_model or "")


class Deduction(Frozen):
    """The series of Paddle that could have printed this log. An end that is None is open."""

    first: str | None
    last: str | None
    signs: tuple[str, ...]


class Frame(Frozen):
    """One step of a Python or C++ stack. A C++ frame has no file."""

    file: str | None
    function: str
    code: str = ""


class Signature(Frozen):
    """The root error."""

    exception: str | None
    operator: str | None
    message: str
    frames: tuple[Frame, ...] = ()
    # Class, message and hints on one line and uncut: what a rule's `error` pattern meets.
    text: str = ""
    # The line that it was read from.
    origin: str = ""
    from_screenshot: bool = False
    # For the fingerprint: the message uncut, and the innermost function where the message tells nothing.
    statement: str = Field("", exclude=True)
    died_in: str = Field("", exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def fingerprint(self) -> str:
        """Computed when asked for, since a report may have dozens of alternatives that no rule knows."""
        return fingerprint(self.exception, self.operator, self.statement or self.message, self.died_in)


class AttachedFile(Frozen):
    """A file that the reporter linked to, and why it was not read whole, if it was not."""

    name: str
    problem: FileProblem | None = None


class Outline(Frozen):
    """What an issue is about, which is all that the index needs of it."""

    # `failure` if something crashed, errored or would not install.
    kind: Kind
    signature: Signature | None
    # The reporter's own words, and what they pasted.
    prose: str
    log: str
    # Why the fault looks like the repository's own.
    bug_sign: BugSign | None = None

    @property
    def looks_like_own_bug(self) -> bool:
        return self.bug_sign is not None


class Report(Outline):
    """All that was read from an issue."""

    language: Language
    category: Category
    # It tells of a failure that cannot be diagnosed until its error is given as text.
    blocked_on_error: bool
    environment: Environment
    # Each package's version, by its name as PyPI normalizes it.
    packages: dict[str, str]
    deduced_paddle_version: Deduction | None
    # Other readings of the root error, best first, for when no rule knows `signature`.
    alternatives: tuple[Signature, ...]
    # The facts that the report speaks of, even if it leaves in doubt which value is the failing run's.
    mentioned: frozenset[str]
    # For each fact, the line that it was read from.
    origins: dict[str, str]
    # The report without the form's own wording.
    text: str
    # The sentences in which the reporter says what did not help.
    tried: str
    # Addresses of attached pictures, in order.
    images: tuple[str, ...]
    # The error is from a picture, and the OCR is sure of its every character.
    picture_is_exact: bool = False
    # The log files that were downloaded for this report, or could not be.
    files: tuple[AttachedFile, ...] = ()
    # Only the start and the end of a very long text were read.
    truncated: bool
    role: Role | None = None
