"""What holds in a repository. Where its settings may ask for a dry run and cannot be read, nothing is written."""

import logging
from dataclasses import dataclass, field
from functools import cached_property

from bot.diagnosis.model import NEEDS_HUMAN, NEEDS_INFO
from bot.github import models
from bot.github.cache import LockedTTLCache
from bot.github.client import Api, GitHub
from bot.github.errors import Permanent
from bot.github.refs import Mode, Repository
from bot.github.repositories import NotAFile, read_file
from bot.rules.catalog import Catalog
from bot.triage.config import PATH, Config, ConfigError, config_warnings, label_names, may_mean_dry_run, parse_config
from bot.triage.repository.team_rules import TeamRuleLoader

log = logging.getLogger(__name__)

_MOST_REPOSITORIES = 4096
_KEPT_SECONDS = 300
_A_DAY = 86400


@dataclass(frozen=True)
class Policy:
    """A repository's rules, and its file and TRIAGE_MODE put together."""

    catalog: Catalog
    mode: Mode
    config: Config = field(default_factory=Config)
    # Why the settings cannot be used. The mode is then `dry-run`, unless the file is known not to ask for one.
    broken: str | None = None
    # What is wrong with the file or the rules, but no reason to stop.
    warnings: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """What the bot does here, for the log and for `check`."""
        if not self.broken:
            return f"mode {self.mode}"
        return f"{'writes nothing' if self.mode == 'dry-run' else 'diagnoses nothing'}: {self.broken}"

    @cached_property
    def label_ids(self) -> dict[str, str]:
        """Every label that we might add: its name here in lower case, and the id of its family or its fixed name."""
        return {name.lower(): label_id for label_id, name in label_names(self.config, self.catalog).items()}

    def has_waiting_label(self, issue: models.Issue) -> bool:
        """Whether the issue has a label that a reply can take off."""
        return any(self.label_ids.get(label.name.lower()) in (NEEDS_INFO, NEEDS_HUMAN) for label in issue.labels)


class Policies:
    """Reads each repository's policy, and remembers it for a while."""

    def __init__(self, github: GitHub, catalog: Catalog) -> None:
        self._github, self._catalog = github, catalog
        self._team_rules = TeamRuleLoader(catalog)
        self._policies: LockedTTLCache[int, Policy] = LockedTTLCache(_MOST_REPOSITORIES, _KEPT_SECONDS)
        self._logged: LockedTTLCache[int, tuple[str, ...]] = LockedTTLCache(_MOST_REPOSITORIES, _A_DAY)

    def get(self, repository: Repository, *, fresh: bool = False) -> Policy:
        policy = None if fresh else self._policies.get(repository.id)
        if policy is None:
            policy = self._policies.put(repository.id, self.read(repository))
            self._log_changes(repository, policy)
        return policy

    def read(self, repository: Repository) -> Policy:
        """The policy as GitHub has it now. A failure that may pass is raised, and so never taken for an absent file."""
        try:
            return self.read_through(self._github.api(repository), repository.name)
        except NotAFile as error:
            return Policy(self._catalog, "dry-run", broken=str(error))
        except Permanent as error:
            if error.status != 403:
                raise
            return Policy(self._catalog, "dry-run", broken=f"the bot needs read access to Contents ({error})")

    def read_through(self, api: Api, repository: str) -> Policy:
        """The same, with every failure raised."""
        default = self._github.settings.triage_mode
        rules = self._team_rules.load(api, repository)
        data = read_file(api, repository, PATH) or b""
        warnings = [f"rule left out: {problem}" for problem in rules.problems]
        try:
            config = parse_config(data, rules.catalog)
        except ConfigError as error:
            mode = "dry-run" if may_mean_dry_run(data) else default
            return Policy(rules.catalog, mode, broken=f"{PATH}: {error}", warnings=tuple(warnings))

        warnings += [f"{PATH}: {warning}" for warning in config_warnings(config, rules.catalog)]
        mode = default if default == "dry-run" else config.mode or default
        return Policy(rules.catalog, mode, config, warnings=tuple(warnings))

    def _log_changes(self, repository: Repository, policy: Policy) -> None:
        lines = (policy.summary, *policy.warnings)
        if self._logged.get(repository.id) == lines:
            return
        self._logged.put(repository.id, lines)
        log.log(logging.WARNING if policy.broken else logging.INFO, "%s: %s", repository.name, policy.summary)
        for warning in policy.warnings:
            log.warning("%s: %s", repository.name, warning)
