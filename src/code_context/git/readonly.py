"""Git commands that a model wrote, held to an allow-list, to the history of given commits, and to a size and a time."""

import posixpath
import re
import shlex
import threading
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from code_context.errors import CodeContextError
from code_context.git.isolated import isolated
from code_context.git.repository import Repository, decode
from code_context.redaction import SECRET_FILE_GLOBS, holds_secrets

_MAX_BYTES = 200_000
_MAX_COMMAND_CHARS = 1_000
_MOST_FILES_TO_NARROW_TO = 200
# No flag here names a file, a program or a format, changes the headers of a patch, or follows content across paths.
_FILTERS = "--since", "--until", "--after", "--before", "--grep", "--author"
_WALK = rf"-n?\d+|--(max-count|skip)=\d+|--((no-)?merges|first-parent|reverse)|-[iEF]|({'|'.join(_FILTERS)})=.+"
_CHANGES = r"-[pswb]|-U\d+|--(patch|no-patch|stat|numstat|shortstat|name-only|name-status|unified=\d+|diff-filter=\w+)"
_FLAGS = {
    "log": rf"{_WALK}|{_CHANGES}|--oneline|-S.+",
    "show": rf"{_CHANGES}|--oneline",
    "diff": _CHANGES,
    "shortlog": rf"{_WALK}|-[sn]+",
    "rev-list": rf"{_WALK}|--count",
    "merge-base": "",
}
_TAKES_VALUE = {"-n": "-n", "-S": "-S"} | {flag: f"{flag}=" for flag in (*_FILTERS, "--max-count")}
_HINTS = "-n N, --oneline, --stat, --name-status, -p, -U3, -S name, --grep, --author, --since, --no-merges"
# These come first, so that a command's own `-n` or `--oneline` wins. With no renames, a patch has one path.
_COMMITS = ("--format=commit %h %as %an%n%w(0,4,4)%B", "--no-renames")
_DEFAULTS = {
    "log": (*_COMMITS, "-n50"),
    "show": (*_COMMITS, "--diff-merges=first-parent", "--sparse"),
    "diff": ("--no-renames",),
}
_READS_CONTENT = re.compile(r"-[pUS]|--patch|--unified")
# Git searches text before redaction, so a free pattern could spell out a secret, one guess at a time.
_SEARCHES_MESSAGES = ("--grep=", "--author=")
_WORDS_OR_TICKET = re.compile(r"(?:[^\W\d]|[ :-]|\\?\|)+|(?:#|[A-Z]+-)\d{1,7}")
_WITHHELD = tuple(f":(exclude,glob,icase)**/{glob}" for glob in SECRET_FILE_GLOBS)
_REVISION = re.compile(r"(\^?)([\w./-]+?|@)((?:[~^]\d*)*)")


class Refused(CodeContextError):
    """The command is outside what is allowed, or git did not understand it."""


class Output(Struct, frozen=True):
    text: str
    complete: bool
    narrowed_to: int = 0  # The number of files that `log -S` searched, if the command named none.


class ReadOnlyGit:
    """`names` maps HEAD, and any other name that a command may use, to its commit. Only their history is readable.

    `files_naming` gives the files that have a definition's name, and none for any other text: `log -S` may not look
    for that.
    """

    def __init__(
        self, repo: Repository, names: Mapping[str, str], seconds: float, files_naming: Callable[[str], Sequence[str]]
    ) -> None:
        self._repo = repo.with_config(("core.quotePath", "false"), ("mailmap.blob", f"{names['HEAD']}:.mailmap"))
        self._names = names
        self._seconds = seconds
        self._files_naming = files_naming

    def run(self, *args: str) -> Output:
        """Run arguments of our own making, where no configuration, attribute or ref of the repository is seen."""
        with isolated(self._repo, self._names["HEAD"]) as git, git.start(*args) as process:
            assert process.stdin and process.stdout and process.stderr
            process.stdin.close()
            timer = threading.Timer(self._seconds, process.kill)
            timer.start()
            raw = process.stdout.read(_MAX_BYTES)
            if len(raw) == _MAX_BYTES:
                process.kill()
            problem = decode(process.stderr.read()).strip().partition("\n")[0]
            status = process.wait()
            timer.cancel()
        if status > 0:
            raise Refused(f"git said: {problem or 'nothing found'}", "Correct the arguments.")
        if status == 0:
            return Output(decode(raw), complete=True)
        # Half a line may hold half a secret, which redaction would not recognise.
        return Output(decode(raw[: raw.rfind(b"\n") + 1]), complete=False)

    def command(self, line: str) -> Output:
        try:
            words = shlex.split(line.strip().removeprefix("git "))
        except ValueError as error:
            raise Refused(f"The command cannot be split: {error}", "Check its quotes.") from None
        if not words or words[0] not in _FLAGS or "\0" in line or len(line) > _MAX_COMMAND_CHARS:
            raise Refused("That command is not allowed", f"Give one short line of: {', '.join(_FLAGS)}.")
        name, *rest = words
        if name == "show" and len(rest) == 1 and ":" in rest[0]:
            return self._file(*rest[0].split(":", 1))
        divider = rest.index("--") if "--" in rest else len(rest)
        flags, wanted = _split_flags(name, rest[:divider])
        for flag in flags:
            self._check_search(flag)
        named_in = [path for flag in flags if flag.startswith("-S") for path in self._files_to_search(flag)]
        revisions, head = [self._range(word) for word in wanted], self._names["HEAD"]
        if name == "diff" and not revisions:
            revisions = [self._names.get("BASE") or self._commit("HEAD^")]
        if name == "diff" and len(revisions) == 1 and ".." not in revisions[0]:
            revisions.append(head)
        paths, narrowed_to = rest[divider + 1 :], 0
        # With no path, git unpacks every version of every file.
        if not paths and len(named_in) <= _MOST_FILES_TO_NARROW_TO:
            paths, narrowed_to = [f":(literal){path}" for path in named_in], len(named_in)
        if name in ("show", "diff") or any(map(_READS_CONTENT.match, flags)):
            paths += _WITHHELD
        output = self.run(name, *_DEFAULTS.get(name, ()), *flags, *(revisions or [head]), "--", *paths)
        return replace(output, narrowed_to=narrowed_to)

    def _files_to_search(self, flag: str) -> Sequence[str]:
        if files := self._files_naming(flag.removeprefix("-S")):
            return files
        raise Refused("-S takes only the bare name of a definition", "For other text, use search_text and blame.")

    def _check_search(self, flag: str) -> None:
        if flag.startswith(_SEARCHES_MESSAGES) and not _WORDS_OR_TICKET.fullmatch(flag.partition("=")[2]):
            raise Refused("--grep and --author take only words, or a number such as #12", "Leave out other signs.")

    def _file(self, revision: str, path: str) -> Output:
        path = posixpath.normpath(path)
        if holds_secrets(path):
            raise Refused(f"{path} holds secrets by convention, so it is not served", "Read the code that uses it.")
        return self.run("cat-file", "-p", f"{self._commit(revision or 'HEAD')}:{path}")

    def _range(self, word: str) -> str:
        parts = re.split(r"(\.\.\.?)", word, maxsplit=1)
        return "".join(part if part in ("..", "...") else self._commit(part or "HEAD") for part in parts)

    def _commit(self, word: str) -> str:
        """The commit id of a name, which must lie in the readable history."""
        if match := _REVISION.fullmatch(word):
            negated, name, steps = match.groups()
            known = self._names.get("HEAD" if name == "@" else name)
            commit = self._repo.find_commit((known or name) + steps)
            if commit and (known or not self._repo.run("rev-list", "-1", commit, "--not", *self._names.values())):
                return negated + commit
        remedy = f"Use {', '.join(self._names)}, HEAD~2 or an id from log. Put paths after --. There is no shell."
        raise Refused(f"{word!r} is not a commit in the analysed history", remedy)


def _split_flags(name: str, words: Sequence[str]) -> tuple[list[str], list[str]]:
    flags, others = [], []
    remaining = iter(words)
    for word in remaining:
        if word in _TAKES_VALUE and (name, word) != ("shortlog", "-n"):
            word = _TAKES_VALUE[word] + next(remaining, "")
        if not word.startswith("-"):
            others.append(word)
        elif re.fullmatch(_FLAGS[name], word):
            flags.append(word)
        else:
            usable = [hint for hint in _HINTS.split(", ") if re.fullmatch(_FLAGS[name], _example(hint))]
            raise Refused(f"{word} is not allowed with {name}", f"Allowed: {', '.join(usable) or 'no flags'}.")
    return flags, others


def _example(hint: str) -> str:
    flag = hint.split()[0]
    return f"{_TAKES_VALUE[flag]}1" if flag in _TAKES_VALUE else flag
