"""Draft a rule from a report. Its blanks are empty, which the rule format refuses: a draft can never be sent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.cli.options import UsageError
from bot.cli.rules.excerpt import anonymous, example_of
from bot.cli.rules.generalize import error_pattern, frame_pattern, suggested_id
from bot.cli.rules.rendering import render
from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Finding, Options
from bot.report.reader import read_report
from bot.rules.catalog import LONGEST_FAMILY_ID, Catalog
from bot.rules.files import FAMILY_FILE
from bot.rules.model import is_id
from bot.rules.templating import Values

_RESERVED_IDS = ("family", "templates")


@dataclass(frozen=True)
class Draft:
    """A rule's text, and its place in a folder of rules."""

    path: Path
    text: str
    description: str


def draft_rule(title: str, texts: Sequence[str], url: str | None, name: str | None, catalog: Catalog) -> Draft:
    """A cause if the error's family is known, otherwise a family. `texts` are the body and the reporter's comments."""
    title, texts = anonymous(title), [anonymous(text) for text in texts]
    report = read_report(title, texts[0], texts[1:])
    signature = diagnose(report, catalog, Options(commanded=True)).report.signature
    if signature is None or not (signature.message or signature.frames):
        raise UsageError("the report shows no error message to write a rule for; add the error's text to it")
    found = example_of(title, "\n\n".join(texts), signature, catalog)
    if not found:
        raise UsageError(
            "the error does not stand apart from the report's words; save its log alone, and draft from that"
        )
    example, diagnosis = found
    signature = diagnosis.report.signature or signature
    name = _checked_id(name, catalog) if name else _free_id(suggested_id(signature), catalog)
    frames = frame_pattern(signature)
    values = {
        "pattern": toml_string(error_pattern(signature)),
        "frames": frames and toml_string(frames),
        "example": toml_string(example, long=True),
        "url": url,
    }
    if diagnosis.findings:
        return _draft_cause(name, diagnosis.findings[0], values, catalog)
    return _draft_family(name, values)


def _draft_family(name: str, values: Values) -> Draft:
    if len(name) > LONGEST_FAMILY_ID:
        raise UsageError(f"--id: a family's id goes into a label, so it has {LONGEST_FAMILY_ID} characters at most")
    return Draft(Path(name, FAMILY_FILE), render("family.toml.j2", **values), f"a new family, `{name}`")


def _draft_cause(name: str, finding: Finding, values: Values, catalog: Catalog) -> Draft:
    """A cause that outranks `finding`, which its example gets today."""
    checks = [check.id for check in catalog.families[finding.family].checks]
    description = f"a cause of `{finding.family}`"
    rival_id, priority = None, 0
    if rival := catalog.causes[finding.family].get(finding.rule):
        rival_id, priority = finding.rule, rival.priority + 1
        description += f" (the report already gets `{rival_id}`)"
    text = render("cause.toml.j2", **values, family=finding.family, checks=checks, rival=rival_id, priority=priority)
    return Draft(Path(finding.family, f"{name}.toml"), text, description)


def _checked_id(name: str, catalog: Catalog) -> str:
    if not is_id(name):
        raise UsageError("--id: use up to 60 lower-case letters, digits and hyphens")
    if name in catalog.paths:
        raise UsageError(f"--id: `{name}` is taken by {catalog.paths[name]}")
    if name in _RESERVED_IDS:
        raise UsageError(f"--id: `{name}` is reserved")
    return name


def _free_id(name: str, catalog: Catalog) -> str:
    free, number = name, 1
    while free in catalog.paths or free in _RESERVED_IDS:
        number += 1
        free = f"{name[: LONGEST_FAMILY_ID - 3].rstrip('-')}-{number}"
    return free


def toml_string(text: str, *, long: bool = False) -> str:
    """A literal string where TOML allows one, so that backslashes read as they do in a log or a pattern."""
    if not long and "'" not in text:
        return f"'{text}'"
    if "'''" not in text:
        return f"'''\n{text}\n'''" if long else f"'''{text}'''"
    # JSON's escapes are also TOML's.
    lines = [json.dumps(line, ensure_ascii=False)[1:-1] for line in text.split("\n")]
    return '"""\n' + "\n".join(lines) + '\n"""' if long else json.dumps(text, ensure_ascii=False)
