"""What the names in a page stand for, and whether the repository has them at all."""

import re
from collections.abc import Iterable
from functools import cached_property

from code_context.claims.well_known import is_well_known
from code_context.git.grep import occurring
from code_context.index.index import Index
from code_context.index.lookup import parts_of, symbols_in_prose
from code_context.index.model import WORD
from code_context.languages import dialects

_PATH = re.compile(r"[\w./@+-]+")
_RUN = re.compile(r"[\w$./@+-]*[\w$]")  # A name or a path.
_MOST_FOR_GIT = 50  # Git searches the whole commit once for each word. Past this, one reading of it is quicker.
_MOST_SOUGHT_IN_TURN = 500  # Past this, splitting the texts into words is quicker.


def holds_word(text: str, word: str) -> bool:
    start = text.find(word)
    while start >= 0:
        around = text[max(start - 1, 0) : start] + text[start + len(word) : start + len(word) + 1]
        if not re.search(r"\w", around):
            return True
        start = text.find(word, start + 1)
    return False


class ClaimNames:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._graph = index.graph

    def paths(self, name: str) -> list[str]:
        """The tracked files whose path is `name`, ends with it, or lies in a folder that does."""
        if name in self._graph.files:
            return [name]
        part = f"/{name.removeprefix('./').strip('/')}/"
        holders = min((self._graph.paths_by_segment.get(segment, []) for segment in part[1:-1].split("/")), key=len)
        return [path for path in holders if part in f"/{path}/"]

    def invented(self, names: Iterable[str], texts: Iterable[str]) -> set[str]:
        """The identifiers and file names among `names` that occur nowhere. `texts` are where to look first."""
        needs = {name: self._needed_words(name) for name in names}
        likely = "\n".join([*texts, *(area.name for area in self._index.areas.areas)])
        words = dict.fromkeys(word for needed in needs.values() for word in needed)
        at_hand = f"{likely}\n{self._listing}"
        plain = set(re.findall(r"\w+", at_hand)) if len(words) > _MOST_SOUGHT_IN_TURN else None
        unknown = []
        for word in words:
            is_held = word in plain if plain is not None and word.isidentifier() else holds_word(at_hand, word)
            if not (is_held or self._graph.symbols_named(word)):
                unknown.append(word)
        absent = set(unknown) - self._occurring(unknown)
        return {name for name, needed in needs.items() if absent.intersection(needed)}

    def _occurring(self, words: list[str]) -> set[str]:
        """Markdown files do not count, or a committed page would vouch for its own inventions."""
        repo = self._index.workspace.repo
        if len(words) <= _MOST_FOR_GIT:
            return occurring(repo, self._graph.commit, words, "*.md")
        wanted = set(words)
        found: set[str] = set()
        for text in self._graph.texts(path for path in self._graph.files if not path.endswith(".md")).values():
            for run in set(_RUN.findall(text)):
                found |= wanted.intersection((run, run.rpartition("/")[2], *WORD.findall(run)))
        return found

    def _needed_words(self, name: str) -> list[str]:
        if _PATH.fullmatch(name) and "." in name[1:] and name.rpartition(".")[2] in self._extensions:
            is_known = self.paths(name) or ("/" not in name and symbols_in_prose(self._graph, name))
            return [] if is_known else [name]
        parts = parts_of(name)
        if is_well_known(name) or name in self._builtins or (len(parts) > 1 and parts[0] in self._packages):
            return []
        return parts

    @cached_property
    def _packages(self) -> set[str]:
        """The libraries that the code imports. Their members need not be named in it."""
        imported = {package for path in self._graph.code_paths for package in self._graph.packages(path)}
        names = {package.rpartition("/")[2].partition(".")[0] for package in imported}
        return {name for name in names if name not in self._graph.paths_by_segment and not name[:1].isupper()}

    @cached_property
    def _builtins(self) -> set[str]:
        used = (language for suffix, (language, _) in dialects().items() if suffix in self._extensions)
        return {name for language in used for name in language.builtins}

    @cached_property
    def _listing(self) -> str:
        return "/" + "/\n/".join(self._graph.files) + "/"

    @cached_property
    def _extensions(self) -> set[str]:
        return {path.rpartition(".")[2] for path in self._graph.files}
