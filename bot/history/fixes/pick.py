"""Pick the comment that holds a thread's fix, by who stands behind it."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum

from bot.diagnosis.related import Fix, FixBasis
from bot.history.fixes.comments import CommentDigest

_MOST_ADDRESSED = 20


class Trust(IntEnum):
    """Who stands behind a fix, weakest first. No number of strangers adds up to a higher rank."""

    STRANGER = 1
    STRANGERS = 2
    # A maintainer advises it, or the reporter names the cause, with no word on how it went.
    UNCONFIRMED = 3
    MAINTAINER_CONFIRMED = 4
    REPORTER_CONFIRMED = 5
    MERGED = 6
    REPORTER_SOLVED = 7
    ACCEPTED = 8


@dataclass(frozen=True)
class Conversation:
    """A thread's comments, oldest first, and its state."""

    comments: Sequence[CommentDigest]
    reporter: str | None
    # None where an export does not tell.
    is_open: bool | None
    pull_request_url: str | None = None

    @property
    def is_closed(self) -> bool:
        return self.is_open is False

    def is_reporter(self, author: str | None) -> bool:
        """Two deleted accounts are not one person."""
        return author is not None and author == self.reporter


@dataclass
class _Offer:
    """A comment that may be the fix, and what later comments said of it."""

    comment: CommentDigest
    # What it is worth if nobody replies. None for a hint or a guess.
    own_trust: Trust | None
    # By author, since a person counts once.
    confirmations: dict[str | None, CommentDigest] = field(default_factory=dict)
    refuted: bool = False


def pick_fix(conversation: Conversation, error_names: Set[str] = frozenset()) -> Fix | None:
    """The most trusted fix, or None. `error_names` are the packages that the error of whoever gets it names."""
    if saved := saved_answer(conversation, error_names):
        return saved
    offers = _offers(conversation)
    fixes = []
    for offer in offers:
        is_safe = offer.comment.sources <= error_names
        if is_safe and offer.comment.url and (standing := _standing(offer, conversation)):
            fixes.append((standing[0], Fix(url=offer.comment.url, basis=standing[1])))
    if conversation.pull_request_url:
        fixes.append((Trust.MERGED, Fix(url=conversation.pull_request_url, basis="pull_request")))
    if any(map(_is_maintainers_advice, offers)):
        fixes = [(trust, fix) for trust, fix in fixes if trust > Trust.STRANGERS]
    # Of equals the later one, which was written knowing the earlier.
    return max(reversed(fixes), key=lambda pair: pair[0])[1] if fixes else None


def saved_answer(conversation: Conversation, error_names: Set[str]) -> Fix | None:
    """The last comment that a maintainer saved. A pin vouches for no outsider's download, nor for a later edit."""
    for comment in reversed(conversation.comments):
        if not (comment.is_saved and comment.url):
            continue
        if not comment.by_maintainer and _edited_since(comment, comment.pinned_at):
            continue
        if _with_relayed_sources(comment, _offers(conversation)).sources <= error_names:
            return Fix(url=comment.url, basis="saved")
    return None


def holds_no_answer(conversation: Conversation) -> bool:
    """Whether no comment says anything that could help someone with the same problem."""
    comments = [offer.comment for offer in _offers(conversation)]
    return all(comment.ours or (comment.sources and not comment.may_help) for comment in comments)


def _is_maintainers_advice(offer: _Offer) -> bool:
    """Whether a maintainer has named something to do, if only as a guess, and it has not failed."""
    if offer.refuted or not offer.comment.by_maintainer:
        return False
    return offer.comment.advises and bool(offer.comment.traits & {"changes", "advises", "command", "code"})


def _standing(offer: _Offer, conversation: Conversation) -> tuple[Trust, FixBasis] | None:
    """How far an offer is trusted, and what a reply may say of it."""
    comment = offer.comment
    if comment.is_answer and not _edited_since(comment, comment.accepted_at):
        return Trust.ACCEPTED, "accepted"
    if offer.refuted:
        return None
    if offer.own_trust == Trust.REPORTER_SOLVED:
        return Trust.REPORTER_SOLVED, "own"
    confirmations = [reply for reply in offer.confirmations.values() if not _edited_since(comment, reply.created_at)]
    if any(conversation.is_reporter(reply.author) for reply in confirmations):
        return Trust.REPORTER_CONFIRMED, "reporter"
    if confirmations and any(post.by_maintainer for post in (comment, *confirmations)):
        return Trust.MAINTAINER_CONFIRMED, "others"
    if offer.own_trust == Trust.UNCONFIRMED:
        return Trust.UNCONFIRMED, "maintainer" if comment.by_maintainer else "suggested"
    if confirmations:
        return Trust.STRANGERS, "others"
    was_swapped = comment.is_answer or bool(offer.confirmations)
    if offer.own_trust and not was_swapped:
        return offer.own_trust, "suggested"
    return None


def _edited_since(comment: CommentDigest, moment: datetime | None) -> bool:
    if comment.edited_at is None:
        return False
    return moment is None or comment.edited_at >= moment


def _offers(conversation: Conversation) -> list[_Offer]:
    """Each comment that may hold a fix, with what the later ones say of it."""
    offers: list[_Offer] = []
    # Those that the reporter has not yet replied to.
    pending: list[_Offer] = []
    is_solved = False
    closing_word = _closing_word(conversation)
    for comment in conversation.comments:
        if comment.by_maintainer and "disputes" in comment.traits:
            offers = _without_disputed(offers, comment)
            continue
        comment = _with_relayed_sources(comment, offers)
        if conversation.is_reporter(comment.author):
            confirmed = [offer for offer in offers if comment.author in offer.confirmations and not offer.refuted]
            offer = _reporters_offer(comment, is_solved=is_solved, is_closing_word=comment is closing_word)
            if offer and confirmed:
                offer.own_trust = Trust.UNCONFIRMED  # A postscript does not displace what they confirmed.
            if offer is None:
                taken_back = confirmed if "fails" in comment.traits else []
                _note_reporters_reply(comment, _addressed(comment, offers, pending or taken_back))
            is_solved = comment.tells_success or (is_solved and not comment.is_still_stuck)
            if "will_try" not in comment.traits:
                pending = []
        else:
            offer = _others_offer(comment, is_closed=conversation.is_closed)
            if not (offer and offer.own_trust):
                # A maintainer's "it works for me" says that they cannot reproduce it, unless it names the advice.
                advice = [] if comment.by_maintainer and comment.tells_success else _advice_among(offers)
                _note_bystanders_reply(comment, _addressed(comment, offers, advice))
        if offer:
            offers.append(offer)
            pending.append(offer)
    return offers


def _with_relayed_sources(comment: CommentDigest, offers: list[_Offer]) -> CommentDigest:
    """ "Do as the comment above says" sends people wherever that one does."""
    if comment.by_maintainer:
        return comment
    relayed = _addressed(comment, offers, offers if "relays" in comment.traits else [])
    sources = comment.sources.union(*(offer.comment.sources for offer in relayed))
    return comment if sources == comment.sources else comment.model_copy(update={"sources": sources})


def _without_disputed(offers: list[_Offer], dispute: CommentDigest) -> list[_Offer]:
    """A maintainer's warning that names no comment may be about any that an outsider wrote."""
    named = {id(offer) for offer in _addressed(dispute, offers, [])}
    if named:
        return [offer for offer in offers if id(offer) not in named]
    return [offer for offer in offers if offer.comment.by_maintainer]


def _closing_word(conversation: Conversation) -> CommentDigest | None:
    """A closed thread's last comment but for "me too" and housekeeping, unless it answers a request for facts."""
    said = [comment for comment in conversation.comments if not comment.traits & {"housekeeping", "me_too"}]
    if not said or not conversation.is_closed:
        return None
    if len(said) > 1 and said[-2].is_request_for_info:
        return None
    return said[-1]


def _reporters_offer(comment: CommentDigest, *, is_solved: bool, is_closing_word: bool) -> _Offer | None:
    traits = comment.traits
    if comment.is_answer:
        return _Offer(comment, None)
    if "fails" in traits:
        return None
    if "asks" in traits and not {"works", "changes"} <= traits:
        return None  # They are still at it, or have gone on to their next problem.
    if comment.tells_success and comment.tells_how:
        return _Offer(comment, Trust.REPORTER_SOLVED)
    if "found" in traits:
        return _Offer(comment, Trust.UNCONFIRMED)
    if comment.is_still_stuck or traits & {"hedges", "will_try"}:
        return None
    if is_solved and comment.tells_how:
        return _Offer(comment, Trust.UNCONFIRMED)
    # A command, a change or a cause, with no word of success, is how some reporters sign off.
    if is_closing_word and "recounts" not in traits and (comment.is_recipe or "explains" in traits):
        return _Offer(comment, Trust.UNCONFIRMED)
    return None


def _others_offer(comment: CommentDigest, *, is_closed: bool) -> _Offer | None:
    if comment.by_maintainer and _is_definite(comment, is_closed=is_closed):
        return _Offer(comment, Trust.UNCONFIRMED)
    if not comment.by_maintainer and _is_own_experience(comment):
        return _Offer(comment, Trust.STRANGER)
    if comment.ours or comment.is_answer or comment.may_help or comment.sources:
        return _Offer(comment, None)
    return None


def _is_definite(comment: CommentDigest, *, is_closed: bool) -> bool:
    """Whether a maintainer says what to do, with no "maybe". In an open thread it must also promise the cure."""
    if "released" in comment.traits:
        return True
    if not comment.advises:
        return False
    if "cures" in comment.traits or {"works", "changes"} <= comment.traits:
        return True
    if "directs" not in comment.traits or "hedges" in comment.traits:
        return False
    return is_closed or "command" in comment.traits


def _is_own_experience(comment: CommentDigest) -> bool:
    if "fails" in comment.traits:
        return False
    if comment.tells_success:
        return comment.tells_how
    # People seldom tell what they changed or ran unless it worked.
    return "recounts" in comment.traits and comment.is_recipe and not comment.is_still_stuck


def _advice_among(offers: list[_Offer]) -> list[_Offer]:
    return [offer for offer in offers[-_MOST_ADDRESSED:] if offer.own_trust or offer.comment.advises]


def _addressed(comment: CommentDigest, offers: list[_Offer], otherwise: list[_Offer]) -> list[_Offer]:
    """The offers that a comment may be about, oldest first: what it quotes, else whose author it mentions."""
    by_others = _recent_by_others(comment, offers)
    quoted = [offer for offer in by_others if comment.quotes and offer.comment.opening == comment.quotes]
    mentioned = [offer for offer in by_others if offer.comment.author in comment.mentions]
    return quoted or mentioned or _recent_by_others(comment, otherwise)


def _recent_by_others(comment: CommentDigest, offers: list[_Offer]) -> list[_Offer]:
    return [offer for offer in offers[-_MOST_ADDRESSED:] if offer.comment.author != comment.author]


def _note_reporters_reply(reply: CommentDigest, offers: list[_Offer]) -> None:
    if not offers or "will_try" in reply.traits:
        return
    if reply.traits & {"fails", "log"}:
        offers[-1].refuted = True
        # They have tried what a maintainer said before that, too. What helped a bystander may still help others.
        for offer in offers:
            offer.refuted |= offer.comment.by_maintainer
    elif reply.tells_success and not reply.traits & {"unaided", "asks"}:
        # A remark in words that we do not know counts only where nothing reads as advice.
        meant = [offer for offer in offers if offer.comment.advises or offer.comment.ours] or offers
        if not meant[-1].comment.by_maintainer and any(map(_is_maintainers_advice, meant)):
            return  # Whoever slips a comment in after a maintainer's does not get the credit.
        meant[-1].confirmations[reply.author] = reply
        meant[-1].refuted = False


def _note_bystanders_reply(reply: CommentDigest, offers: list[_Offer]) -> None:
    if not offers or reply.traits & {"asks", "housekeeping"}:
        return
    latest = offers[-1]
    if "works" in reply.traits:
        latest.confirmations[reply.author] = reply
    elif "fails" in reply.traits and reply.by_maintainer:
        latest.refuted = True
