"""The tables that hold history. Times are seconds since the epoch."""

import sqlalchemy as sa

NO_PROGRESS = "{}"

metadata = sa.MetaData()

# A row for each repository. Deleting it deletes all that is known of the repository's past.
histories = sa.Table(
    "triage_histories",
    metadata,
    # Random, so that a history which is dropped and built again is never taken for the old one.
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("lower_name", sa.Text, nullable=False, unique=True),
    # Null while all its threads came from an export.
    sa.Column("github_id", sa.BigInteger, unique=True),
    # When GitHub last said that the repository is public. Null if it is not, or never said.
    sa.Column("public_at", sa.Double),
    # How far the reading from GitHub has got, as JSON.
    sa.Column("progress", sa.Text, nullable=False, default=NO_PROGRESS),
    # The rules that the repository's config keeps on whatever the feedback, as last read.
    sa.Column("enabled_rules", sa.JSON, nullable=False, default=[]),
)


def history_id() -> sa.Column[str]:
    """The first part of the key of a table that belongs to a history."""
    return sa.Column("history_id", sa.Text, sa.ForeignKey(histories.c.id, ondelete="CASCADE"), primary_key=True)


threads = sa.Table(
    "triage_threads",
    metadata,
    history_id(),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text),
    # GitHub's time of the last change. Null if the thread came from an export.
    sa.Column("updated_at", sa.Double),
    # What the inbox needs of it, as a JSON array. It is made with the entry.
    sa.Column("facts", sa.Text),
    sa.Column("entry_version", sa.Integer),
    sa.Column("entry", sa.Text),
    # What the entry was made from, as compressed JSON with its secrets masked.
    sa.Column("source", sa.LargeBinary),
    # What it is listed under in `postings`, with spaces between. Any later release can undo that, whatever its terms.
    sa.Column("terms", sa.Text),
    sa.Index("triage_threads_by_version", "entry_version"),
)

# The search index: the threads that have each term, in a row for each range of numbers.
postings = sa.Table(
    "triage_postings",
    metadata,
    history_id(),
    sa.Column("term", sa.Text, primary_key=True),
    sa.Column("block", sa.BigInteger, primary_key=True),
    sa.Column("count", sa.Integer, nullable=False),
    sa.Column("numbers", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

# The threads that were deleted or moved, so that a job which read one earlier does not store it again.
removals = sa.Table(
    "triage_removals",
    metadata,
    history_id(),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("removed_at", sa.Double, nullable=False),
)

# The pages of the docs that were read, each with what tells whether it has changed since.
pages = sa.Table(
    "triage_pages",
    metadata,
    history_id(),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, nullable=False),
)

sections = sa.Table(
    "triage_sections",
    metadata,
    history_id(),
    sa.Column("number", sa.BigInteger, primary_key=True),
    sa.Column("path", sa.Text, nullable=False),
    # As JSON, with its secrets masked.
    sa.Column("section", sa.Text, nullable=False),
    # What it is listed under in `postings`, with spaces between.
    sa.Column("terms", sa.Text, nullable=False),
    sa.Index("triage_sections_by_page", "history_id", "path"),
)
