"""The rules that a repository keeps in `.github/paddle-triage/`. They hold in that repository alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.github.cache import LockedTTLCache
from bot.github.client import Api
from bot.github.models import FolderItem
from bot.github.repositories import list_folder, read_file
from bot.rules.catalog import Catalog, RuleProblem, with_rules
from bot.rules.files import LAYOUT, is_rule_file, is_skipped
from bot.rules.untrusted import FOLDER, MOST_FILES, folder_problem

_MOST_REPOSITORIES = 64
_A_DAY = 86400


@dataclass(frozen=True)
class TeamRules:
    """A repository's catalog, and why any of its files was left out."""

    catalog: Catalog
    problems: Sequence[RuleProblem] = ()


class TeamRuleLoader:
    """Reads a repository's files again only when its folder has changed."""

    def __init__(self, base: Catalog) -> None:
        self._base = base
        self._loaded: LockedTTLCache[tuple[str, tuple[FolderItem, ...]], TeamRules] = LockedTTLCache(
            _MOST_REPOSITORIES, _A_DAY
        )

    def load(self, api: Api, repository: str) -> TeamRules:
        # A subfolder's item holds the hash of all that is in it.
        items = list_folder(api, repository, FOLDER)
        if not items:
            return TeamRules(self._base)
        return self._loaded.get_or_load((repository, items), lambda: self._read(api, repository, items))

    def _read(self, api: Api, repository: str, items: tuple[FolderItem, ...]) -> TeamRules:
        root = Path(FOLDER)
        folders = [item for item in items if item.type == "dir"]
        if len(folders) > MOST_FILES:
            return TeamRules(self._base, [RuleProblem(root, "", f"has over {MOST_FILES} folders")])
        inner = [item for folder in folders for item in list_folder(api, repository, folder.path)]
        sizes = {Path(item.path): item.size for item in (*items, *inner) if item.type == "file"}
        wanted = {path: size for path, size in sizes.items() if is_rule_file(path, root)}
        if problem := folder_problem(wanted, root):
            return TeamRules(self._base, [problem])
        files = {path: read_file(api, repository, path.as_posix()) or b"" for path in wanted}
        catalog, problems = with_rules(self._base, files, "repository")
        skipped = [RuleProblem(path, "", LAYOUT) for path in sizes if is_skipped(path, root)]
        return TeamRules(catalog, [*problems, *skipped[:MOST_FILES]])
