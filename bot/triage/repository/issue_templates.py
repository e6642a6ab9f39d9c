"""Read a repository's issue templates, so that their wording is not taken for the reporter's."""

import logging

import yaml
from pydantic import BaseModel, Field

from bot.github.cache import LockedTTLCache
from bot.github.client import Api
from bot.github.errors import GitHubError
from bot.github.refs import Repository
from bot.github.repositories import list_folder, read_file
from bot.patterns import replace_all

log = logging.getLogger(__name__)

FOLDER = ".github/ISSUE_TEMPLATE"
MOST_FILES = 12
LARGEST_FILE = 32 << 10
_KEPT_SECONDS = 24 * 3600
_RETRY_SECONDS = 300
_FRONT_MATTER = r"(?s)^---\r?\n.*?\n---\r?\n"


class _Checkbox(BaseModel):
    label: str


class _Attributes(BaseModel):
    label: str = ""
    value: str | float = ""
    options: list[_Checkbox | str | float] = Field(default_factory=list, max_length=200)


class _Element(BaseModel):
    type: str
    attributes: _Attributes


class _IssueForm(BaseModel):
    body: list[_Element] = Field(max_length=100)


class IssueTemplates:
    """Each repository's templates, read once a day."""

    def __init__(self) -> None:
        self._bodies: LockedTTLCache[int, tuple[str, ...]] = LockedTTLCache(256, _KEPT_SECONDS)
        self._failed: LockedTTLCache[int, bool] = LockedTTLCache(256, _RETRY_SECONDS)

    def bodies(self, api: Api, repository: Repository) -> tuple[str, ...]:
        """The body that each template gives a new issue. None while GitHub fails: an answer must not wait for them."""
        if self._failed.get(repository.id):
            return ()
        try:
            return self._bodies.get_or_load(repository.id, lambda: _fetch(api, repository.name))
        except GitHubError as error:
            log.warning("cannot read the issue templates of %s: %s", repository.name, error)
            self._failed.put(repository.id, True)
            return ()


def _fetch(api: Api, repository: str) -> tuple[str, ...]:
    items = list_folder(api, repository, FOLDER)
    paths = [
        item.path for item in items if item.type == "file" and _is_template(item.path) and item.size <= LARGEST_FILE
    ]
    bodies = []
    for path in paths[:MOST_FILES]:
        content = read_file(api, repository, path) or b""
        bodies.append(body_of(path, content.decode("utf-8-sig", errors="replace")))
    return tuple(filter(None, bodies))


def _is_template(path: str) -> bool:
    return path.lower().endswith((".md", ".yml", ".yaml")) and not path.endswith("/config.yml")


def body_of(path: str, template: str) -> str:
    """The body of an issue whose author changed nothing. GitHub offers no form that is broken, so that has none."""
    if path.lower().endswith(".md"):
        return replace_all(_FRONT_MATTER, template)
    try:
        form = _IssueForm.model_validate(yaml.safe_load(template))
    except (yaml.YAMLError, ValueError, RecursionError):
        return ""
    lines = []
    # Markdown elements and placeholders are shown in the form only, and a dropdown's choice is an answer.
    for element in form.body:
        if element.type != "markdown":
            attributes = element.attributes
            boxes = [option.label for option in attributes.options if isinstance(option, _Checkbox)]
            lines += [f"### {attributes.label}", str(attributes.value), *boxes]
        # YAML's aliases can repeat a value without end.
        if sum(map(len, lines)) > LARGEST_FILE:
            return ""
    return "\n".join(lines)
