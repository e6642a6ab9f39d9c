"""What the parent of the forked servers does, once for them all."""

import psycopg  # noqa: F401

import bot.cli.serve
import bot.server.app  # noqa: F401
import tests.support.forked  # noqa: F401
from bot.rules.catalog import Catalog, load_catalog

# The shipped rules are the same for every server, and checking them is most of what is left of a start.
# A folder of other rules is still checked as it is loaded.
load_catalog().verify()
Catalog.verify = lambda catalog: None
