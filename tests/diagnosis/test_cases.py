"""The labelled reports: nothing that was right goes wrong."""

from tools.accuracy import marks


def test_labelled_reports(catalog):
    results = list(marks(catalog))
    assert results
    assert [where for _, where, right in results if not right] == []
