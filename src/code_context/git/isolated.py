"""A repository's objects without its configuration or attributes, so that no driver runs and no diff is hidden."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen
from typing import IO

from msgspec import Struct

from code_context.git.repository import Repository

_SHA256_LENGTH = 64


class Isolated(Struct, frozen=True):
    _repo: Repository
    _variables: dict[str, str]

    def start(self, *args: str, stderr: IO[bytes] | int = PIPE) -> Popen[bytes]:
        return self._repo.start(*args, env=self._variables, stderr=stderr)

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        return self._repo.run(*args, stdin=stdin, env=self._variables)

    def attempt(self, *args: str) -> CompletedProcess[bytes]:
        return self._repo.attempt(*args, env=self._variables)


@contextmanager
def isolated(repo: Repository, any_id: str, *, keep_objects: bool = False) -> Iterator[Isolated]:
    """An empty bare repository that borrows the objects.

    What git writes is thrown away, or with `keep_objects` joins the repository's private objects.
    """
    with tempfile.TemporaryDirectory(prefix="code-context-") as name:
        folder = Path(name)
        make_git_dir(folder, any_id)
        borrowed = [repo.git_dir / "objects", *repo.private.folders()]
        (folder / "objects/info/alternates").write_bytes(b"\n".join(map(os.fsencode, borrowed)))
        variables = {
            "GIT_DIR": name,
            "GIT_OBJECT_DIRECTORY": str(folder / "objects"),
            "GIT_SHALLOW_FILE": str(repo.shallow_file()),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_DIFF_OPTS": "",
        }
        if keep_objects:
            variables |= repo.private.for_writing()
        config = (*repo.config, ("core.attributesFile", os.devnull), ("merge.default", "text"))
        yield Isolated(Repository(folder, folder, True, config), variables)


def make_git_dir(folder: Path, any_id: str) -> None:
    """An empty bare repository, without the process that `git init` costs. `any_id` tells the hash function."""
    for part in ("refs", "objects/info"):
        (folder / part).mkdir(parents=True)
    hash_name = "sha256" if len(any_id) == _SHA256_LENGTH else "sha1"
    (folder / "HEAD").write_text("ref: refs/heads/none\n")
    (folder / "config").write_text(
        f"[core]\nbare = true\nrepositoryformatversion = 1\n[extensions]\nobjectformat = {hash_name}\n"
    )
