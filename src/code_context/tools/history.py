"""Tools about who changed what, when, and together with what."""

from datetime import UTC, datetime

from code_context.git.blame import Blamed, blame
from code_context.git.readonly import ReadOnlyGit, Refused
from code_context.text import count
from code_context.tools.files import line_span
from code_context.tools.source import ServedFiles
from code_context.tools.text import ToolError, answer, section

_ROWS = 20
_BLAME_LINES = 200


class HistoryTools:
    def __init__(self, source: ServedFiles, git: ReadOnlyGit) -> None:
        self._source = source
        self._history = source.index.history
        self._files = source.graph.files
        self._git = git

    def hotspots(self, path: str = "") -> str:
        """Files that are both complex and often changed."""
        worst = self._history.hotspots({name: self._files[name] for name in self._source.select(path)}, _ROWS)
        rows = [
            f"{spot.path} {spot.commits} commits, {spot.fixes} fixes, complexity {spot.complexity}" for spot in worst
        ]
        return self._measured(rows)

    def co_change(self, path: str) -> str:
        """Files that usually change with this file."""
        pairs = [pair for pair in self._history.co_changes(self._source.file(path)) if pair.partner in self._files]
        rows = [f"{pair.partner} in {pair.together} of its {pair.commits} commits" for pair in pairs]
        return self._measured(section("Changed with it", rows, _ROWS))

    def file_history(self, path: str) -> str:
        """The latest commits to a file or folder, across renames."""
        commits = self._history.commits_touching(self._source.select(path))
        rows = [_commit_row(commit.id, commit.time, commit.author, commit.subject) for commit in commits]
        return self._measured(section("Commits", rows, _ROWS))

    def contributors(self, path: str = "") -> str:
        """Who changed it most."""
        people = self._history.contributors(self._source.select(path) if path else None)
        rows = [f"{person.name}: {person.commits} commits, {person.share:.0%}" for person in people]
        return self._measured(section("Authors", rows, _ROWS // 2))

    def blame(self, path: str, start: int = 1, end: int = 0) -> str:
        """The commit that last changed each line."""
        path, asked = line_span(self._source, path, start, end)
        lines = asked[:_BLAME_LINES]
        runs = blame(self._git, self._source.index.commit, path, lines[0], lines[-1])
        cut = self._source.index.workspace.repo.shallow_commits()
        rows = [f"{path}:{_span(run.lines)} {_origin(run, cut)}" for run in runs]
        if sum(len(run.lines) for run in runs) < len(lines):
            rows.insert(0, "Incomplete: git ran out of time before it reached the oldest lines.")
        if len(lines) < len(asked):
            rows.append(f"Continue with start={lines.stop}.")
        return answer(rows, "Ask for fewer lines.")

    def git(self, command: str) -> str:
        """Read-only git, with no shell: log, show, diff, shortlog, rev-list, merge-base. Paths go after --."""
        try:
            output = self._git.command(command)
        except Refused as refusal:
            raise ToolError(refusal.cause, refusal.remedy) from None
        notes = [] if output.complete else ["Incomplete: git was stopped at its limit of size or time."]
        if output.narrowed_to:
            searched = count(output.narrowed_to, "file")
            notes.append(
                f"Searched only the {searched} where that name is now. For its earlier homes, add `-- .` (slow)."
            )
        if self._history.shallow:
            notes.append("This clone is shallow: its oldest commit seems to add every file.")
        lines = [line for line in output.text.split("\n") if line not in ("", "    ")]
        nothing = "No output. Changes to files that hold secrets are never shown."
        return answer([*notes, *(lines or [nothing])], "Narrow it with -n, --stat or -- path.")

    def _measured(self, rows: list[str]) -> str:
        if not self._history.depth:
            return "Not measured: this clone has no usable history."
        window = f"the last {self._history.depth} commits"
        if self._history.shallow:
            window += " (the clone is shallow)"
        return answer([f"In {window}:", *rows] if rows else [f"None in {window}."])


def _commit_row(commit: str, time: int, author: str, subject: str) -> str:
    # Anyone can give a commit a date that no calendar has.
    day = datetime.fromtimestamp(min(max(time, 0), 2**35), UTC)
    return f"{commit[:10]} {day:%Y-%m-%d} {author}: {subject}"


def _origin(run: Blamed, cut: frozenset[str]) -> str:
    if run.commit in cut:
        return "unknown: older than this shallow clone"
    if not run.time:
        return "not committed yet"
    return _commit_row(run.commit, run.time, run.author, run.subject)


def _span(lines: range) -> str:
    return f"{lines[0]}-{lines[-1]}" if len(lines) > 1 else str(lines[0])
