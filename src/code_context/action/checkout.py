"""The workspace: a stranger may have chosen its files, and another user than ours owns them."""

import os
from contextlib import suppress
from pathlib import Path

from code_context.errors import CodeContextError
from code_context.git.repository import Repository
from code_context.output import DEFAULT_FOLDER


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
    if repo.root not in folder.parents:
        return folder
    path = folder.relative_to(repo.root)
    steps = [repo.root / step for step in (path, *path.parents[:-1])]
    in_the_way = any(step.is_symlink() or step.is_file() for step in steps)
    if in_the_way or (commits and not chosen) or repo.run("ls-files", "--", f":(literal){path}"):
        return repo.git_dir / "code-context" / "output"
    return folder


def give_back(checkout: Path, output: Path) -> None:
    """Hand what root made to the workspace's owner, or the runner could not clean up after the job."""
    owner = checkout.stat()
    if os.geteuid() != 0 or owner.st_uid == 0:
        return
    made = [folder for folder in output.parents if checkout in folder.parents]
    for top in (checkout / ".git", output):
        made.append(top)
        made += (Path(parent, name) for parent, folders, files in os.walk(top) for name in folders + files)
    for path in made:
        with suppress(FileNotFoundError):
            if path.lstat().st_uid == 0:
                os.lchown(path, owner.st_uid, owner.st_gid)
