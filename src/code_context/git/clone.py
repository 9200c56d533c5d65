"""The bare git directories that the Action and the App fetch into. A user's own is never written to."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from code_context.git.porcelain import porcelain
from code_context.git.repository import Repository, decode

_MAX_PACKS = 50
_TRANSPORT_KEYS = r"^(http|url|credential)\.|^core\.sshcommand$|^remote\.origin\.(pushurl|proxy)$"


def lasting_clone(git_dir: Path, origin: str, contents: bool) -> Repository:
    """Made at its first use. `origin` is set at every use, because a repository can be renamed.

    Without `contents`, a new clone leaves files on the server until a commit that holds them is analysed.
    """
    repo = Repository(git_dir, git_dir, bare=True)
    is_new = not _packs(repo) or (contents and repo.is_partial())
    if is_new:
        shutil.rmtree(git_dir, ignore_errors=True)
        git_dir.mkdir()
    _initialise(repo)
    with porcelain(repo) as clone:
        clone.git.config("--", "remote.origin.url", origin)
        if is_new and not contents:
            clone.git.config("remote.origin.promisor", "true")
            clone.git.config("remote.origin.partialclonefilter", "blob:none")
    return repo


def merge_packs(repo: Repository) -> None:
    """Every fetch adds a pack. Unlike `gc`, this keeps the heads of pull requests, which no ref here names."""
    if len(_packs(repo)) > _MAX_PACKS:
        # Git cannot merge only some of a partial clone's packs. Unless told to keep all, it drops a commit of our own
        # once a fetched one follows it.
        which = ["-a", "--keep-unreachable"] if repo.is_partial() else ["--geometric=2"]
        repo.attempt("repack", "-d", *which, "--no-write-bitmap-index")


def _packs(repo: Repository) -> list[Path]:
    return list(repo.git_dir.glob("objects/pack/*.pack"))


def borrowing_clone(checkout: Repository, git_dir: Path, config: Sequence[tuple[str, str]]) -> Repository:
    """A clone in the empty folder `git_dir` that starts with the checkout's objects, and has none of its settings."""
    repo = Repository(checkout.root, git_dir, True, (*checkout.config, *config))
    _initialise(repo)
    objects, shallow = checkout.git_dir / "objects", checkout.git_dir / "shallow"
    if checkout.is_partial():
        # Origin would take a partial checkout's commits as proof that we have their trees and files, and not send
        # them. So we start from nothing, and an empty list of cuts makes the first fetch a shallow one.
        (git_dir / "shallow").touch()
        return repo
    (git_dir / "objects/info/alternates").write_bytes(os.fsencode(objects))
    if shallow.exists():
        shutil.copyfile(shallow, git_dir / "shallow")
    return repo


def transport_config(checkout: Repository) -> list[tuple[str, str]]:
    """The checkout's own settings for reaching `origin`: credentials, proxies and certificates."""
    listed = checkout.attempt("config", "--local", "--includes", "-z", "--get-regexp", _TRANSPORT_KEYS).stdout
    settings = []
    for entry in decode(listed).split("\0")[:-1]:
        key, has_value, value = entry.partition("\n")
        settings.append((key, value if has_value else "true"))
    return settings


def _initialise(repo: Repository) -> None:
    repo.run("init", "--bare", "--template=", str(repo.git_dir))
