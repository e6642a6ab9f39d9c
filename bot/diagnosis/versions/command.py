"""The shell lines that carry out a plan. They run as they are in bash, cmd and PowerShell."""

from collections.abc import Iterator, Sequence

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot.diagnosis.versions.packages import Release, releases
from bot.diagnosis.versions.plan import InstallPlan
from bot.diagnosis.versions.tables import PADDLE, PADDLE_GPU
from bot.rules.releases import all_within

# Old code is best tested on the Python of its time, and each library has wheels for this one.
_SAFEST_PYTHON = "3.10"


def command_lines(plan: InstallPlan, requirements: Sequence[Requirement]) -> Iterator[str]:
    if plan.in_new_environment:
        python = _SAFEST_PYTHON if _SAFEST_PYTHON in plan.pythons else plan.pythons[-1]
        yield f"conda create -y -n paddle-py{python} python={python}"
        yield f"conda activate paddle-py{python}"
    elif _must_uninstall(plan):
        yield f"python -m pip uninstall -y {PADDLE} {PADDLE_GPU}"
    extras: dict[str, str] = {
        canonicalize_name(requirement.name): ",".join(sorted(requirement.extras)) for requirement in requirements
    }
    ranges = {name: _range(release, plan) for name, release in plan.chosen.items() if name != PADDLE}
    ranges |= plan.unlisted
    words = [_argument(name, extras.get(name), allowed) for name, allowed in ranges.items()]
    if plan.paddle:
        words = [_paddle_argument(plan.paddle), *words, *_sources(plan.paddle, plan, is_alone=not words)]
    # pip leaves a package alone that is installed and has no range.
    upgrade = ["-U"] if "" in plan.unlisted.values() else []
    yield " ".join(["python -m pip install", *upgrade, *words])


def _must_uninstall(plan: InstallPlan) -> bool:
    """The CPU and GPU packages share a folder, and pip does not tell two builds of one release apart."""
    machine, wheel = plan.machine, plan.paddle
    if wheel is None or not machine.has_paddle:
        return False
    if machine.has_both_packages:
        return True
    stated = machine.report.environment.paddle_build
    if wheel.cuda is None:
        return stated == "gpu" or wheel.version in machine.installed.get(PADDLE, ())
    return stated != "gpu" or wheel.version in machine.installed.get(PADDLE, [wheel.version])


def _range(release: Release, plan: InstallPlan) -> str:
    """The rule's own range, if pip would take the chosen release from it."""
    allowed = plan.wanted.get(release.package)
    if allowed and not release.version.is_prerelease:
        within = (other.version for other in releases()[release.package] if all_within([other.version], allowed))
        if release.version == max(version for version in within if not version.is_prerelease):
            return allowed
    return f"=={release.version}"


def _argument(package: str, extras: str | None, allowed: str) -> str:
    lower_bound_first = sorted(allowed.split(","), reverse=True)
    text = package + (f"[{extras}]" if extras else "") + ",".join(lower_bound_first)
    return f'"{text}"' if set(text) & set("<>[*!") else text


def _paddle_argument(wheel: Release) -> str:
    suffix = wheel.build.suffix if wheel.build else ""
    return f"{PADDLE_GPU if wheel.cuda else PADDLE}=={wheel.version}{suffix}"


def _sources(wheel: Release, plan: InstallPlan, *, is_alone: bool) -> Iterator[str]:
    build = wheel.build
    if build and build.index:
        # Paddle's index has what Paddle needs, but not the suites.
        yield f"-i {build.index}" if is_alone else f"--extra-index-url {build.index}"
    if build and build.links:
        for platform in plan.machine.platforms:
            yield "-f " + build.links.format(system=platform.partition("-")[0])
