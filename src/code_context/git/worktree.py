"""Edits to tracked files as a commit that no ref names, so that everything else reads git objects only."""

import os
import tempfile

from code_context.git.repository import LINK_MODE, SUBMODULE_MODE, Repository, decode

# The same edits must give the same commit id.
FIXED_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "code-context"), ("EMAIL", "code-context@invalid"), ("DATE", "@0 +0000"))
}
_DELETED_MODE = "000000"


def working_commit(repo: Repository) -> str:
    """HEAD if no tracked file is edited, else a child of HEAD that holds the edits. The user's index is untouched."""
    head = repo.commit("HEAD")
    if repo.bare:
        return head
    listing = _without_filters(repo).run("diff-index", "-z", "--no-renames", "--ignore-submodules=dirty", head)
    fields = listing.split(b"\0")[:-1]
    edits = {path: decode(details).split() for details, path in zip(fields[::2], fields[1::2], strict=True)}
    # With an empty index, as after `clone --no-checkout`, every file looks deleted.
    if not edits or (all(edit[1] == _DELETED_MODE for edit in edits.values()) and not repo.run("ls-files")):
        return head
    hashed = _hash_edits(repo, edits)
    records = [
        f"{mode} {hashed.get(path, blob)}\t".encode() + path + b"\0"
        for path, (_, mode, _, blob, _) in edits.items()
        if mode != SUBMODULE_MODE or blob.strip("0")
    ]
    with tempfile.TemporaryDirectory() as scratch:
        private = repo.with_config(("core.splitIndex", "false"), ("index.sparse", "false"))
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        private.run("read-tree", head, env=index)
        _without_filters(private).run("update-index", "-z", "--index-info", stdin=b"".join(records), env=index)
        tree = private.text("write-tree", "--missing-ok", env=index)
    if tree == repo.text("rev-parse", f"{head}^{{tree}}"):
        return head
    return repo.text("commit-tree", "--no-gpg-sign", "-p", head, "-m", "Uncommitted edits", tree, env=FIXED_IDENTITY)


def _without_filters(repo: Repository) -> Repository:
    """Git may run a clean filter merely to decide whether a file changed, and attributes choose which."""
    keys = decode(repo.attempt("config", "-z", "--name-only", "--get-regexp", r"^filter\.").stdout).split("\0")[:-1]
    return repo.with_config(*((key, "false" if key.endswith(".required") else "") for key in keys))


def _hash_edits(repo: Repository, edits: dict[bytes, list[str]]) -> dict[bytes, str]:
    modes = {path: mode for path, (_, mode, _, blob, _) in edits.items() if not blob.strip("0")}
    files = [path for path, mode in modes.items() if mode not in (_DELETED_MODE, LINK_MODE, SUBMODULE_MODE)]
    quoted = (b'"' + b"".join(b"\\%03o" % byte for byte in path) + b'"\n' for path in files)
    blobs = repo.text("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=b"".join(quoted)).split()
    hashed = dict(zip(files, blobs, strict=True))
    for link in (path for path, mode in modes.items() if mode == LINK_MODE):
        target = os.readlink(os.path.join(os.fsencode(repo.root), link))
        hashed[link] = repo.text("hash-object", "-w", "--stdin", stdin=target)
    return hashed
