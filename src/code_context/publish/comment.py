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

    def listed() -> list[Comment]:
        return github.every(path, list[Comment], needs=NEEDS)

    def stored() -> Comment | None:
        return next(iter(own_comments(github, listed(), marker)), None)

    earlier = listed()
    kept = next((each for each in own_comments(github, earlier, marker) if _edit(github, each, body)), None)
    if not kept:
        if not create:
            return None
        kept = github.create(path, {"body": body}, Comment, stored, NEEDS)
        # Not every token can ask whose it is. The new comment's author settles it.
        github.login = kept.user.login if kept.user else github.login
    _delete(github, [each for each in own_comments(github, earlier, marker) if each.id != kept.id])
    return kept


def _edit(github: GitHub, comment: Comment, body: str) -> bool:
    """False if someone has just deleted it."""
    try:
        if comment.body != body:
            github.send("PATCH", f"issues/comments/{comment.id}", {"body": body}, object, NEEDS)
    except GitHubError as error:
        if error.status != 404:
            raise
        return False
    return True


def _delete(github: GitHub, duplicates: list[Comment]) -> None:
    """Two runs at the same moment can each add one."""
    for comment in duplicates:
        try:
            github.send("DELETE", f"issues/comments/{comment.id}", None, object, NEEDS)
        except GitHubError as error:
            if error.status != 404:
                raise
