"""Finds a merge base that a user's shallow clone lacks, and leaves that clone as shallow as it was."""

import tempfile
from pathlib import Path

from code_context.git.ancestry import cut_may_hide_merge_base
from code_context.git.clone import transport_config
from code_context.git.isolated import make_git_dir
from code_context.git.remote import origin_url
from code_context.git.repository import Repository
from code_context.git.transfer import TIMEOUT_SECONDS

_DEPTHS = (50, 250, 1_250, 6_250)  # Generations, each behind the cut that the one before it left.


def deepen_privately(repo: Repository, base: str, head: str) -> None:
    """Fetch older commits into the private objects until the two meet, origin fails, or the depths are used up."""
    for depth in _DEPTHS:
        if not cut_may_hide_merge_base(repo, base, head):
            return
        # Unlike the head, which may never have been pushed, the commits at the cut came from origin.
        oldest = repo.text("rev-list", "--max-parents=0", base, head).split()
        if not _fetch_behind(repo, sorted(repo.shallow_commits().intersection(oldest)), depth):
            return


def _fetch_behind(repo: Repository, commits: list[str], depth: int) -> bool:
    """Git rewrites the list of cuts in the git directory that fetches, so that is a temporary one."""
    url = origin_url(repo)
    if not commits or not url:
        return False
    with tempfile.TemporaryDirectory(prefix="code-context-") as name:
        folder = Path(name)
        make_git_dir(folder, commits[0])
        (folder / "shallow").write_bytes(repo.shallow_file().read_bytes())
        for commit in commits:  # So that origin does not send their files again.
            (folder / "refs" / commit).write_text(f"{commit}\n")
        config = (*repo.config, *transport_config(repo), ("remote.origin.url", url), ("fetch.unpackLimit", "1"))
        options = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", f"--depth={depth}"]
        if repo.is_partial():
            options.append("--filter=tree:0")
        fetcher, variables = Repository(repo.root, folder, True, config), repo.private.for_writing()
        if fetcher.attempt("fetch", *options, "origin", *commits, env=variables, timeout=TIMEOUT_SECONDS).returncode:
            return False
        cuts = folder / "shallow"
        repo.private.record_cuts(cuts.read_bytes() if cuts.exists() else b"")
    return True
