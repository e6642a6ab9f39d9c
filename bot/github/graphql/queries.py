"""Every GraphQL query that we send. Values travel as variables, and never become part of a query."""

_COST = "rateLimit { cost }"
_PAGE = "pageInfo { hasNextPage endCursor }"
_REPOSITORY = "databaseId nameWithOwner visibility hasDiscussionsEnabled"
_POST = """
    node_id: id html_url: url body created_at: createdAt updated_at: updatedAt
    user: author { type: __typename login } author_association: authorAssociation
"""
_COMMENT = f"{_POST} edited_at: lastEditedAt minimized: isMinimized"
_REPLY = f"{_COMMENT} is_answer: isAnswer deleted_at: deletedAt"
_ISSUE_COMMENTS = f"{_PAGE} nodes {{ {_COMMENT} id: fullDatabaseId }}"
_REPLIES = f"{_PAGE} nodes {{ {_REPLY} }}"
_DISCUSSION_COMMENTS = f"{_PAGE} nodes {{ {_REPLY} replies(first: 10) {{ {_REPLIES} }} }}"
_THREAD = f"type: __typename {_POST} number title closed closed_at: closedAt repository {{ {_REPOSITORY} }}"
_PIN = "pinned: pinnedIssueComment { pinnedAt issueComment { id } }"
# GitHub charges a point for each hundred connections that a query could read. So a thread comes with only its first
# comments, and the few long ones are finished by MORE_COMMENTS.
_ISSUE = f"""
fragment WholeIssue on Issue {{
    {_THREAD} {_PIN}
    first_comments: comments(first: 30) {{ {_ISSUE_COMMENTS} }}
    linked_pull_requests: closedByPullRequestsReferences(first: 5, includeClosedPrs: true) {{ nodes {{ url merged }} }}
}}"""
_DISCUSSION = f"""
fragment WholeDiscussion on Discussion {{
    {_THREAD} answer_chosen_at: answerChosenAt
    first_comments: comments(first: 10) {{ {_DISCUSSION_COMMENTS} }}
}}"""
_REACTIONS = f"{_PAGE} nodes {{ content createdAt user {{ login }} }}"


def _listing(name: str, order: str) -> dict[str, str]:
    """By kind. The lists are asked for apart, so that a token that may not read discussions still gets the issues."""
    return {
        kind: f"""
        query {name}($owner: String!, $name: String!, $after: String) {{
            {_COST}
            repository(owner: $owner, name: $name) {{
                threads: {kind}s(first: 100, after: $after, orderBy: {order}) {{
                    totalCount {_PAGE} nodes {{ id number updatedAt }}
                }}
            }}
        }}"""
        for kind in ("issue", "discussion")
    }


def without_pins(query: str) -> str:
    """The query for an Enterprise Server from before comments could be pinned."""
    return query.replace(_PIN, "")


def threads_by_number(count: int) -> str:
    """A query for `count` threads, each of either kind and of any repository."""
    variables = (f"$owner{n}: String!, $name{n}: String!, $number{n}: Int!" for n in range(count))
    fields = (
        f"""thread{n}: repository(owner: $owner{n}, name: $name{n}) {{
            issue(number: $number{n}) {{ ...WholeIssue }}
            discussion(number: $number{n}) {{ ...WholeDiscussion }}
        }}"""
        for n in range(count)
    )
    return f"query ThreadsByNumber({', '.join(variables)}) {{ {' '.join(fields)} }} {_ISSUE} {_DISCUSSION}"


def blobs(count: int) -> str:
    """A query for the texts of `count` files. It has no connection, and so costs one point."""
    variables = (f"$blob{n}: GitObjectID!" for n in range(count))
    fields = (f"blob{n}: object(oid: $blob{n}) {{ ... on Blob {{ text isTruncated }} }}" for n in range(count))
    return f"""query Blobs($owner: String!, $name: String!, {", ".join(variables)}) {{
        repository(owner: $owner, name: $name) {{ {" ".join(fields)} }}
    }}"""


HEAD = """
query Head($owner: String!, $name: String!) {
    repository(owner: $owner, name: $name) {
        defaultBranchRef { target { ... on Commit { oid tree { oid } repository { url } } } }
    }
}"""
OVERVIEW = f"""
query Overview($owner: String!, $name: String!) {{
    {_COST} repository(owner: $owner, name: $name) {{ {_REPOSITORY} }}
}}"""
LAST_CHANGED = _listing("LastChanged", "{field: UPDATED_AT, direction: DESC}")
OLDEST = _listing("Oldest", "{field: CREATED_AT, direction: ASC}")
THREADS = {
    "issue": f"query Issues($ids: [ID!]!) {{ {_COST} nodes(ids: $ids) {{ ...WholeIssue }} }} {_ISSUE}",
    "discussion": f"""
        query Discussions($ids: [ID!]!) {{ {_COST} nodes(ids: $ids) {{ ...WholeDiscussion }} }} {_DISCUSSION}""",
}
MORE_COMMENTS = f"""
query MoreComments($id: ID!, $first: Int!, $after: String) {{
    {_COST}
    node(id: $id) {{
        ... on Issue {{ more: comments(first: $first, after: $after) {{ {_ISSUE_COMMENTS} }} }}
        ... on Discussion {{ more: comments(first: $first, after: $after) {{ {_DISCUSSION_COMMENTS} }} }}
        ... on DiscussionComment {{ more: replies(first: $first, after: $after) {{ {_REPLIES} }} }}
    }}
}}"""
REACTIONS = f"""
query Reactions($ids: [ID!]!) {{
    nodes(ids: $ids) {{ ... on IssueComment {{ id reactions(first: 100) {{ {_REACTIONS} }} }} }}
}}"""
MORE_REACTIONS = f"""
query MoreReactions($id: ID!, $first: Int!, $after: String) {{
    node(id: $id) {{ ... on IssueComment {{ more: reactions(first: $first, after: $after) {{ {_REACTIONS} }} }} }}
}}"""
