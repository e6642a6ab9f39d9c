"""Decide what must change on an issue. No I/O: the same thread always gives the same plan."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Protocol

from bot.diagnosis.model import Diagnosis, Label, Options
from bot.diagnosis.reply import notice
from bot.github import models
from bot.github.pacing import UNPACED_TURN
from bot.github.refs import MAX_AGE
from bot.report.model import Language
from bot.triage.config import PATH, Policy
from bot.triage.labels import label_steps, our_labels
from bot.triage.markers import FOLLOW_UP, ISSUE, VERSION, Marker, command_occasion, digest, without_marker
from bot.triage.thread import AuthorizedCommand, BotComment, Thread, split_duplicates, standing_after
from bot.triage.writes import Delete, Edit, Plan, Post, React, RemoveLabel, Write

_ABOUT_THE_BOT = ("off", "broken_config")
# Each may cost a diagnosis of its own log. This many never fit in one turn, so the job comes back for the rest.
_MOST_COMMANDS = UNPACED_TURN + 1


class Diagnoser(Protocol):
    """Called only where the result can matter, since it may have to read screenshots."""

    def __call__(self, comments: Sequence[str], log: str | None, options: Options, *, pictures: bool) -> Diagnosis: ...


def skip_reason(issue: models.Issue, policy: Policy) -> str | None:
    """Why the bot does nothing here unless commanded."""
    config = policy.config
    reasons = {
        f"{PATH} is broken: {policy.broken}": policy.broken,
        "closed": issue.state != "open",
        "opened by a bot": issue.by_bot,
        "skipped author": issue.author in {name.lower().removeprefix("@") for name in config.skip_authors},
        "skipped label": {label.name.lower() for label in issue.labels} & set(map(str.lower, config.skip_labels)),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def plan(thread: Thread, policy: Policy, diagnoser: Diagnoser, since: datetime | None, now: datetime) -> Plan:
    """`since` is when service began in the repository, or None if it has not."""
    if any(answer.marker.version > VERSION for answer in thread.answers):
        return Plan(reason="a newer release has answered")
    answers, duplicates = split_duplicates(thread.answers)
    planner = _Planner(thread.model_copy(update={"answers": tuple(answers)}), policy, diagnoser)
    result = planner.commands() or planner.unasked(since, now)
    reactions = planner.superseded()
    steps = (
        *(Delete(comment_id=it.id) for it in duplicates),
        *result.steps,
        *(React(comment_id=it.id) for it in reactions),
    )
    person = reactions[0].author if reactions and not result.steps else result.person
    return Plan(steps=steps, reason=result.reason, person=person)


class _Planner:
    def __init__(self, thread: Thread, policy: Policy, diagnoser: Diagnoser) -> None:
        self.thread, self.policy, self._diagnoser = thread, policy, diagnoser
        self.standing = standing_after(thread.orders)
        configured = policy.config.language
        self.language: Language | None = self.standing.language or (None if configured == "auto" else configured)
        self.needs_info = f"{policy.config.label_prefix}needs-info".lower()
        self.occasions = {answer.marker.occasion: answer for answer in thread.answers}

    def commands(self) -> Plan | None:
        """Answer, label, and only then react: a command with our reaction is done, even if its answer is deleted."""
        orders = self.standing.orders
        speaking = [order for order in orders if not order.handled and self._speaks(order)]
        if not speaking:
            return None
        steps: list[Write] = []
        latest = self.thread.answers[-1] if self.thread.answers else None
        last = latest.marker.digest if latest else None
        for order in speaking[:_MOST_COMMANDS]:
            log = self._log_of(order)
            post, diagnosis = self._answer_to(order, log)
            written = self.occasions.get(post.marker.occasion)
            if written and diagnosis:
                steps += self._in_place(written, diagnosis, log)  # A run was cut off, and the issue may have changed.
            elif not written and post.marker.digest != last:
                steps.append(post)
                latest, last = None, post.marker.digest
            if order is orders[-1]:
                steps += self._labels(diagnosis, latest, log) if diagnosis else self._stop_waiting()
            steps.append(React(comment_id=order.id))
        return Plan(steps=tuple(steps), person=speaking[0].author)

    def superseded(self) -> list[AuthorizedCommand]:
        """The waiting commands that get only a reaction."""
        return [order for order in self.standing.orders if not order.handled and not self._speaks(order)]

    def _speaks(self, order: AuthorizedCommand) -> bool:
        """A newer command speaks for an older one, unless that brought a log."""
        return order is self.standing.orders[-1] or bool(order.command.log and not self.standing.off)

    def unasked(self, since: datetime | None, now: datetime) -> Plan:
        thread = self.thread
        if reason := skip_reason(thread.issue, self.policy) or ("switched off" if self.standing.off else None):
            return Plan(reason=reason)
        if said := [answer for answer in thread.answers if answer.marker.outcome not in _ABOUT_THE_BOT]:
            return Plan(steps=tuple(self._keep_true(said[-1])), person=thread.issue.author)
        labelled = any(event.by_us for event in thread.label_events)
        if labelled and self.policy.mode == "labels":
            return Plan(steps=tuple(self._labels(self._diagnose(), None)), person=thread.issue.author)
        if self._replied_since_labelled() and (steps := self._stop_waiting()):
            return Plan(steps=tuple(steps), person=thread.issue.author)  # Someone deleted the question.
        reasons = {
            "our answer was deleted": labelled or (self.standing.orders and not thread.answers),
            "commands only": self.policy.mode == "command",
            "over 3 days old": now - thread.issue.created_at > MAX_AGE,
            "older than our service here": since is None or thread.issue.created_at < since,
            "another person has replied": thread.others_replied,
        }
        if reason := next((reason for reason, holds in reasons.items() if holds), None):
            return Plan(reason=reason)
        diagnosis = self._diagnose()
        if diagnosis.reply is None:
            return Plan(reason="no known error" if diagnosis.report.kind == "failure" else "not a failure")
        comment = [] if self.policy.mode == "labels" else [_post(diagnosis, ISSUE, thread.issue.created_at)]
        return Plan(steps=(*comment, *label_steps(thread, diagnosis.labels)))

    def _log_of(self, order: AuthorizedCommand) -> str | None:
        """A fence with no error in it, such as the `pip show` output that we ask for, is no log."""
        if order.command.log is None or self.policy.broken or self.standing.off:
            return None
        diagnosis = self._diagnose(order.command.log, commanded=True)
        return order.command.log if diagnosis.findings or diagnosis.report.signature else None

    def _answer_to(self, order: AuthorizedCommand, log: str | None) -> tuple[Post, Diagnosis | None]:
        occasion = command_occasion(order.id)
        if not self.policy.broken and not self.standing.off:
            diagnosis = self._diagnose(log, commanded=True)
            return _post(diagnosis, occasion, order.at, log), diagnosis
        name: Literal["off", "broken_config"] = "off" if self.standing.off else "broken_config"
        detail = "" if self.standing.off else self.policy.broken or ""
        text = notice(name, self.language or self._diagnose(pictures=False).language, detail)
        marker = Marker(occasion=occasion, outcome=name, digest=digest(text))
        return Post(text=text, marker=marker, prompted_at=order.at), None

    def _keep_true(self, last: BotComment) -> list[Write]:
        """Follow up on a request for more, or else update or withdraw the last answer in place."""
        marker = last.marker
        order = next((it for it in self.thread.orders if it.id == marker.command_id), None)
        if marker.log and not order:
            return []  # The command is gone, and with it what the answer was about.
        log = self._log_of(order) if order else None
        may_follow_up = marker.asked and log is None and self._may_follow_up()
        # After a question, a diagnosis is news. Where news may not be told, it is not slipped into the question.
        only_asked = marker.asked and marker.outcome != "answer"
        diagnosis = self._diagnose(
            log, commanded=marker.command_id is not None, pictures=may_follow_up or not only_asked
        )
        if diagnosis.outcome == "answer" and only_asked:
            if not may_follow_up:
                return self._stop_waiting()
            return [_post(diagnosis, FOLLOW_UP, None), *self._labels(diagnosis, None)]
        if diagnosis.outcome == "answer" and may_follow_up and self._reply_changed_the_cause(last, diagnosis):
            # No new label will tell of this follow-up if it is deleted, so the answer's marker stops asking.
            met = Edit(
                comment_id=last.id, text=without_marker(last.body), marker=marker.model_copy(update={"asked": False})
            )
            return [_post(diagnosis, FOLLOW_UP, None), met, *self._labels(diagnosis, None)]
        if diagnosis.outcome != "answer" and marker.pictures == _pictures(diagnosis) and not _shows_text(diagnosis):
            return []  # The same pictures could not be read this time, which is no reason to withdraw.
        steps = self._in_place(last, diagnosis, log)
        no_longer_holds = diagnosis.outcome == "ask" and marker.outcome != "ask"
        return steps + (label_steps(self.thread, ()) if no_longer_holds else self._labels(diagnosis, last, log))

    def _in_place(self, last: BotComment, diagnosis: Diagnosis, log: str | None) -> list[Write]:
        old = last.marker
        if diagnosis.reply and diagnosis.outcome in ("answer", old.outcome):
            post = _post(diagnosis, old.occasion, None, log)
            text, marker = post.text, post.marker
        elif old.outcome == "ask" and self.thread.reporter_replied_after(last.id):
            return []  # The reply below it would make no sense without the question.
        else:
            text = notice("withdrawn", diagnosis.language)
            asked = old.asked and old.outcome != "answer"
            marker = Marker(occasion=old.occasion, outcome="withdrawn", digest=digest(text), asked=asked)
        return (
            [] if last.touched or marker.digest == old.digest else [Edit(comment_id=last.id, text=text, marker=marker)]
        )

    def _may_follow_up(self) -> bool:
        if self.policy.mode in ("labels", "command") or FOLLOW_UP in self.occasions or self.thread.others_replied:
            return False
        # A family's label from us, when none of our comments names a finding, is a follow-up that someone deleted.
        markers = [answer.marker for answer in self.thread.answers]
        named = any(it.outcome == "answer" or (it.outcome == "withdrawn" and not it.asked) for it in markers)
        return named or not any(it.by_us and it.name.lower() != self.needs_info for it in self.thread.label_events)

    def _reply_changed_the_cause(self, last: BotComment, diagnosis: Diagnosis) -> bool:
        """An answer asked for a version, say, and the reporter's comment points to another cause."""
        if diagnosis.findings[0].rule == last.marker.rule or not self.thread.reporter_replied_after(last.id):
            return False
        before = self._diagnose(commanded=last.marker.command_id is not None, before=last.id)
        return bool(before.findings) and before.findings[0].rule == last.marker.rule

    def _labels(self, diagnosis: Diagnosis, asked_in: BotComment | None, log: str | None = None) -> list[Write]:
        if log is not None and diagnosis.outcome != "answer":
            # A log that we do not know says nothing against the issue's own labels, but it may be the text we wait for.
            return self._stop_waiting() if _shows_text(diagnosis) else []
        wanted: Sequence[Label] = diagnosis.labels
        if diagnosis.outcome == "ask" and self._was_answered(asked_in):
            wanted = ()
        return label_steps(self.thread, wanted)

    def _was_answered(self, question: BotComment | None) -> bool:
        """With labels only, the label itself is the question."""
        if question:
            return self.thread.reporter_replied_after(question.id)
        return self.policy.mode == "labels" and self._replied_since_labelled()

    def _replied_since_labelled(self) -> bool:
        asked = next(
            (it.at for it in self.thread.label_events if it.by_us and it.name.lower() == self.needs_info), None
        )
        return asked is not None and any(it.is_reply and it.created_at > asked for it in self.thread.own_remarks)

    def _stop_waiting(self) -> list[Write]:
        ours = [] if self.policy.broken else our_labels(self.thread)
        return [RemoveLabel(name=name) for name in ours if name.lower() == self.needs_info]

    def _diagnose(
        self, log: str | None = None, *, commanded: bool = False, pictures: bool = True, before: int | None = None
    ) -> Diagnosis:
        config = self.policy.config
        options = Options(
            language=self.language,
            label_prefix=config.label_prefix,
            disabled_rules=frozenset(config.disabled_rules),
            commanded=commanded,
        )
        comments = [text for comment_id, text in self.thread.texts.items() if before is None or comment_id < before]
        return self._diagnoser(comments, log, options, pictures=pictures and config.screenshots and log is None)


def _pictures(diagnosis: Diagnosis) -> str:
    return digest(",".join(diagnosis.report.images))


def _shows_text(diagnosis: Diagnosis) -> bool:
    signature = diagnosis.report.signature
    return bool(signature and signature.message)


def _post(diagnosis: Diagnosis, occasion: str, prompted_at: datetime | None, log: str | None = None) -> Post:
    assert diagnosis.reply is not None
    finding = diagnosis.findings[0] if diagnosis.findings else None
    signature = diagnosis.report.signature
    marker = Marker(
        occasion=occasion,
        outcome=diagnosis.outcome,
        digest=digest(diagnosis.reply),
        rule=finding.rule if finding else "",
        asked=bool(diagnosis.missing),
        pictures=_pictures(diagnosis) if finding and signature and signature.from_screenshot else "",
        log=log is not None,
    )
    return Post(
        text=diagnosis.reply, marker=marker, family=finding.family if finding else None, prompted_at=prompted_at
    )
