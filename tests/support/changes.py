"""A change to a real repository, assessed."""

from code_context.impact.assess import assess
from code_context.impact.change import read_change

LIB = "def load(path):\n    return path\n"
APP = "from lib import load\n\n\ndef run():\n    return load('x')\n"
PAIR = {"lib.py": LIB, "app.py": APP}


def propose(repo, files, change, base_moves=None, author="Ada"):
    """Commit `files` on main, `change` on a branch from there, and `base_moves` on main afterwards."""
    repo.commit(files)
    if base_moves:
        repo.git("branch", "topic")
        repo.commit(base_moves)
    repo.git("checkout", "-q", *([] if base_moves else ["-b"]), "topic")
    repo.commit(change, author=author)


def impact_of(repo, files, change, base_moves=None, author="Ada", **settings):
    propose(repo, files, change, base_moves, author)
    return assess(read_change(repo.workspace(**settings), "main", "topic"))


def pinned(**areas):
    """A configuration file that makes each glob an area."""
    text = "".join(f'[[areas]]\nname = "{name}"\npaths = ["{glob}"]\n' for name, glob in areas.items())
    return {".github/code-context.toml": text}
