from tests.triage.conftest import repo, since, start  # noqa: F401
