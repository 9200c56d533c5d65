"""From a task to its files."""

from code_context.errors import UsageError
from code_context.locate.lines import describe
from code_context.locate.rank import locate
from code_context.locate.task import read_task
from code_context.locate.word_index import WordIndex
from code_context.tools.source import ServedFiles
from code_context.tools.text import ToolError, answer


class LocateTool:
    def __init__(self, source: ServedFiles, words: WordIndex) -> None:
        self._index = source.index
        self._words = words

    def locate(self, task: str) -> str:
        """The files and definitions that a task or bug report most likely needs changed. Give its whole text."""
        try:
            return answer(describe(locate(self._index, read_task(task), self._words)))
        except UsageError as error:
            raise ToolError(error.cause, error.remedy) from None
