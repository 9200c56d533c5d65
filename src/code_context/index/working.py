"""Which files of the work tree count: the tracked ones as they are now, and new source files that are not ignored."""

import os
import posixpath
import stat
from collections import defaultdict
from functools import cached_property

from code_context.git.repository import Repository, decode
from code_context.git.status import untracked_files
from code_context.git.worktree import WorkTree
from code_context.index.config import CONFIG_PATH
from code_context.index.workspace import Workspace
from code_context.languages import dialects, language_name
from code_context.paths import folder_of, folders_above
from code_context.text import count, series

MAX_UNTRACKED_FILES = 2_000
_INSTALLED_FOLDERS = ("node_modules", "site-packages", "__pycache__", "bower_components")
_MARKS_OF_A_TOOLS_FOLDER = ("/pyvenv.cfg", "/CACHEDIR.TAG")  # A virtual environment, a build cache.
_NAMED_IN_A_WARNING = 3


class WorkingFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.tree = WorkTree(workspace.repo)
        self._left_out = {path: _filter_reason(name) for path, name in self.tree.filtered.items()}
        if _has_untracked_config(self.tree, workspace.repo):
            self._left_out[CONFIG_PATH] = "untracked; it counts after `git add -N`"
        self.untracked = self._readable(self._within_limit(self._new_sources()))

    @cached_property
    def commit(self) -> str:
        """All that counts. Nothing from it may reach a model or a page."""
        if not self.untracked:
            return self.tracked_commit
        return self._complete(self.tree.commit(self.untracked))

    @cached_property
    def tracked_commit(self) -> str:
        """Without the untracked files: what a model may see, and what a page may cite."""
        return self._complete(self.tree.commit())

    @property
    def unread(self) -> dict[str, str]:
        """The edits and new files that do not count, each with the reason."""
        return {decode(os.fsencode(path)): reason for path, reason in sorted(self._left_out.items())}

    def _complete(self, commit: str) -> str:
        self._workspace.repo.fetch_blobs(commit)
        return commit

    def _new_sources(self) -> dict[str, list[str]]:
        """By the outermost untracked folder, or else by the file's own folder."""
        entries = self.tree.status.untracked
        folders = [entry for entry in entries if entry.endswith("/")]
        paths = [entry for entry in entries if not entry.endswith("/")]
        paths += untracked_files(self._workspace.repo, folders, _INSTALLED_FOLDERS)
        of_tools = {folder_of(path) for path in paths if path.endswith(_MARKS_OF_A_TOOLS_FOLDER)}
        outermost = {folder.removesuffix("/") for folder in folders}
        groups = defaultdict(list)
        for path in self._sources_among(paths):
            above = set(folders_above(path))
            if above.isdisjoint(of_tools):
                groups[min(above & outermost, default=folder_of(path))].append(path)
        return groups

    def _sources_among(self, paths: list[str]) -> list[str]:
        """Code, manifests that say how code is linked, and files of any kind that were moved here."""
        if not paths:
            return []
        languages = {language for language, _ in dialects().values()}
        manifests = {path for language in languages for path in language.manifests_among(paths)}
        deleted = {posixpath.basename(edit.path) for edit in self.tree.status.edits if edit.deleted}
        return [
            path for path in paths if language_name(path) or path in manifests or posixpath.basename(path) in deleted
        ]

    def _within_limit(self, groups: dict[str, list[str]]) -> list[str]:
        """The largest folders are left out: thousands of new files are a download or a build, not a change."""
        kept: list[str] = []
        for folder, paths in sorted(groups.items(), key=lambda group: (len(group[1]), group[0])):
            if len(kept) + len(paths) <= MAX_UNTRACKED_FILES:
                kept += paths
            else:
                too_many = f"{count(len(paths), 'untracked source file')}, past the limit of {MAX_UNTRACKED_FILES:,}"
                self._left_out[f"{folder or '.'}/"] = f"{too_many}; add or ignore them"
        return sorted(kept)

    def _readable(self, paths: list[str]) -> list[str]:
        if not paths:
            return []
        filters = self.tree.filters.of(paths)
        limit, readable = self._workspace.settings.max_file_bytes, []
        for path in paths:
            file = self._workspace.repo.root / path
            try:
                status = file.lstat()
            except OSError:  # It went away since git listed it.
                continue
            if not stat.S_ISREG(status.st_mode):
                continue
            if path in filters:
                self._left_out[path] = _filter_reason(filters[path])
            elif status.st_size > limit:
                self._left_out[path] = f"untracked, and over {limit:,} bytes"
            elif not os.access(file, os.R_OK):
                self._left_out[path] = "untracked, and not readable"
            else:
                readable.append(path)
        return readable


def read_working_files(workspace: Workspace) -> WorkingFiles:
    """Warns of what does not count."""
    files = WorkingFiles(workspace)
    by_reason = defaultdict(list)
    for path, reason in files.unread.items():
        by_reason[reason].append(path)
    for reason, paths in by_reason.items():
        workspace.progress.warn(f"Not read from the work tree: {series(paths, _NAMED_IN_A_WARNING)} ({reason}).")
    return files


def _has_untracked_config(tree: WorkTree, repo: Repository) -> bool:
    """Its descriptions reach pages and models, so it cannot count."""
    listed = (CONFIG_PATH, f"{folder_of(CONFIG_PATH)}/")
    return any(entry in listed for entry in tree.status.untracked) and (repo.root / CONFIG_PATH).is_file()


def _filter_reason(name: str) -> str:
    return f"behind the git filter {name}, so only what is staged counts"
