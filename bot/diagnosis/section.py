"""A section of a repository's docs. History finds them; a reply only links to them."""

from bot.base import Frozen
from bot.report.model import Language


class Section(Frozen):
    """What stands under one heading, or one entry of a FAQ. Its secrets are masked, but nothing in it is escaped."""

    path: str
    heading: str
    # The headings that it stands under, outermost first.
    parents: tuple[str, ...] = ()
    url: str
    # That of its page.
    language: Language
    # In a search's result, only the part that matched.
    text: str

    def public(self) -> dict[str, str]:
        """The JSON that programs read."""
        return {"path": self.path, "heading": self.heading, "url": self.url}
