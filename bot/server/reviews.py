"""The server's reviews: one for each report, a limited number a day, and no job waits for one."""

import logging
import threading
import time

import sqlalchemy as sa

from bot.diagnosis.model import Review
from bot.github.errors import RetryLater
from bot.github.refs import IssueRef
from bot.review.request import Request
from bot.review.settings import ModelSettings
from bot.review.verdict import ask_model
from bot.server import metrics
from bot.server.storage.database import explain
from bot.server.storage.schema import repositories, reviews

log = logging.getLogger(__name__)

_DAY = 24 * 3600
# Long past the three days in which an issue may get its first answer. After that, its comment holds the verdict.
_KEEP_SECONDS = 30 * _DAY
_FIRST_WAIT = 1
# For storing a verdict that came at the deadline.
_GRACE = 1


class StoredReviews:
    """All that it knows is in the database, so any process may take up an issue that another began."""

    def __init__(self, engine: sa.Engine, settings: ModelSettings) -> None:
        self._engine, self._settings = engine, settings

    def review(self, issue: IssueRef, request: Request) -> Review | None:
        """The verdict, or None if there is to be none. Raises RetryLater while the model is at work."""
        with self._engine.connect() as connection:
            row = connection.execute(sa.select(reviews).filter_by(**_key(issue, request))).first()
        if row is None:
            if not self._begin(issue, request):
                return None
            raise RetryLater("waiting for the model", _FIRST_WAIT)
        if row.verdict is not None:
            return Review.model_validate_json(row.verdict) if row.verdict else None
        waited = time.time() - row.asked_at
        left = self._settings.triage_model_seconds + _GRACE - waited
        if left <= 0:
            return None  # The process that asked has died.
        # Each return costs requests to GitHub, so a slow model is polled ever more slowly.
        raise RetryLater("waiting for the model", min(max(waited / 2, _FIRST_WAIT), left))

    def _begin(self, issue: IssueRef, request: Request) -> bool:
        """Record the request and send it, unless the repository has had its share."""
        now, ours = time.time(), reviews.c.repository_id == issue.repository.id
        with self._engine.begin() as connection:
            # A write to the repository's row makes other processes count after us.
            lock = repositories.update().where(repositories.c.id == issue.repository.id)
            connection.execute(lock.values(name=repositories.c.name))
            connection.execute(reviews.delete().where(ours, reviews.c.asked_at < now - _KEEP_SECONDS))
            asked = connection.execute(sa.select(sa.func.count()).where(ours, reviews.c.asked_at > now - _DAY))
            if asked.scalar_one() >= self._settings.triage_model_daily_limit:
                log.warning("%s: not reviewed: TRIAGE_MODEL_DAILY_LIMIT is spent", issue)
                metrics.reviews.labels("over_limit").inc()
                return False
            connection.execute(reviews.insert().values(asked_at=now, **_key(issue, request)))
        # A thread each: a stalled service would fill a pool of any size. The deadline bounds how many there are.
        threading.Thread(target=self._ask, args=(issue, request), name="review", daemon=True).start()
        return True

    def _ask(self, issue: IssueRef, request: Request) -> None:
        attempt = ask_model(self._settings, request)
        metrics.count_review(attempt)
        if attempt.problem:
            log.warning("%s: no verdict: %s", issue, attempt.problem)
        verdict = attempt.review.model_dump_json() if attempt.review else ""
        try:
            with self._engine.begin() as connection:
                connection.execute(reviews.update().filter_by(**_key(issue, request)).values(verdict=verdict))
        except sa.exc.SQLAlchemyError as error:
            log.warning("%s: the verdict is lost: %s", issue, explain(error))


def _key(issue: IssueRef, request: Request) -> dict[str, object]:
    return {"repository_id": issue.repository.id, "number": issue.number, "report_digest": request.report_digest}
