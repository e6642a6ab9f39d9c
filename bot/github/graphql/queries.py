"""Every GraphQL query that we send. Values travel as variables, and never become part of a query."""

# GitHub charges a point for each hundred connections that a query could read. So a thread comes with only its first
# comments, and the few long ones are finished by MORE_COMMENTS.
_PAGE = "pageInfo { hasNextPage endCursor }"
_POST = "id url body createdAt updatedAt author { __typename login }"
_COMMENT = f"{_POST} authorAssociation isMinimized reactionGroups {{ content reactors {{ totalCount }} }}"
_ISSUE_COMMENTS = f"{_PAGE} nodes {{ {_COMMENT} fullDatabaseId }}"
_REPLIES = f"{_PAGE} nodes {{ {_COMMENT} isAnswer deletedAt }}"
_DISCUSSION_COMMENTS = f"{_PAGE} nodes {{ {_COMMENT} isAnswer deletedAt replies(first: 10) {{ {_REPLIES} }} }}"
_THREAD = f"__typename {_POST} number title closed closedAt repository {{ databaseId }}"
_ISSUE = f"""
    {_THREAD}
    comments(first: 30) {{ {_ISSUE_COMMENTS} }}
    closedByPullRequestsReferences(first: 5, includeClosedPrs: true) {{ nodes {{ url merged }} }}
"""
_DISCUSSION = f"{_THREAD} comments(first: 10) {{ {_DISCUSSION_COMMENTS} }}"
_LAST_CHANGED_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"
_OLDEST_FIRST = "orderBy: {field: CREATED_AT, direction: ASC}"
_REACTIONS = f"{_PAGE} nodes {{ content createdAt user {{ login }} }}"


def _of_repository(name: str, selection: str, variables: str = "") -> str:
    return f"""
    query {name}($owner: String!, $name: String!{variables}) {{
        repository(owner: $owner, name: $name) {{ {selection} }}
    }}"""


OVERVIEW = _of_repository("Overview", "databaseId nameWithOwner visibility hasDiscussionsEnabled")
# The lists are asked for apart, so that a token that may not read discussions still gets the issues.
TOTALS = {
    kind: _of_repository(
        "Totals", f"threads: {kind}s(first: 1, {_LAST_CHANGED_FIRST}) {{ totalCount nodes {{ updatedAt }} }}"
    )
    for kind in ("issue", "discussion")
}
NUMBERS = {
    kind: _of_repository(
        "Numbers",
        f"threads: {kind}s(first: 100, after: $after, {_OLDEST_FIRST}) {{ {_PAGE} nodes {{ id number }} }}",
        ", $after: String",
    )
    for kind in ("issue", "discussion")
}
ISSUES = _of_repository(
    "Issues",
    f"""threads: issues(first: $first, after: $after, filterBy: {{since: $since}}, {_LAST_CHANGED_FIRST}) {{
        totalCount {_PAGE} nodes {{ {_ISSUE} }}
    }}""",
    ", $first: Int!, $after: String, $since: DateTime",
)
DISCUSSIONS = _of_repository(
    "Discussions",
    f"""threads: discussions(first: $first, after: $after, {_LAST_CHANGED_FIRST}) {{
        totalCount {_PAGE} nodes {{ {_DISCUSSION} }}
    }}""",
    ", $first: Int!, $after: String",
)
THREADS = f"""
query Threads($ids: [ID!]!) {{
    nodes(ids: $ids) {{ ... on Issue {{ {_ISSUE} }} ... on Discussion {{ {_DISCUSSION} }} }}
}}"""
MORE_COMMENTS = f"""
query MoreComments($id: ID!, $after: String) {{
    node(id: $id) {{
        ... on Issue {{ more: comments(first: 100, after: $after) {{ {_ISSUE_COMMENTS} }} }}
        ... on Discussion {{ more: comments(first: 50, after: $after) {{ {_DISCUSSION_COMMENTS} }} }}
        ... on DiscussionComment {{ more: replies(first: 100, after: $after) {{ {_REPLIES} }} }}
    }}
}}"""
VISIBLE_COMMENTS = """
query VisibleComments($ids: [ID!]!) {
    nodes(ids: $ids) {
        ... on IssueComment { id isMinimized }
        ... on DiscussionComment { id isMinimized deletedAt }
    }
}"""
REACTIONS = f"""
query Reactions($ids: [ID!]!) {{
    nodes(ids: $ids) {{ ... on IssueComment {{ id reactions(first: 100) {{ {_REACTIONS} }} }} }}
}}"""
MORE_REACTIONS = f"""
query MoreReactions($id: ID!, $after: String) {{
    node(id: $id) {{ ... on IssueComment {{ more: reactions(first: 100, after: $after) {{ {_REACTIONS} }} }} }}
}}"""
