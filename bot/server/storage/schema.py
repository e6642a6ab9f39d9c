"""Our own tables, which live beside DBOS's. Times are seconds since the epoch."""

import sqlalchemy as sa

from bot.history.index.tables import history_id, metadata

# A row for each migration that the database has had.
versions = sa.Table("triage_schema", metadata, sa.Column("version", sa.Integer, primary_key=True, autoincrement=False))

# One row for each issue that has work outstanding.
backlog = sa.Table(
    "triage_backlog",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("repository", sa.Text, nullable=False),
    sa.Column("installation_id", sa.BigInteger),
    # Set if the opening was delivered, which may start the service in its repository.
    sa.Column("opened_at", sa.Double),
    # The DBOS workflow that will do the work. Any other for this issue has been superseded.
    sa.Column("job_id", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # waiting, running or failed
    sa.Column("priority", sa.Integer, nullable=False),
    sa.Column("asked_at", sa.Double, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("reason", sa.Text),
)

repositories = sa.Table(
    "triage_repositories",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("installation_id", sa.BigInteger),
    sa.Column("served_since", sa.Double),
    # Catch-up has covered everything up to `scanned_until`, taking `scanned_for` as the start of service.
    sa.Column("scanned_until", sa.Double),
    sa.Column("scanned_for", sa.Double),
)

# What is kept of a repository that was dropped, in case it returns.
departures = sa.Table(
    "triage_departures",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("served_since", sa.Double),
)

processes = sa.Table(
    "triage_processes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beats", sa.BigInteger, nullable=False),
)

# Our answers, and what people thought of each. All of it can be read again from GitHub.
answers = sa.Table(
    "triage_answers",
    metadata,
    history_id(),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("comment_id", sa.BigInteger, primary_key=True),
    sa.Column("node_id", sa.Text, nullable=False),
    sa.Column("rule", sa.Text, nullable=False),
    sa.Column("issue_title", sa.Text, nullable=False),
    sa.Column("issue_url", sa.Text),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("withdrawn", sa.Boolean, nullable=False),
    # Verdicts by login, and when each kind was last read.
    sa.Column("written", sa.JSON, nullable=False),
    sa.Column("read_at", sa.Double, nullable=False),
    sa.Column("reacted", sa.JSON, nullable=False),
    sa.Column("polled_at", sa.Double, nullable=False),
    # How many people gave each verdict, in either way.
    sa.Column("helped", sa.Integer, nullable=False),
    sa.Column("not_helped", sa.Integer, nullable=False),
    sa.Column("wrong", sa.Integer, nullable=False),
    # The thread whose saved answer it links to, as OWNER/REPO#NUMBER.
    sa.Column("saved", sa.Text),
)

# Each request to a model. It holds nothing of the report but a digest, and none of the model's words.
reviews = sa.Table(
    "triage_reviews",
    metadata,
    sa.Column("repository_id", sa.BigInteger, sa.ForeignKey(repositories.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("report_digest", sa.Text, primary_key=True),
    sa.Column("asked_at", sa.Double, nullable=False),
    # NULL while the model is at work, and empty if it gave no verdict.
    sa.Column("verdict", sa.Text),
)
