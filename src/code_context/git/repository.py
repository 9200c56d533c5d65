"""A repository, read through git's plumbing, with everything that a commit could make git run turned off."""

import copy
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from msgspec import Struct

from code_context.errors import CodeContextError
from code_context.git.object_reader import READER_ARGUMENTS, GitObject, ObjectReader, Question, ReaderEnded
from code_context.git.private import PrivateObjects
from code_context.git.transfer import PASSING_FAULTS, TRANSFER_CONFIG, attempts

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_OLDEST_GIT = (2, 38)  # The first with `merge-tree --write-tree`.
_INSTALL_GIT = "Install git {}.{} or later.".format(*_OLDEST_GIT)
_BRANCH_NAME = re.compile(r"(?![0-9a-f]{7,}$)\w[\w/-]*")
_SAFE_CONFIG = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "gc.auto": "0", "maintenance.auto": "false"}
# Git inherits a worker's limit on memory, and by default would map packs of any size whole.
_BOUNDED_MAPPING = {"core.packedGitLimit": "1g", "core.packedGitWindowSize": "256m"}
_SAFE_VARIABLES = {
    "GIT_FLUSH": "0",  # Else a log is written to the pipe one commit at a time.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# A git hook that calls us exports these, and they would win over the path that we were given.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(CodeContextError):
    def __init__(self, command: str, stderr: bytes) -> None:
        self.stderr = decode(stderr)
        lines = [line for line in self.stderr.splitlines() if line.strip()]
        errors = [line for line in lines if line.startswith(("fatal:", "error:"))]
        self.reason = "".join(errors[:1] or lines[-1:])
        remedy = "Check the repository with `git fsck`, or clone it again."
        super().__init__(f"git {command} failed: {self.reason}", remedy)


class FilesNotFetched(CodeContextError):
    def __init__(self, commit: str) -> None:
        cause = f"This partial clone lacks files of {commit[:12]}, and fetching them failed"
        super().__init__(cause, "Check that `git fetch` works.")


class TreeEntry(Struct, frozen=True, gc=False):
    path: str
    mode: str
    blob: str


def decode(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


class Repository:
    """`root` is the top of the work tree. Of a bare repository, it is the git directory or the checkout it serves."""

    def __init__(self, root: Path, git_dir: Path, bare: bool, config: Sequence[tuple[str, str]] = ()) -> None:
        self.root = root
        self.git_dir = git_dir
        self.bare = bare
        self.config = tuple(config)
        self.state_dir = git_dir  # Holds the index and MERGE_HEAD. A linked work tree has its own.
        self.private = PrivateObjects(git_dir)
        self._complete_commits: set[str] = set()
        self._idle_readers: dict[tuple[Path, ...], list[ObjectReader]] = {}
        self._pid = os.getpid()

    @classmethod
    def open(cls, path: Path, config: Sequence[tuple[str, str]] = ()) -> Self:
        """`config` applies to every command. It travels in the environment, so it may hold a token."""
        if not path.is_dir():
            raise CodeContextError(f"{path} is not a folder", "Give the path of a git repository.")
        asked = ("--git-common-dir", "--git-dir", "--is-bare-repository", "--show-toplevel")
        probe = cls(path, path, False, config)
        probe.private.keep_nothing()  # `path` is not the git directory, so a commit could plant objects there.
        done = probe.attempt("rev-parse", "--path-format=absolute", *asked)
        git_dir, state_dir, bare, top = [*os.fsdecode(done.stdout).split("\n"), "", "", ""][:4]
        if git_dir.startswith("--"):  # Git repeats an option that it does not know.
            probe.check_version()
        if b"dubious ownership" in done.stderr:
            remedy = f"If you trust it, run `git config --global --add safe.directory {path.resolve()}`."
            raise CodeContextError(f"git refuses {path} because another user owns it", remedy)
        if not git_dir:
            raise CodeContextError(f"{path} is not a git repository", "Run this inside a clone, or give its path.")
        repo = cls(Path(top or git_dir), Path(git_dir), bare == "true" or not top, config)
        repo.state_dir = Path(state_dir)
        return repo

    def with_config(self, *config: tuple[str, str]) -> Self:
        """The same repository, private objects included."""
        other = copy.copy(self)
        other.config = (*self.config, *config)
        vars(other).pop("environment", None)
        return other

    @cached_property
    def environment(self) -> dict[str, str]:
        variables = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
        if self.bare:
            variables["GIT_DIR"] = str(self.git_dir)
        inherited = int(variables.get("GIT_CONFIG_COUNT") or 0)
        config = (*_SAFE_CONFIG.items(), *_BOUNDED_MAPPING.items(), *self.config)
        for number, (key, value) in enumerate(config, inherited):
            variables[f"GIT_CONFIG_KEY_{number}"], variables[f"GIT_CONFIG_VALUE_{number}"] = key, value
        return {**variables, **_SAFE_VARIABLES, "GIT_CONFIG_COUNT": str(inherited + len(config))}

    def start(
        self, *args: str, env: Mapping[str, str] | None = None, stderr: IO[bytes] | int = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        """Start git with three pipes, for work that overlaps ours or whose output must be bounded."""
        pipe = subprocess.PIPE
        variables = {**self.environment, **self.private.for_reading(), **(env or {})}
        try:
            return subprocess.Popen(
                ["git", *args], cwd=self.root, env=variables, stdin=pipe, stdout=pipe, stderr=stderr
            )
        except FileNotFoundError:
            raise CodeContextError("git is not installed", _INSTALL_GIT) from None

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        with self.start(*args, env=env) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                process.kill()
                raise CodeContextError(f"git {args[0]} took over {timeout:g} s", "Try again, with less.") from None
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def run(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> bytes:
        done = self.attempt(*args, stdin=stdin, env=env, timeout=timeout)
        if done.returncode:
            self.check_version()
            raise GitError(args[0], done.stderr)
        return done.stdout

    def check_version(self) -> None:
        """Call it after a failure, which an old git would explain. A run that works is spared the process."""
        found = re.search(r"(\d+)\.(\d+)(\.\d+)?", decode(self.attempt("version").stdout))
        if found and (int(found[1]), int(found[2])) < _OLDEST_GIT:
            raise CodeContextError(f"git {found[0]} is too old", _INSTALL_GIT)

    def text(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return decode(self.run(*args, stdin=stdin, env=env)).strip()

    def find_commit(self, ref: str) -> str | None:
        done = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return None if done.returncode else decode(done.stdout).strip()

    def commit(self, ref: str) -> str:
        """As in `git switch`, a name that is no local branch may be a remote's."""
        if found := self.find_commit(ref):
            return found
        if ref == "HEAD":
            raise CodeContextError(f"{self.root} has no commits", "Add or commit the files first.")
        remotes = decode(self.attempt("remote").stdout).split()
        for remote in sorted(remotes, key=lambda name: name != "origin"):
            if found := self.find_commit(f"refs/remotes/{remote}/{ref}"):
                return found
        remedy = f"Check the name, or run `{self._fetch_command(ref, remotes)}`."
        raise CodeContextError(f"{ref!r} is not a commit of this repository", remedy)

    def _fetch_command(self, ref: str, remotes: Sequence[str]) -> str:
        """A clone of a single branch gets no other from a plain fetch, so the command names the branch."""
        words = ["git fetch"]
        if (self.git_dir / "shallow").exists():
            words.append("--unshallow")
        if "origin" in remotes and _BRANCH_NAME.fullmatch(ref):
            branch = ref.removeprefix("origin/")
            words.append(f"origin {branch}:refs/remotes/origin/{branch}")
        return " ".join(words)

    def shallow_file(self) -> Path:
        return self.private.cuts() or self.git_dir / "shallow"

    def shallow_commits(self) -> frozenset[str]:
        """The commits at which a shallow clone's history is cut."""
        listing = self.shallow_file()
        return frozenset(listing.read_text().split()) if listing.exists() else frozenset()

    def tree(self, commit: str) -> list[TreeEntry]:
        """Every tracked file."""
        entries = []
        for record in decode(self.run("ls-tree", "-r", "-z", "--full-tree", commit)).split("\0")[:-1]:
            details, path = record.split("\t", 1)
            mode, _, blob = details.split()
            entries.append(TreeEntry(path, mode, blob))
        return entries

    def sizes(self, ids: Sequence[str]) -> list[int]:
        """In bytes; -1 for an object that the clone lacks."""
        return [found.size if found else -1 for found in self.objects("info", ids)]

    def is_partial(self) -> bool:
        """Whether it is a blobless or a treeless clone."""
        return self._promised_pack() is not None

    def _promised_pack(self) -> Path | None:
        return next((self.git_dir / "objects" / "pack").glob("*.promisor"), None)

    def fetch_blobs(self, commit: str) -> None:
        """In a partial clone, fetch what this one commit lacks."""
        if commit in self._complete_commits or not self.is_partial():
            return
        # Only once a treeless clone has the trees can it tell which files it lacks.
        for _ in ("trees", "files"):
            listed = self.text("rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print", commit)
            missing = [line[1:] for line in listed.splitlines() if line.startswith("?")]
            if not missing:
                break
            if not self.fetch_objects(missing):
                raise FilesNotFetched(commit)
        self._complete_commits.add(commit)

    def fetch_objects(self, ids: Iterable[str]) -> bool:
        """From the remote that a partial clone came from, in one request. A tree comes with no files."""
        promisors = decode(self.attempt("config", "--get-regexp", r"^remote\..*\.promisor$").stdout).split()
        if not promisors:
            return False
        remote = promisors[0].removeprefix("remote.").removesuffix(".promisor")
        options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
        direct = self.with_config(*TRANSFER_CONFIG, ("fetch.negotiationAlgorithm", "noop"))
        # The Action's and the App's own clones are bare, and push from their store.
        destination = {} if self.bare else self.private.for_writing()
        wanted = "\n".join(ids).encode()
        for _ in attempts():
            done = direct.attempt("fetch", *options, "--", remote, stdin=wanted, env=destination)
            if not done.returncode or not any(fault in decode(done.stderr) for fault in PASSING_FAULTS):
                break
        return done.returncode == 0

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """The content of each object id, in order. None for one that the clone lacks."""
        return (found.content if found else None for found in self.objects("contents", list(ids)))

    def read(self, commit: str, path: str) -> bytes | None:
        """One file of a commit, for use before there is a graph. None if it is not there."""
        (found,) = self.objects("contents", [f"{commit}:{path}"])
        return found.content if found and found.type == b"blob" else None

    def objects(self, question: Question, names: Sequence[str]) -> list[GitObject | None]:
        """Each name is an id or `commit:path`, and never a ref, which git might remember for too long."""
        if not names:
            return []
        # A reader knows only the private folders that there were at its start.
        idle = self._idle_readers.setdefault(tuple(self.private.folders()), [])
        if os.getpid() != self._pid:  # A forked worker shares none, and keeps none, since it ends by being killed.
            idle = []
        reader = self._running_reader(idle)
        try:
            answers = reader.ask(question, names)
        except ReaderEnded as ended:
            self.check_version()
            raise GitError("cat-file", *ended.args) from None
        idle.append(reader)
        return answers

    def _running_reader(self, idle: list[ObjectReader]) -> ObjectReader:
        try:
            reader = idle.pop()
        except IndexError:  # No test beforehand would hold, since threads share the list.
            return ObjectReader(self._start_reader)
        return reader if reader.is_running() else ObjectReader(self._start_reader)

    def _start_reader(self, errors: IO[bytes], resources: ExitStack) -> subprocess.Popen[bytes]:
        if not (pack := self._promised_pack()):
            # By its whole path: if the folder is deleted and cloned again, git would go on looking in the deleted one.
            return self.start(*READER_ARGUMENTS, env={"GIT_DIR": str(self.git_dir)}, stderr=errors)
        from code_context.git.isolated import isolated

        # Asked for an object that a remote has promised, some releases of git end rather than say that it is missing.
        without_remotes = resources.enter_context(isolated(self, pack.stem.rpartition("-")[2]))
        return without_remotes.start(*READER_ARGUMENTS, stderr=errors)
