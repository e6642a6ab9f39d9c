"""Brings one repository's stored docs up to date, in steps after any of which it can be stopped and resumed."""

from collections.abc import Callable, Iterator

from bot.github.graphql.client import GraphQLClient
from bot.github.refs import Repository
from bot.github.trees import TreeSource
from bot.history.docs.paths import DocsPaths, within_limits
from bot.history.docs.store import DocsStore
from bot.history.index.store import HistoryStore
from bot.review.settings import is_model_set
from bot.triage.update import Triage


def sync_docs(
    triage: Triage, store: HistoryStore, repository: Repository, warn: Callable[[str], None]
) -> Iterator[int]:
    """Yields how many pages it has read. Only a model picks a section, so without one it asks GitHub nothing."""
    history = store.with_id(repository.id)
    if history is None or not is_model_set():
        return
    policy = triage.policy(repository)
    if policy.broken or not policy.config.allows_model(private=not history.is_public):
        return
    api = triage.github.api(repository)
    source = TreeSource(api, GraphQLClient(api, pause=True), history.name)
    yield from _refresh(source, DocsStore(store.engine, history), policy.config.docs_paths(), warn)


def _refresh(source: TreeSource, docs: DocsStore, paths: DocsPaths, warn: Callable[[str], None]) -> Iterator[int]:
    head = source.head()
    if head is None:
        docs.keep_only({})
        return
    version = f"{head.tree.oid} {paths}"
    if docs.is_complete(version):
        return
    files = {path: file for path, file in source.files(head.tree.oid) if path in paths}
    kept, warnings = within_limits({path: file.size for path, file in files.items()})
    shas = {path: files[path].sha for path in kept}
    done = 0
    for texts in source.texts({path: shas[path] for path in docs.keep_only(shas)}):
        docs.save(texts.items(), shas, f"{head.repository.url}/blob/{head.oid}")
        done += len(texts)
        yield done
    docs.mark_complete(version)
    for warning in warnings:
        warn(f"docs: {warning}")
