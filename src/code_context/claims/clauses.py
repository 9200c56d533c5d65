"""Finds what a sentence states as fact, and of what. Where its grammar is in doubt, it finds nothing."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from code_context.claims.kinds import KINDS
from code_context.claims.rules import ADVERBS, Predicate, Refuter
from code_context.claims.wording import NAME, Name, Wording

_LONGEST = 1_000  # Characters. No clause is looked for in a longer sentence.
_PREDICATES = [(Predicate(pattern), refute) for kind in KINDS for pattern, refute in kind.predicates.items()]
_REWORDINGS = [
    (re.compile(rf"(?:^|(?<=[,;:] )|(?<=, and )|(?<=, but )|(?<=, so ))(?:{pattern})"), replacement)
    for kind in KINDS
    for pattern, replacement in kind.rewordings
]
# What follows one of these is a wish, a guess, a report or the past.
SUPPOSING = re.compile(
    r"\b(?:would|could|should|might|may|must|will|perhaps|maybe|probably|suppos\w+|imagine|assum\w+|previously"
    r"|formerly|used to|originally|propos\w+|suggest\w*|ideally|todo|future|plan(?:s|ned)?|consider|ensure|make sure"
    r"|says?|said|claims?|myths?|not true|hypothetical\w*|alternative\w*|refactor\w*|upstream|older|old|earlier"
    r"|(?:this|that|the) (?:change|fix|patch|rename|move)|versions?|releases?|you|we|were|was|had)\b"
)
_WITHDRAWN = re.compile(
    r"\?|\b(?:respectively|untrue|not true|is (?:wrong|false|outdated)|in (?:effect|spirit|theory)|conceptually"
    r"|(?:after|before|until|with|once) (?:this|the) (?:change|fix|patch|refactor\w*)|propos\w+|versions?|upstream)\b"
)
_JOINT = re.compile(
    r"(?P<stop>[;:] | — |,? (?:because|whereas) |, (?:so|since|while|although|though) |^note that )"
    r"|(?P<relative>, which )|(?P<and>,? (?:and|but|yet) |, then )|(?P<comma>, )"
)
_OPENING = re.compile(
    r"(?:on|in|when|whenever|if|for|after|before|by|during|at|to|once|with|without|unlike|like|as|inside|within|from"
    r"|upon|under|unless|because|since|while|although|here|then|first|next|also|however|today|otherwise|\w+ly)\b"
)
_SUBJECT = re.compile(
    rf"(?:so |then |and |but |only )?(?:(?P<names>{NAME}(?:(?:, {NAME}){{0,12}},? and {NAME})?)"
    rf"(?: (?:of|in|on|from) (?P<owner>{NAME}))?"
    r"|(?P<pronoun>it|(?:this|the) (?:function|method|class|helper|constructor|type|struct|file|module)))(?=[ ,:]|$)"
)
_ASIDE = re.compile(r", (?P<which>which )?(?P<said>[^,;]+)(?:, |$)")
_IS_ONE_THAT = re.compile(
    r" is (?:an?|the) (?:[a-z-]+ ){0,3}(?:function|method|class|helper|wrapper|coroutine|struct|utility),? (?:that"
    r"|which) "
)
# A verb without its s is an order, or belongs to something else: "lets users wrap it and call `run`".
_SINGULAR_VERB = re.compile(rf"{ADVERBS}(?:never )?(?:\w+s|can)\b")
_LABEL = re.compile(r": | — ")
_NEW_SUBJECT = re.compile(r"§|(?:the|an?|its|this|that|these|those|each|every|all|no|any|they|there|some|other)\b")
_SUBORDINATE = re.compile(
    r"\b(?:that|which|who|whose|where|when|whenever|if|unless|until|after|before|once|while|so|as|whether|how|what)\b"
)
_CLAUSE_END = re.compile(
    r"(?: (?:(?:from )?anywhere|at all|else|any ?more|whatsoever|left|remaining|by the rest of the \w+"
    r"|that no\w+ \w+s|today|currently|(?:in|across) (?:the"
    r"|this) (?:repo\w*|code ?base|project|code)))*"
    r"(?:$|[;:]| —|,? (?:and|so) |, which )"
)
_EXCEPTION = re.compile(r"\b(?:except|unless|apart|besides|other than|aside|but|only|when|if|until|outside)\b")


class Clause(Struct):
    subjects: list[Name]
    is_pronoun: bool  # It is then said of one of the subjects, not of each.
    predicate: re.Match[str]
    refute: Refuter
    is_absolute: bool


class Reading:
    """One sentence's clauses. `topic` is what a pronoun, or a sentence with no subject, may stand for."""

    def __init__(self, wording: Wording, topic: Sequence[Name]) -> None:
        self._wording = wording
        self._text = wording.text
        self._topic = list(topic)
        self._subjects = self._topic
        self._is_pronoun = True
        self._read_to = 0  # The end of the last predicate.
        self._was_passive = False
        self._is_limited = bool(re.search(r"\w", wording.asides))
        self.has_subject = False

    def clauses(self) -> Iterator[Clause]:
        whole = f"{self._text} {self._wording.asides}"
        if len(whole) > _LONGEST or _WITHDRAWN.search(whole) or SUPPOSING.search(self._wording.asides):
            return
        for pattern, replacement in _REWORDINGS:
            self._text = pattern.sub(replacement, self._text)
        supposing = SUPPOSING.search(self._text)
        if supposing:
            self._text = self._text[: supposing.end()]
        yield from self._parts()

    def _parts(self) -> Iterator[Clause]:
        start = 0
        in_opening = bool(_OPENING.match(self._text))
        if in_opening:
            self._is_limited = True
        else:
            yield from self._clause(0) or self._predicate(0)
        if not self.has_subject and not self._read_to:
            self._subjects = []
        for joint in _JOINT.finditer(self._text):
            if joint.start() < self._read_to:
                continue
            passed = self._text[max(start, self._read_to) : joint.start()]
            start = joint.end()
            if _SUBORDINATE.search(passed):
                self._subjects = []
            if in_opening and not joint["stop"]:
                in_opening = not joint["comma"] or self._is_in_list(joint)
                if not in_opening:
                    yield from self._clause(start)
            elif joint["stop"]:
                self._subjects = []
                self._is_limited |= joint["stop"] != "; "
                in_opening = bool(_OPENING.match(self._text, start))
                self._is_limited |= in_opening
                yield from self._clause(start)
            elif joint["relative"]:
                yield from self._relative(joint)
            else:
                yield from self._continued(joint)

    def _is_in_list(self, joint: re.Match[str]) -> bool:
        follows_name = re.search(rf"{NAME}$", self._text[: joint.start()])
        return bool(follows_name and re.match(rf"{NAME}(?:,| and | or )", self._text[joint.end() :]))

    def _continued(self, joint: re.Match[str]) -> list[Clause]:
        before = self._text[: joint.start()]
        follows_predicate = joint.start() == self._read_to
        is_new_clause = joint[0].startswith(", ") and not re.search(rf", {NAME}$", before)
        if joint["and"] and (follows_predicate or is_new_clause) and _SUBJECT.match(self._text, joint.end()):
            return self._clause(joint.end())
        if joint[0].startswith(",") and _NEW_SUBJECT.match(self._text, joint.end()):
            self._subjects = []
        if (
            joint["and"]
            and follows_predicate
            and self._was_passive
            and re.match(r"(?:never |only )?\w+ed ", self._text[joint.end() :])
        ):
            return self._complement(joint.end())
        return self._predicate(joint.end()) if _SINGULAR_VERB.match(self._text, joint.end()) else []

    def _relative(self, joint: re.Match[str]) -> list[Clause]:
        found = re.search(rf"(\w+) ({NAME})$", self._text[: joint.start()])
        clauses = []
        if found and found[1] not in ("of", "in", "on", "for", "with", "and", "or", "as", "around", "inside"):
            self._subjects = [name for name in self._wording.names_in(found[2]) if _is_definite(name)]
            self._is_pronoun = False
            clauses = self._predicate(joint.end())
        self._subjects = []
        return clauses

    def _clause(self, start: int) -> list[Clause]:
        subject = _SUBJECT.match(self._text, start)
        if not subject:
            return []
        self._take_subjects(subject)
        self.has_subject |= bool(self._subjects)
        self._read_to = end = subject.end()
        if label := _LABEL.match(self._text, end):
            self._read_to = label.end()
            return self._predicate(label.end()) or self._complement(label.end())
        if aside := _ASIDE.match(self._text, end):
            said = self._predicate(aside.start("said")) if aside["which"] else self._complement(aside.start("said"))
            if not said and _OPENING.match(aside["said"]):
                self._is_limited = True
            self._read_to = aside.end()
            return said + self._predicate(aside.end())
        if described := _IS_ONE_THAT.match(self._text, end):
            return self._predicate(end + 1) + self._predicate(described.end())
        return self._predicate(end + 1)

    def _take_subjects(self, subject: re.Match[str]) -> None:
        earlier = self._wording.names_in(self._text[: subject.start()])
        self._is_pronoun = bool(subject["pronoun"])
        if self._is_pronoun:
            self._subjects = earlier if self.has_subject else self._topic + earlier
            if not (self.has_subject or self._topic):
                self._subjects = []
            return
        names = self._wording.names_in(subject["names"])
        owners = self._wording.names_in(subject["owner"] or "")
        for name in names:
            if name.article == "its":
                owners = owners or self._topic or earlier
            name.owner = name.owner or next(iter(owners), None)
        means_members = len(names) == 1 and names[0].is_plural
        self._subjects = [] if means_members else list(filter(_is_definite, names))

    def _predicate(self, start: int) -> list[Clause]:
        return self._matches(self._text[start:], start)

    def _complement(self, start: int) -> list[Clause]:
        """What follows a name without a verb: "`Job`, a subclass of `Task`, ..."."""
        return self._matches(f"is {self._text[start:]}", start - len("is "))

    def _matches(self, text: str, offset: int) -> list[Clause]:
        is_singular = self._is_pronoun or len(self._subjects) == 1
        if not self._subjects or (is_singular and not _SINGULAR_VERB.match(text)):
            return []
        clauses = []
        for pattern, refute in _PREDICATES:
            if found := pattern.match(text):
                ends = bool(_CLAUSE_END.match(text, found.end())) and not _EXCEPTION.search(text, found.end())
                clauses.append(Clause(self._subjects, self._is_pronoun, found, refute, ends and not self._is_limited))
                self._was_passive = text.startswith("is ")
                self._read_to = max(self._read_to, offset + found.end())
        return clauses


def _is_definite(name: Name) -> bool:
    """ "A `Handler`" may be of any subtype."""
    return name.article not in ("a", "an")
