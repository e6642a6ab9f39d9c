"""What the parent of the forked servers imports, once for them all."""

import psycopg  # noqa: F401

import bot.cli.serve  # noqa: F401
import tests.service.forked  # noqa: F401
from bot.diagnosis.catalog import load_catalog

# Each server does this again, and then finds the patterns and templates compiled.
load_catalog().verify()
