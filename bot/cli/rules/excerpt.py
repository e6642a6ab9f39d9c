"""Make a report fit to be committed as a rule's example."""

from collections.abc import Iterator

from bot.cli.terminal import printable
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.escaping import mask
from bot.diagnosis.model import Diagnosis
from bot.patterns import pattern
from bot.report.model import Signature
from bot.report.reader import read_report
from bot.rules.catalog import Catalog

LONGEST_WHOLE_REPORT = 6000
# Of a longer one, the lines kept before and after the error's own.
LINES_BEFORE, LINES_AFTER = 30, 15

# Each pattern's group stays, and the rest of its match is replaced.
PERSONAL = (
    (pattern(r"(?i)(\b[a-z]:[\\/]+(?:users|用户)[\\/]+)[^\\/\n:\"']{1,40}([\\/>])"), "user"),
    (pattern(r"((?:/home\d*|/Users|(?i:\b[a-z]:\\+users))[\\/]+)[^\s\\/:\"',)$#>]+()"), "user"),
    (pattern(r"()\b[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b()"), "user@example.com"),
    (pattern(r"()\b[\w.-]+@[\w.-]+(:[~/])"), "user@host"),
)


def anonymous(text: str) -> str:
    """`text` without secrets, the names of home folders, e-mail addresses, or the account in a shell prompt."""
    text = mask(printable(text.replace("\r\n", "\n").replace("\r", "\n")))
    for personal, stand_in in PERSONAL:
        text = personal.sub(lambda found, word=stand_in: found[1] + word + found[2], text)  # type: ignore[misc]
    return text


def example_of(title: str, body: str, signature: Signature, catalog: Catalog) -> tuple[str, Diagnosis] | None:
    """One text that shows this error, and its diagnosis. An example has no title, which can change the root error."""
    for text in _candidates(title, body, signature):
        diagnosis = diagnose(read_report("", text), catalog)
        found = diagnosis.report.signature
        if diagnosis.report.kind == "failure" and found and found.message == signature.message:
            return text, diagnosis
    return None


def _candidates(title: str, body: str, signature: Signature) -> Iterator[str]:
    """The whole report if it is short; else what stands around the error; else the error alone."""
    for text in (f"{title}\n\n{body}".strip(), body.strip()):
        if len(text) <= LONGEST_WHOLE_REPORT:
            yield text
    lines = body.splitlines()
    if at := next((number for number, line in enumerate(lines, 1) if signature.origin[:80] in line), 0):
        excerpt = "\n".join(lines[max(0, at - 1 - LINES_BEFORE) : at + LINES_AFTER]).strip()
        if len(excerpt) <= 2 * LONGEST_WHOLE_REPORT:
            yield excerpt
    yield signature.text
    # A line with no class is an error only where someone says so.
    yield f"It fails with this error:\n```\n{signature.origin}\n```"
