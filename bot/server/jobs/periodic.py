"""A thread that repeats one chore until the service stops."""

import logging
import threading
from collections.abc import Callable

import sqlalchemy as sa

from bot.server.storage.database import explain

log = logging.getLogger(__name__)


def repeat(name: str, chore: Callable[[], None], seconds: float, stopping: threading.Event) -> threading.Thread:
    """Do the chore now, and again `seconds` after each time. No failure ends the thread."""

    def loop() -> None:
        outage = False
        while not stopping.is_set():
            try:
                chore()
                outage = False
            except sa.exc.SQLAlchemyError as error:
                if not outage:
                    log.warning("%s cannot use the database: %s", name, explain(error))
                outage = True
            except Exception:
                if not stopping.is_set():
                    log.exception("%s failed", name)
            stopping.wait(seconds)

    thread = threading.Thread(target=loop, name=name, daemon=True)
    thread.start()
    return thread
