"""Reads the 👍 and 👎 on our answers, of which no webhook tells."""

from collections.abc import Iterable, Iterator

from bot.github.client import Api
from bot.github.graphql import nodes
from bot.github.graphql.comments import COMMENTS_A_REQUEST, read_reactions
from bot.history.index.batches import batches
from bot.history.index.store import IndexedRepository
from bot.server.feedback.store import AnswerStore
from bot.triage.thread.feedback import Verdict

_VERDICTS: dict[str, Verdict] = {"THUMBS_UP": "helped", "THUMBS_DOWN": "not_helped"}


def poll_reactions(
    api: Api, answers: AnswerStore, history: IndexedRepository, min_seconds: float | None = None
) -> Iterator[int]:
    """Poll the answers that are due, or all if `min_seconds` is None. Yields how many are done after each request."""
    done = 0
    for batch in batches(answers.to_poll(history, min_seconds), COMMENTS_A_REQUEST):
        verdicts = {node_id: _verdicts(reactions) for node_id, reactions in read_reactions(api, batch).items()}
        answers.record_reactions(history, batch, verdicts)
        done += len(batch)
        yield done


def _verdicts(reactions: Iterable[nodes.ReactionNode]) -> dict[str, Verdict]:
    """By login. Whoever gave both thumbs has changed their mind, and the later one counts."""
    return {
        reaction.user.login.lower(): _VERDICTS[reaction.content]
        for reaction in sorted(reactions, key=lambda reaction: reaction.created_at)
        if reaction.user and reaction.content in _VERDICTS
    }
