"""Which of several logs has the root error. When one worker of a launch dies, all the others fail too."""

from enum import IntEnum

from bot.patterns import contains
from bot.report.errors.finder import Error
from bot.report.errors.formats import Rank
from bot.report.parts import read_part

_PEER_DIED = (
    r"(?i)remote process|\bby (?:remote )?peer|broken pipe|TCP (?:receive|send)|connection (?:closed|refused|reset)"
    r"|abort signal|SIGABRT|Error: Aborted|non-zero exit status|watchdog|timed? ?out\b"
)
_COMMUNICATION = r"(?i)\b(?:[nbhx]k?ccl|gloo|socket|TCPStore|ProcessGroup|barrier|all_?reduce|collective)"
# The rest of a message may be hints, which name every cause that there could be.
_MESSAGE_START = 200


class _Culprit(IntEnum):
    """Whose fault an error seems to be."""

    NOT_FATAL = 0
    A_PEERS = 1
    ANY_WORKERS = 2
    ITS_OWN = 3


Blame = tuple[int, int]
BLAMELESS: Blame = (_Culprit.NOT_FATAL, -1)


def blame_of(log: str) -> Blame:
    """How likely a log is to hold the root error. It means something only beside another log's."""
    return max(((_culprit(error), error.rank) for error in read_part(log, "file").errors), default=BLAMELESS)


def _culprit(error: Error) -> _Culprit:
    message = error.text.partition("[Hint")[0][:_MESSAGE_START]
    if error.rank < Rank.SECONDARY:
        return _Culprit.NOT_FATAL
    if contains(_PEER_DIED, message):
        return _Culprit.A_PEERS
    return _Culprit.ANY_WORKERS if contains(_COMMUNICATION, message) else _Culprit.ITS_OWN
