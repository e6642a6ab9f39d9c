"""A report's machine and installed packages, as far as they decide which versions can work."""

from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from bot.diagnosis.versions.packages import PLATFORMS, Versions, constraints
from bot.diagnosis.versions.tables import PADDLE, PADDLE_GPU, Fault, Platform, compatibility
from bot.patterns import contains
from bot.report import data
from bot.report.model import Architecture, Build, Report, System
from bot.rules import releases as versions

# After these errors, the version in the report is the one that was asked for.
_NOT_INSTALLED = (
    r"(?i)(?:distribution found for|satisfies the requirement) paddlepaddle|paddlepaddle\S* is not a supported wheel"
    r"|No module named .paddle['\"]"
)
_ON_A_GPU = r"(?i)\b(?:cuda|cudnn|cublas|nccl|gpu\b)"
_ON_A_CPU = r"(?i)onednn|mkldnn"
_DEVICES_ON_ARM = ("apple-silicon", "jetson", "rockchip")
_PRODUCTS_WITHOUT_PIP = ("cpp", "lite", "js")


@dataclass(frozen=True)
class Machine:
    """What a report shows of the machine. `error` is the text of its error, and `causes` the rules it has matched."""

    report: Report
    error: str = ""
    causes: frozenset[str] = frozenset()

    @cached_property
    def platforms(self) -> tuple[Platform, ...]:
        """The platforms on which advice has to work. A rare one counts only if the report shows it."""
        environment = self.report.environment
        system, architecture = environment.os, environment.architecture
        if environment.device in _DEVICES_ON_ARM:
            architecture = "arm64"
        if system is None and environment.device == "apple-silicon":
            system = "macos"
        return _platforms(system, architecture)

    @property
    def python(self) -> str | None:
        return self.report.environment.python_version

    @property
    def uses_official_wheels(self) -> bool:
        """Whether the wheels in our table are the ones that this reporter could install."""
        environment = self.report.environment
        return environment.device in (None, "apple-silicon") and environment.product not in _PRODUCTS_WITHOUT_PIP

    @cached_property
    def build(self) -> Build | None:
        """The package of Paddle that the reporter uses, or would want for their machine."""
        environment = self.report.environment
        if self.platforms[0].startswith("macos"):
            return "cpu"
        if environment.paddle_build:
            return environment.paddle_build
        if PADDLE_GPU in self.report.packages or self.capability or self.cuda_hint or environment.cards:
            return "gpu"
        if "gpu_model" in self.report.mentioned or contains(_ON_A_GPU, self.error):
            return "gpu"
        return "cpu" if PADDLE in self.report.packages or contains(_ON_A_CPU, self.error) else None

    @cached_property
    def capability(self) -> Version | None:
        return _number(self.report.environment.capability)

    @cached_property
    def driver(self) -> Version | None:
        """The newest CUDA that the driver supports."""
        environment = self.report.environment
        if environment.driver_cuda_version or not environment.driver_version:
            return _number(environment.driver_cuda_version)
        major = Version(environment.driver_version).major
        reached = [cuda for oldest, cuda in compatibility().drivers.cuda.items() if oldest <= major]
        return max(map(Version, reached), default=None)

    @cached_property
    def toolkit(self) -> Version | None:
        return _number(self.report.environment.cuda_version)

    @cached_property
    def wheel_cuda(self) -> Version | None:
        return _number(self.report.environment.wheel_cuda_version)

    @property
    def cuda_hint(self) -> Version | None:
        """A CUDA that the driver supports, or can be presumed to."""
        return self.driver or self.toolkit or self.wheel_cuda

    @property
    def has_paddle(self) -> bool:
        return not contains(_NOT_INSTALLED, self.error)

    @property
    def has_both_packages(self) -> bool:
        return {PADDLE, PADDLE_GPU} <= self.report.packages.keys()

    @cached_property
    def suite_package(self) -> str | None:
        suite = self.report.environment.suite
        return data.suites().packages[suite][0] if suite else None

    @cached_property
    def installed(self) -> Versions:
        stated = {name: text for name, text in self.report.packages.items() if not name.startswith(PADDLE)}
        if self.suite_package and self.report.environment.suite_version:
            stated.setdefault(self.suite_package, self.report.environment.suite_version)
        found = {name: versions.readings(text, 3) for name, text in stated.items()}
        if self.has_paddle:
            found[PADDLE] = versions.paddle_readings(self.report)
        return {name: readings for name, readings in found.items() if readings}

    @cached_property
    def first_without_used_api(self) -> Version | None:
        """The first release of Paddle that lacks an API which the reporter's code uses."""
        return versions.first_without_used_api(self.report)

    @cached_property
    def conflicts(self) -> tuple[str, ...]:
        """The ids of the needs that the stated versions break."""
        # A log's layout tells which Paddle printed it, which may be a copy inside another product.
        is_stated = self.report.environment.paddle_version is not None
        stated = {name: found for name, found in self.installed.items() if is_stated or name != PADDLE}
        if len(stated) < 2:
            return ()
        return tuple(need.id for need in constraints() if need.id and need.is_broken(stated, self.platforms))

    def fault_of(self, release: Version, build: Build) -> Fault | None:
        """A known fault that this reporter would meet in a release of Paddle."""
        for fault in compatibility().faults:
            if versions.all_within([release], fault.releases) and self._meets(fault, build):
                return fault
        return None

    def _meets(self, fault: Fault, build: Build) -> bool:
        if fault.build not in (None, build):
            return False
        if fault.suites and self.report.environment.suite not in fault.suites:
            return False
        if fault.platforms and set(fault.platforms).isdisjoint(self.platforms):
            return False
        if fault.systems and not self._runs_on_a_system_of(fault):
            return False
        return not fault.causes or not self.causes.isdisjoint(fault.causes)

    def _runs_on_a_system_of(self, fault: Fault) -> bool:
        # Someone who has such a release running names only the host of their container.
        if versions.all_within(self.installed.get(PADDLE, ()), fault.releases):
            return False
        return any(system.regex.search(self.report.text) for system in fault.systems)


def _platforms(system: System | None, architecture: Architecture | None) -> tuple[Platform, ...]:
    if system == "macos":
        prefix = f"macos-{architecture or ''}"
    elif architecture == "arm64":
        prefix = f"{system or 'linux'}-arm64"
    elif system:
        prefix = f"{system}-x86_64"
    else:
        return "linux-x86_64", "windows-x86_64"
    return tuple(platform for platform in PLATFORMS if platform.startswith(prefix))


def _number(text: str | None) -> Version | None:
    return Version(text) if text else None
