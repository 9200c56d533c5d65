"""One comment that each run edits in place."""

from code_context.github.client import GitHub, GitHubError
from code_context.github.identity import own_comments
from code_context.github.model import Comment

NEEDS = "pull-requests: write"


def keep_comment(github: GitHub, number: int, name: str, text: str, create: bool = True) -> Comment | None:
    """Our comment of that name holds `text` afterwards. Without `create`, only one that exists is written."""
    marker = f"<!-- {name} -->"
    body = f"{marker}\n{text}"
    path = f"issues/{number}/comments"

    def ours() -> list[Comment]:
        return own_comments(github, github.every(path, list[Comment], needs=NEEDS), marker)

    if found := ours():
        kept, *duplicates = found
        try:
            if kept.body != body:
                github.send("PATCH", f"issues/comments/{kept.id}", {"body": body}, Comment, NEEDS)
        except GitHubError as error:
            if error.status != 404:  # Someone deleted it just now.
                raise
        else:
            _delete(github, duplicates)
            return kept
    if not create:
        return None
    return github.create(path, {"body": body}, Comment, lambda: next(iter(ours()), None), NEEDS)


def _delete(github: GitHub, duplicates: list[Comment]) -> None:
    """Two runs at the same moment can each add one."""
    for comment in duplicates:
        try:
            github.send("DELETE", f"issues/comments/{comment.id}", None, object, NEEDS)
        except GitHubError as error:
            if error.status != 404:
                raise
