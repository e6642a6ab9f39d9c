from tests.triage.conftest import configure, repo, since, start  # noqa: F401
