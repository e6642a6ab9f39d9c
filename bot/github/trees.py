"""The files of a repository's default branch in bulk: their list by REST, and their texts by GraphQL."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from bot.github import models
from bot.github.client import Api
from bot.github.errors import Transient
from bot.github.graphql import queries
from bot.github.graphql.client import GraphQLClient, PageSize
from bot.github.graphql.nodes import BlobNode, CommitNode

_BLOBS_A_REQUEST = 100
_SYMBOLIC_LINK = "120000"


class TreeSource:
    """One repository's files."""

    def __init__(self, api: Api, client: GraphQLClient, repository: str) -> None:
        self._api = api
        self._client = client
        self._repository = repository
        self._owner, _, self._name = repository.partition("/")
        self._batch_size = PageSize(_BLOBS_A_REQUEST)

    def head(self) -> CommitNode | None:
        """None if the repository is empty, or its content is not ours to read."""
        result = self._client.send(queries.HEAD, owner=self._owner, name=self._name)
        return result.read(CommitNode, "repository", "defaultBranchRef", "target")

    def files(self, sha: str, folder: str = "") -> Iterator[tuple[str, models.TreeItem]]:
        """Each file in a tree, at any depth, with its path."""
        address = f"/repos/{self._repository}/git/trees/{sha}"
        tree = self._api.get(address, recursive="true").read(models.Tree)
        # A list that is too long is cut anywhere, so each subfolder is then asked for by itself.
        items = self._api.get(address).read(models.Tree).tree if tree.truncated else tree.tree
        for item in items:
            if item.type == "blob" and item.mode != _SYMBOLIC_LINK:
                yield folder + item.path, item
            elif item.type == "tree" and tree.truncated:
                yield from self.files(item.sha, f"{folder}{item.path}/")

    def texts(self, shas: Mapping[str, str]) -> Iterator[dict[str, str]]:
        """A request's worth at a time, by path. A file that is binary, or that GitHub cut off, counts as empty."""
        left = dict(shas)
        while left:
            texts = self._batch_size.request(partial(self._read_batch, left), len(left))
            for path in texts:
                del left[path]
            yield texts

    def _read_batch(self, shas: Mapping[str, str], size: int) -> dict[str, str]:
        paths = {f"blob{position}": path for position, path in enumerate(islice(shas, size))}
        variables = {alias: shas[path] for alias, path in paths.items()}
        result = self._client.send(queries.blobs(len(paths)), owner=self._owner, name=self._name, **variables)
        blobs = {path: result.read(BlobNode, "repository", alias) for alias, path in paths.items()}
        if not all(blobs.values()):
            raise Transient(f"GitHub did not show every file of {self._repository} that it had listed")
        return {path: "" if blob.is_truncated else blob.text for path, blob in blobs.items() if blob}
