"""New commits, made without the index, the work tree, hooks or filters."""

from collections.abc import Mapping

from code_context.git.repository import Repository

_SLOT = "refs/code-context/made"


def commit_files(
    repo: Repository, parent: str, files: Mapping[str, bytes | None], author: str, message: str
) -> str | None:
    """A child of `parent` with these files written, or deleted where None. None if that would change nothing.

    `author` is `Name <address>`. Paths must be free of quotes and line breaks.
    """
    script = [
        f"commit {_SLOT}\ncommitter {author} now\n".encode(),
        _data(message.encode()),
        f"from {parent}\n".encode(),
    ]
    for path, content in sorted(files.items()):
        script.append(f"D {path}\n".encode() if content is None else f"M 644 inline {path}\n".encode() + _data(content))
    repo.run("fast-import", "--quiet", "--force", "--date-format=now", stdin=b"".join(script))
    commit, tree, parent_tree = repo.text("rev-parse", _SLOT, f"{_SLOT}^{{tree}}", f"{parent}^{{tree}}").split()
    return None if tree == parent_tree else commit


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
