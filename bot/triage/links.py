"""Check on GitHub what a reply links to. The index may be minutes old, and a posted comment months."""

import logging
from collections.abc import Sequence

from bot.diagnosis.related import RelatedThread
from bot.github.client import Api
from bot.github.errors import GitHubError, Permanent
from bot.github.graphql.client import NoGraphQL
from bot.github.graphql.threads import read_threads
from bot.github.issues import IssueApi, read_issue
from bot.github.refs import IssueRef, Repository
from bot.github.repositories import read_repository
from bot.history.entries import entry_of, query_of
from bot.history.related import related_thread
from bot.history.threads import PastThread
from bot.report.model import Report
from bot.triage.past import past_issue, past_thread

log = logging.getLogger(__name__)


def current_links(
    api: Api, repository: Repository, links: Sequence[RelatedThread], report: Report
) -> list[RelatedThread]:
    """Those of the threads that a reply in `repository` may link to, each with the fix that it has now."""
    query = query_of("", report)
    current = []
    for link, thread in zip(links, _read(api, repository, links), strict=True):
        if thread is None:
            continue
        entry = entry_of(thread)
        now = related_thread(entry, query, link).model_copy(update={"repository": link.repository})
        # A thread may have been sure only for its saved answer.
        was_unsaved = link.is_saved_answer and not now.is_saved_answer
        if not now.bait and not was_unsaved:
            current.append(now)
    return current


def _read(api: Api, repository: Repository, links: Sequence[RelatedThread]) -> list[PastThread | None]:
    """Each thread, or None if it is gone, or is another repository's and not public."""
    keys = [(link.repository or repository.name, link.number) for link in links]
    try:
        found = read_threads(api, keys)
    except GitHubError as error:
        # GraphQL has limits and outages of its own, and an answer should not wait for them.
        if not isinstance(error, NoGraphQL) and any(link.kind == "discussion" for link in links):
            raise
        return [_read_over_rest(api, repository, link) for link in links]
    visible = {
        key: past_thread(api, whole)
        for key, whole in found.items()
        if whole.thread.repository.is_public or whole.thread.repository.id == repository.id
    }
    return [visible.get(key) for key in keys]


def _read_over_rest(api: Api, repository: Repository, link: RelatedThread) -> PastThread | None:
    try:
        if link.repository.lower() not in ("", repository.name.lower()):
            home = read_repository(api, link.repository)
            if home.private and home.id != repository.id:
                return None
            repository = Repository(name=home.full_name, id=home.id)
        ref, issue = read_issue(api, IssueRef(repository=repository, number=link.number))
        thread = past_issue(IssueApi(api, ref, login=""), issue)
    except Permanent as error:
        log.info("%s#%d is no longer linked: %s", link.repository or repository.name, link.number, error)
        return None
    # REST does not tell which pull request closed an issue, and one that was merged stays so.
    if link.fix and link.fix.basis == "pull_request" and not thread.is_open:
        return thread.model_copy(update={"closing_pull_request_url": link.fix.url})
    return thread
