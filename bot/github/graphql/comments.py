"""What happens to a comment with no webhook to tell of it: reactions, and being hidden."""

from collections.abc import Sequence

from bot.github.client import Api
from bot.github.graphql import nodes, queries
from bot.github.graphql.client import read_all, read_nodes

# The most ids that `nodes` takes.
COMMENTS_A_REQUEST = 100


def read_reactions(api: Api, ids: Sequence[str]) -> dict[str, list[nodes.Reaction]]:
    """The reactions on each of these comments that can be read, by node id."""
    comments = read_nodes(api, queries.REACTIONS, ids, nodes.Reacted, partial=True)
    return {
        comment.id: list(read_all(api, queries.MORE_REACTIONS, comment.id, comment.reactions)) for comment in comments
    }


def visible_comments(api: Api, ids: Sequence[str]) -> set[str]:
    """The ids of those comments that are known to be neither hidden nor deleted."""
    comments = read_nodes(api, queries.VISIBLE_COMMENTS, ids, nodes.Hideable, partial=True)
    return {comment.id for comment in comments if comment.is_visible}
