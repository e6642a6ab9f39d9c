"""The labelled reports in `fixtures/cases`: nothing that was right goes wrong."""

from bot.diagnosis.diagnose import diagnose
from bot.report.reader import read_report
from tests.support.samples import cases

GROUPS = {
    "family": ["family"],
    "GPU, cards, Paddle version": ["gpu_model", "cards", "paddle_version"],
    "CUDA, cuDNN, Python, OS": ["cuda_version", "cudnn_version", "python_version", "os"],
    "exception, operator": ["exception", "operator"],
}


def plain(value):
    return "".join((value or "").casefold().split())


def marks(catalog):
    """Yield (figure, case id and key, whether it is right)."""
    labelled = cases()
    # A family that the labels do not use cannot be judged by them.
    families = {case["expect"].get("family") for case in labelled}
    for case in labelled:
        result = diagnose(read_report(case["title"], case["body"]), catalog).public()
        found = result["environment"] | (result["signature"] or {})
        found["family"] = next((each["family"] for each in result["findings"] if each["family"] in families), None)
        for figure, key, right in _marks_of(case["expect"], result, found):
            yield figure, f"{case['id']} {key}", right


def _marks_of(expect, result, found):
    for group, keys in GROUPS.items():
        for key in expect.keys() & keys:
            right = plain(found.get(key)) == plain(expect[key])
            if found.get(key):
                yield f"{group}: precision", key, right
            if expect[key]:
                yield f"{group}: recall", key, right
    if expect.get("message_has"):
        yield "root message", "message", plain(expect["message_has"]) in plain(found.get("message"))
    if "language" in expect:
        yield "language", "language", result["language"] == expect["language"]
    if expect.get("kind") == "other":
        yield "silent on non-failures", "reply", result["reply"] is None
    for key in result["missing"]:
        label = "message_has" if key == "error_text" else key
        if label in expect:
            yield "asks only for what is absent", key, not expect[label]


def test_labelled_reports(catalog):
    results = list(marks(catalog))
    assert results
    assert [(figure, where) for figure, where, right in results if not right] == []
