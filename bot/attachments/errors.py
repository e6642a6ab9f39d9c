"""Why a download, a log or a picture gives no text."""

from bot.report.model import FileProblem


class InputError(Exception):
    """An unusable file. The text is a clause that follows the file's name; `reason` picks a reply's phrase."""

    def __init__(self, clause: str, reason: FileProblem = "unreadable") -> None:
        super().__init__(clause)
        self.reason = reason
