"""A case: one script that fails on one release of Paddle, and passes with `--fixed`."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tools.lab.environments import RELEASES, ROOT, LabError, build
from tools.lab.recording import neutral
from tools.lab.running import OCR, Run, run_python

SCRIPTS = Path(__file__).parent / "cases"
RECORDINGS = ROOT / "fixtures" / "lab"


@dataclass(frozen=True)
class Case:
    script: Path
    release: str
    # Another release, where the fix is to install that one.
    fixed_on: str

    @property
    def cause(self) -> str:
        return self.script.stem

    @property
    def name(self) -> str:
        return f"{self.cause}-{self.release}"

    @property
    def recording(self) -> Path:
        return RECORDINGS / f"{self.name}.txt"

    def run(self, *, fixed: bool) -> Run:
        """Run the script in an empty home, as `train.py`: its own name would give the cause away."""
        release = self.fixed_on if fixed else self.release
        python = build(release)
        has_ocr = RELEASES[release].has_ocr
        with tempfile.TemporaryDirectory() as temporary:
            home = Path(temporary).resolve()
            project = home / "project"
            if has_ocr:
                shutil.copytree(ocr_project(python), project)
            project.mkdir(exist_ok=True)
            shutil.copy(self.script, project / "train.py")
            arguments = ["train.py", "--fixed"] if fixed else ["train.py"]
            run = run_python(python, arguments, project, home, offline=has_ocr)
        folders = {home: "/home/user", python.parents[1]: "/home/user/venv", python.resolve().parents[1]: "/usr"}
        return Run(run.status, neutral(run.output, folders))


@cache
def ocr_project(python: Path) -> Path:
    """A folder with the tiny models, made afresh once in each run of the lab."""
    project = python.parents[1] / "project"
    shutil.rmtree(project, ignore_errors=True)
    project.mkdir()
    shutil.copy(OCR / "local_models.py", project)
    run = run_python(python, [str(OCR / "make_project.py")], project, python.parents[1], offline=True)
    if run.status:
        raise LabError(f"Could not make the tiny models:\n{run.output}")
    return project


def read_cases(script: Path) -> list[Case]:
    """A case for each release that the script's first line names."""
    header = re.match(r"# paddle:(.*)(?:\n# fixed on:(.*))?", script.read_text(encoding="utf-8"))
    releases = header[1].replace(",", " ").split() if header else []
    if not header or not releases or not set(releases) <= set(RELEASES):
        raise LabError(f"{script.name}: the first line must be `# paddle: ` and one or more of {', '.join(RELEASES)}")
    fixed_on = (header[2] or "").strip()
    if header[2] is not None and fixed_on not in RELEASES:
        raise LabError(f"{script.name}: `# fixed on: ` must name one of {', '.join(RELEASES)}")
    return [Case(script, release, fixed_on or release) for release in releases]


def all_cases() -> list[Case]:
    return [case for script in sorted(SCRIPTS.glob("*.py")) for case in read_cases(script)]
