"""What history says of a task: the files that commits with its words touched."""

import heapq
import math
from collections import Counter, defaultdict

from code_context.index.history import SWEEP_FILES, History
from code_context.locate.bm25 import table_of
from code_context.locate.clues import Clue
from code_context.locate.task import TaskText
from code_context.locate.terms import count_terms
from code_context.redaction import redact

_SIMILAR_COMMITS = 5
_BODY_WEIGHT = 1 / 3  # A subject is as short as a title, and more like one.


class PastCommits:
    def __init__(self, history: History) -> None:
        self.history = history
        self._commits = [commit for commit in history.commits if len(commit.files) <= SWEEP_FILES]
        # Redacted, or a search would tell whether a guess at a secret is right.
        lines = redact("\n".join(commit.subject for commit in self._commits)).split("\n")
        subjects = list(map(count_terms, lines[: len(self._commits)]))
        of_file: dict[str, Counter[str]] = defaultdict(Counter)
        for commit, subject in zip(self._commits, subjects, strict=False):
            for path in commit.files:
                of_file[path].update(subject)
        self._paths = list(of_file)
        self._subjects = table_of(subjects)
        self._subjects_by_file = table_of(of_file.values())

    def similar_commits(self, task: TaskText) -> Clue:
        title = task.title_terms
        query = {term: weight * _BODY_WEIGHT + title.get(term, 0) for term, weight in task.terms.items()}
        scores = self._subjects.ranker(query).scores(query)
        clue = Clue()
        for position in heapq.nlargest(_SIMILAR_COMMITS, sorted(scores), key=scores.__getitem__):
            commit = self._commits[position]
            for path in commit.files:
                weight = scores[position] ** 2 / math.sqrt(len(commit.files))
                clue.add(path, weight, f"changed by a similar commit, {commit.id[:8]}")
        return clue

    def subjects_of_each_file(self, task: TaskText) -> Clue:
        """All that has been said of a file is a second text for it, in its users' words."""
        scores = self._subjects_by_file.ranker(task.title_terms).scores(task.title_terms)
        clue = Clue()
        for position, score in sorted(scores.items()):
            clue.add(self._paths[position], score, "its commits have the title's words")
        return clue
