"""The reactions on comments, of which no webhook tells."""

from collections.abc import Sequence

from bot.github.client import Api
from bot.github.graphql import queries
from bot.github.graphql.client import GraphQLClient
from bot.github.graphql.nodes import Reacted, ReactionNode

# The most ids that `nodes` takes.
COMMENTS_A_REQUEST = 100


def read_reactions(api: Api, ids: Sequence[str]) -> dict[str, list[ReactionNode]]:
    """The reactions on each of these comments that can be read, by node id."""
    client = GraphQLClient(api, pause=True)
    comments, _ = client.send(queries.REACTIONS, ids=list(ids)).read_nodes(Reacted)
    return {
        comment.id: list(client.read_all(queries.MORE_REACTIONS, comment.id, comment.reactions)) for comment in comments
    }
