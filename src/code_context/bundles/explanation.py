"""How much a page explains. A sentence earns by saying, in words of its own, what the code that it cites is about."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from code_context.claims.citations import Citation
from code_context.claims.confirmation import is_claim, is_unconfirmed
from code_context.claims.verification import Statement
from code_context.index.index import Index
from code_context.index.model import CALLABLE_KINDS, WORD
from code_context.text import word_count

_LINES_AROUND = 8
_MOST_LINES = 150
_LEAST_WORDS = 3
_LEAST_SHARE_IN_CODE = 0.15
_COPIED = 0.7  # Of a sentence's pairs of words.
_QUOTED = 0.15  # What the code's own comment earns when it is copied.
_DESCRIBED = 0.6  # What a sentence earns that gives only a purpose.
_FOREIGN_WORDS = 8
_USUAL_YIELD = 0.5  # The share of an honest page's sentences that can be matched with the code.
_CUES = {
    "invariants": r"always|never|only|must|every|same|shared|unless|cannot|no longer|at most|without|otherwise|instead",
    "order": r"before|after|first|then|last|until|once|later|earlier|next|while|already|(?:out|inn)ermost|second time",
    "failure": r"fail\w*|rais\w+|throw\w*|errors?|exceptions?|panic\w*|lost|loses?|drop\w*|reject\w*|ignor\w+|skip\w*"
    r"|silently|crash\w*|time(?:s |d )?out|retr\w+|missing|invalid|[45]\d\d",
}
FACETS = ("purpose", *_CUES)
_GRAMMAR = re.compile(
    r"the|and|for|are|was|its|has|have|had|not|but|with|from|that|this|these|those|which|what|when|where|who|how|why"
    r"|into|onto|than|them|they|their|there|here|also|each|all|any|one|two|can|may|will|would|should|does|been|being"
    r"|such|more|most|some|other|both|very|just|about|over|out|own|itself|you|see|via|per|well|through|since|thus"
    r"|always|never|only|must|every|before|after|first|then|once|while|until|unless|without|otherwise"
)
# Words that any code can be given, and those in which the index states its facts.
_OF_ANY_CODE = re.compile(
    r"(?:call|use|using|user|file|function|method|class|type|code|line|area|module|package|symbol|defin|declar|import"
    r"|test|commit|change|changing|return|value|object|self|public|private|string|new|handle|handling|work|part|thing"
    r"|complexity|cyclomatic|recent|main|implement|extend|rel[iy]|run|data|name|get|set|make)(?:e?[sdr]|ing|ition)?"
)
# Words that most programs hold. Finding one in the cited code is weak evidence that a sentence is about it.
_COMMON = frozenset(
    """
    request response error exception result context state input output path message client server config
    configuration option setting check read write store keep take pass next current invalid valid report look
    process create update add list key item content status control step stage operation component argument
    parameter default instance event info log start end call back happen produce find load send receive
    """.split()  # noqa: SIM905
)
_COMMON_WORD = 0.3  # Of a specific one.
# Talk about explaining, and praise. Neither says anything of this code.
_PADDING = re.compile(
    r"invarian\w+|purpose\w*|because|therefore|consequently|ensur\w+|guarante\w+|importan\w+|crucial\w*|critical\w*"
    r"|essential\w*|vital|robust\w*|reliab\w+|careful\w*|proper\w*ly|correct(?:ly|ness)|seamless\w*|overall|various"
    r"|architectur\w+|design\w*|responsib\w+|maintain\w*|functionality|behaviou?rs?|ordering|order|failures?|matters?"
    r"|roles?|system|logic|appropriate\w*|significant\w*|fundamental\w*|central|core|trade-?offs?|rationale|gracefully"
)
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d{3}")


class Explanation(Struct, frozen=True):
    path: str  # Of the code that it explains.
    worth: float  # 0 to 1.
    facets: frozenset[str]
    is_quoted: bool = False


def explanations(statements: Sequence[Statement], index: Index) -> list[Explanation]:
    """A sentence without a citation rests on those of its paragraph."""
    reader = _Reader(index)
    found = []
    attempts = 0
    for _, group in groupby(filter(is_claim, statements), lambda statement: id(statement.block)):
        paragraph = list(group)
        nearest = next(filter(None, map(_places, paragraph)), [])
        for statement in paragraph:
            nearest = _places(statement) or nearest
            attempts += bool(nearest) and sum(map(_is_telling, _words(statement))) >= _LEAST_WORDS
            if nearest and (explanation := reader.read(statement, nearest)):
                found.append(explanation)
    # Among many sentences that could be about any code, a few match by chance.
    trust = min(1, len(found) / max(_USUAL_YIELD * attempts, 1))
    return [replace(each, worth=each.worth * trust) for each in found]


def padding_share(statements: Iterable[Statement]) -> float:
    """Of the words that carry meaning."""
    words = [word for each in filter(is_claim, statements) for word in _words(each) if not _GRAMMAR.fullmatch(word)]
    return sum(bool(_PADDING.fullmatch(word)) for word in words) / max(len(words), 1)


def unconfirmed_share(statements: Iterable[Statement]) -> float:
    claims = list(filter(is_claim, statements))
    return sum(map(is_unconfirmed, claims)) / max(len(claims), 1)


class _Reader:
    def __init__(self, index: Index) -> None:
        self._graph = graph = index.graph
        names = sorted((area.name for area in index.areas.areas if area.name), key=len, reverse=True)
        self._area_names = re.compile(rf"(?<=\s)(?:{'|'.join(map(re.escape, names))})(?!\w)")
        self._common = set(map(_stem, _COMMON))
        self._said: set[tuple[str, str]] = set()
        self._lines = cache(lambda path: (graph.text(path) or "").split("\n"))
        lowered = cache(lambda path: (graph.text(path) or "").lower())
        self._holds = cache(lambda path, word: word in lowered(path))
        self._file_pairs = cache(lambda path: set(pairwise(_split(graph.text(path) or ""))))
        self._stems_at = cache(self._stems_around)

    def read(self, statement: Statement, places: list[Citation]) -> Explanation | None:
        path, words = places[0].path, _words(statement)
        pairs = set(pairwise(words))
        is_repeat = 2 * len(pairs & self._said) > len(pairs)
        self._said |= pairs
        if is_repeat:
            return None
        if pairs and any(self._is_copied(pairs, place.path) for place in places):
            return Explanation(path, _QUOTED, frozenset({"purpose"}), is_quoted=True)
        prose = _prose(statement)
        if _is_foreign(prose):  # Its words cannot be matched with the code's.
            is_long = word_count(prose) >= _FOREIGN_WORDS
            return Explanation(path, _DESCRIBED, frozenset(FACETS)) if is_long else None
        grounding = self._grounding(statement, _split(self._area_names.sub("", prose)), places)
        cued = {facet for facet, cues in _CUES.items() if re.search(rf"\b(?:{cues})\b", prose.lower())}
        worth = grounding if cued else grounding * _DESCRIBED
        return Explanation(path, worth, frozenset({"purpose", *cued})) if worth else None

    def _is_copied(self, pairs: set[tuple[str, str]], path: str) -> bool:
        """Most sentences fail the first test, which spares splitting the file into words."""
        enough = _COPIED * len(pairs)
        possible = {pair for pair in pairs if self._holds(path, pair[0]) and self._holds(path, pair[1])}
        return len(possible) >= enough and len(possible & self._file_pairs(path)) >= enough

    def _grounding(self, statement: Statement, words: list[str], places: list[Citation]) -> float:
        """By the words that it shares with the cited code, beyond the names that it cites."""
        telling = {_stem(word) for word in words if _is_telling(word)}
        padding = sum(bool(_PADDING.fullmatch(word)) for word in words)
        is_a_list = len(telling) < max(_LEAST_WORDS, len(statement.names))
        if is_a_list or 2 * padding > len(telling):
            return 0
        pinned = {symbol.name for checked in statement.citations for symbol in checked.pinned}
        cited_names = {_stem(word) for name in pinned for word in _split(name)}
        details = {_stem(word) for name in statement.names[1:] if "/" not in name for word in _split(name)[-1:]}
        in_code = set().union(*map(self._stems_at, places))
        shared = ((telling | details) - cited_names) & in_code
        if len(shared) < _LEAST_SHARE_IN_CODE * len(telling - cited_names):
            return 0
        specific = len(shared - self._common)
        return min(1, (specific + _COMMON_WORD * (len(shared) - specific)) / 2) if specific else 0

    def _stems_around(self, place: Citation) -> set[str]:
        """Those of the definition that holds the place, or of the lines near it."""
        first, last = place.first - _LINES_AROUND, place.last + _LINES_AROUND
        symbol = self._graph.symbol_at(place.path, place.first)
        if symbol and (symbol.kind in CALLABLE_KINDS or place.first <= symbol.line):
            first = min(first, max(symbol.first_line, place.first - _MOST_LINES))
            last = max(last, symbol.end_line)
        lines = self._lines(place.path)[max(first - 1, 0) : min(last, place.first + _MOST_LINES)]
        return set(map(_stem, _split("\n".join(lines))))


def _places(statement: Statement) -> list[Citation]:
    return [checked.citation for checked in statement.citations if checked.precise]


def _prose(statement: Statement) -> str:
    return " ".join(span.text for span in statement.sentence if span.kind == "text")


def _words(statement: Statement) -> list[str]:
    prose = _prose(statement)
    return WORD.findall(prose.lower()) if _is_foreign(prose) else _split(prose)


def _split(text: str) -> list[str]:
    return " ".join(_WORD_PART.findall(text)).lower().split()


def _is_foreign(prose: str) -> bool:
    letters = [character for character in prose if character.isalpha()]
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)


def _is_telling(word: str) -> bool:
    return len(word) > 2 and not any(words.fullmatch(word) for words in (_GRAMMAR, _OF_ANY_CODE, _PADDING))


def _stem(word: str) -> str:
    """Rough, but the same for `retries`, `retried` and `retry`."""
    return re.sub(r"(?<=...)(?:ies|ied|ing|ed|es|er|e|s|y)$", "", word)[:6]
