"""What a kind of claim provides, and the pieces of English that the kinds share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from code_context.claims.definitions import Definitions
from code_context.claims.wording import NAME, Name
from code_context.index.model import Symbol

# A name before any other word is part of something else: "calls `Job` handlers", "and `run` fails".
_AFTER_OBJECT = (
    r"(?=$|[,;:]| (?:—|and|or|but|to|with|for|when|whenever|if|on|in(?! turn)|at|before|after|once|twice|so|which|as"
    r"|from|by|via|through|directly|while|unless|because|instead|rather|each|every|until|during|inside|within"
    r"|internally|under|upon|that|where|without|anywhere|alone|using|passing|beforehand|afterwards|here|there|itself"
    r"|exactly|over|into|since|(?!\w*(?:pp|e)ly\b)\w+ly|(?:first|again|only|too)(?! \w+s\b))(?!\w))"
)
_ITEM = rf"{NAME}{_AFTER_OBJECT}"
_AND = r"(?:and|or|and then|and also|as well as|followed by)"
OBJECTS = rf"(?P<objects>{_ITEM}(?:(?:, {_ITEM}){{1,12}},? {_AND} {_ITEM}| {_AND} {_ITEM})?)"
ADVERBS = (
    r"(?:(?:also|then|first|always|directly|simply|just|still|itself|internally|finally|now|currently|in turn|actually"
    r"|explicitly|immediately|next|later|both|each|all|really|therefore|only|typically|usually|again|lazily|in fact"
    r"|instead|additionally|merely|often|sometimes|unconditionally|automatically|deliberately|subsequently"
    r"|optionally) ){0,2}"
)
IS = rf"(?:is|are|gets?|remains?) {ADVERBS}"
# "Checks the key", said before how it is done.
DOES = (
    r"(?!is |are |has |does )[a-z]+s(?: (?!(?:not|never|without|that|which|who|to|when|if|by|so)\b)(?:[a-z-]+"
    r"|§\d+¦)){0,6}"
)
NEVER = r"(?:never|does not|do not) "
_NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
_OTHER_NUMBERS = {"no": 0, "a single": 1, "a dozen": 12, "thirty": 30, "forty": 40, "fifty": 50}
NUMBER = rf"(?P<number>\d{{1,6}}|{'|'.join([*_NUMBERS, *_OTHER_NUMBERS])})"


class Predicate:
    """Compiling all of them takes 50 ms. So each is compiled only once a looser and shorter pattern has matched."""

    def __init__(self, pattern: str) -> None:
        self._pattern = rf"{ADVERBS}(?:{pattern})(?![\w'-])"
        self._loose = re.compile(self._pattern.replace(_AFTER_OBJECT, "").replace(ADVERBS, r"(?:[a-z]+ ){0,4}"))

    @cached_property
    def _exact(self) -> re.Pattern[str]:
        return re.compile(self._pattern)

    def match(self, text: str) -> re.Match[str] | None:
        return self._loose.match(text) and self._exact.match(text)


@dataclass(frozen=True)
class Claim:
    """One thing that a clause says of one name."""

    subject: Name
    object: Name  # With no text, if the predicate has none.
    predicate: re.Match[str]
    names: list[Name]  # All of the sentence's.
    is_absolute: bool  # No condition or exception limits it, so one case against it refutes it.

    @property
    def rest(self) -> str:
        """What the sentence goes on to say."""
        return self.predicate.string[self.predicate.end() :]

    @property
    def number(self) -> int:
        written = self.predicate["number"]
        if written in _NUMBERS:
            return _NUMBERS.index(written)
        return int(_OTHER_NUMBERS.get(written, written))

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.predicate[0]))

    @property
    def objects(self) -> list[Name]:
        return [self.names[int(mark[1:-1])] for mark in re.findall(NAME, self.predicate["objects"])]

    def named(self, group: str) -> Name:
        return self.names[int(self.predicate[group][1:-1])]


# Gives the reason why the claim is false, or nothing if it may be true.
Refuter = Callable[[Definitions, Claim], str]


@dataclass(frozen=True)
class ClaimKind:
    predicates: dict[str, Refuter]  # By the pattern of what follows the subject.
    rewordings: tuple[tuple[str, str], ...] = ()  # Each puts the subject of a clause first.


def if_all(reasons: Iterable[str]) -> str:
    """A claim with several readings is false only if each of them is."""
    first = ""
    for reason in reasons:
        if not reason:
            return ""
        first = first or reason
    return first


def of_each_definition(refute: Callable[[Definitions, Claim, Symbol], str]) -> Refuter:
    """For a claim that is judged by what its subject is defined as."""
    return lambda code, claim: if_all(refute(code, claim, symbol) for symbol in code.meant(claim.subject))


def conversely(refute: Refuter) -> Refuter:
    """For the passive of a claim."""
    return lambda code, claim: refute(
        code, Claim(claim.object, claim.subject, claim.predicate, claim.names, claim.is_absolute)
    )
