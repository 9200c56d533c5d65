"""The workspace: a stranger may have chosen its files, and another user than ours owns them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from code_context.bundles.manifest import CONTEXT_FILE, MANIFEST_FILE
from code_context.errors import CodeContextError
from code_context.git.repository import Repository
from code_context.output import DEFAULT_FOLDER
from code_context.pipeline import RESULT_FILES

_OUTPUT_NAMES = (CONTEXT_FILE, MANIFEST_FILE, *RESULT_FILES, "bundles", "tmp")


def open_checkout(path: Path) -> Repository:
    if not (path / ".git").exists():
        raise CodeContextError(f"{path} is not a git repository", "Add a step with actions/checkout before this one.")
    # The container's user is root, and the runner's is not.
    return Repository.open(path, [("safe.directory", str(path.resolve()))])


def choose_output(repo: Repository, chosen: str, commits: bool) -> Path:
    """The folder asked for, unless a commit has put something there or our own commit will.

    Then it is one below the git directory, which no commit can reach and later steps still can.
    """
    folder = Path(os.path.normpath(repo.root / (chosen or DEFAULT_FOLDER)))
    if not folder.is_relative_to(repo.root):
        return folder
    path = folder.relative_to(repo.root)
    steps = [repo.root / step for step in (path, *path.parents[:-1])]
    in_the_way = any(step.is_symlink() or step.is_file() for step in steps)
    if in_the_way or (commits and not chosen) or repo.run("ls-files", "--", f":(literal){path}"):
        return repo.git_dir / "code-context" / "output"
    return folder


@contextmanager
def left_to_owner(repo: Repository, output: Path) -> Iterator[None]:
    """Hand what root makes to the workspace's owner, or the runner could not clean up after the job."""
    owner = repo.root.stat()
    new_folders = [folder for folder in (output, *output.parents) if not folder.exists()]
    try:
        yield
    finally:
        if os.geteuid() == 0 and owner.st_uid != 0:
            # By name: the output folder may be one that holds other things.
            ours = (repo.git_dir, *(output / name for name in _OUTPUT_NAMES))
            for path in (*new_folders, *(path for top in ours for path in _at_and_below(top))):
                with suppress(OSError):
                    if path.lstat().st_uid == 0:
                        os.lchown(path, owner.st_uid, owner.st_gid)


def _at_and_below(top: Path) -> Iterator[Path]:
    yield top
    for parent, folders, files in () if top.is_symlink() else os.walk(top):
        yield from (Path(parent, name) for name in folders + files)
