"""Each GraphQL query agrees with GitHub's published schema and limits."""

import pytest
from graphql import NoDeprecatedCustomRule, parse, specified_rules, validate

from bot.github.graphql import queries
from tests.support.standin.description import GRAPHQL_SCHEMA, require
from tests.support.standin.graphql import schema


def every_query():
    yield pytest.param(queries.threads_by_number(3), id="threads_by_number")
    yield pytest.param(queries.blobs(100), id="blobs")
    for name, value in vars(queries).items():
        if name.isupper() and not name.startswith("_"):
            for kind, query in value.items() if isinstance(value, dict) else [("", value)]:
                yield pytest.param(query, id=f"{name} {kind}".strip())


def page_size(field):
    """How many items a field can bring at most, or None if it is no list with a size."""
    for argument in getattr(field, "arguments", None) or ():
        if argument.name.value in ("first", "ids"):
            return int(argument.value.value) if argument.value.kind == "int_value" else 100
    return None


def connections(selection, fragments, parents=1):
    """GitHub's measure of cost: a point for each hundred."""
    for field in selection.selections if selection else ():
        size = page_size(field)
        yield parents if size else 0
        inner = fragments[field.name.value] if field.kind == "fragment_spread" else field
        yield from connections(inner.selection_set, fragments, parents * (size or 1))


@pytest.mark.parametrize("query", list(every_query()))
def test_a_query_is_valid_current_and_cheap(query):
    require(GRAPHQL_SCHEMA)
    document = parse(query)
    assert validate(schema(), document, [*specified_rules, NoDeprecatedCustomRule]) == []
    fragments = {fragment.name.value: fragment for fragment in document.definitions[1:]}
    assert sum(connections(document.definitions[0].selection_set, fragments)) <= 1500
