"""A text's lines by their words, so that looking for thousands of names costs one pass over it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

_WORD = re.compile(r"\w+")


class WordLines:
    def __init__(self, text: str) -> None:
        self.text = text
        self._has: dict[str | re.Pattern[str], bool] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, line in enumerate(self.lines, 1):
            for word in set(_WORD.findall(line)):
                numbers.setdefault(word, []).append(number)
        return numbers

    def holding(self, text: str) -> Iterator[tuple[int, str]]:
        """At least each line that has the text, but not as part of a longer word. With its number, in order."""
        choices: list[Sequence[int]] = [self._numbers.get(word, ()) for word in _WORD.findall(text)]
        for number in min(choices, key=len, default=range(1, len(self.lines) + 1)):
            if text in self.lines[number - 1]:
                yield number, self.lines[number - 1]

    def excerpt(self, name: str) -> str:
        """Only the lines that hold the name."""
        return "\n".join(line for _, line in self.holding(name))

    def has(self, pattern: str | re.Pattern[str]) -> bool:
        """For a pattern that is the same for many names: the whole text is searched once."""
        if pattern not in self._has:
            self._has[pattern] = bool(re.search(pattern, self.text))
        return self._has[pattern]
