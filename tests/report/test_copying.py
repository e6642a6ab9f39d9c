"""However a log was copied, it keeps its rule."""

from random import Random

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from tests.report.copying import COPYINGS
from tests.support.samples import LOGS

pytestmark = pytest.mark.slow


def first_finding(text, catalog):
    return next(iter(diagnose(read_report("", text), catalog).findings), None)


@pytest.fixture(scope="module")
def findings(catalog):
    return {name: first_finding(text, catalog) for name, text in LOGS.items()}


@pytest.mark.parametrize("copying", COPYINGS)
def test_98_percent_keep_their_rule_and_none_gets_another_family(catalog, findings, copying):
    lost, misread = [], []
    for name, text in LOGS.items():
        before = findings[name]
        after = first_finding(COPYINGS[copying](text, Random(f"{copying} {name}")), catalog)
        if (after and after.rule) != (before and before.rule):
            lost.append(name)
        if after and after.family != (before and before.family):
            misread.append(name)
    assert misread == []
    assert len(lost) <= 0.02 * len(LOGS), lost
