"""Checks every claim of a page against a commit. The scorer counts the verdicts; the sanitiser acts on them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from code_context.claims import document
from code_context.claims.citations import Citation
from code_context.claims.definitions import Definitions
from code_context.claims.diagrams import ArrowChecker, CheckedArrow, InvalidDiagram, read_arrows
from code_context.claims.document import Block, Sentence, Span
from code_context.claims.model import FalseClaim
from code_context.claims.names import ClaimNames, holds_word
from code_context.index.index import Index
from code_context.index.lookup import belongs_to, parts_of, symbols_in_prose, types_named
from code_context.index.model import CALLABLE_KINDS, WORD, Symbol
from code_context.redaction import hide_tokens
from code_context.text import spaced_words

# snake_case, camelCase or call(): no word of prose looks like these.
_CODE_IN_PROSE = re.compile(r"(?<![\w./-])(?=\w*?(?:[^\W_]_[^\W_]|[a-z]{2}[A-Z][a-z]|\w\(\)))[A-Za-z_]\w*+(?![./-]\w)")
_PATH_IN_PROSE = re.compile(r"(?<![\w./:@-])[a-z_][\w-]*+(?:/[\w-]++)++(?:\.\w++)++")
_NEED_NOT_EXIST = re.compile(
    r"\b(?:(?:no|not|never|without|nor|lacks?|unlike|instead of|rather than)(?: \w+){0,3} ?$"
    r"|should|could|would|might|consider|propos\w+|suggest\w*|add(?:ing)?|introduc(?:e|ing)|renam\w+|a new|formerly"
    r"|previously|used to|no longer|for example|e\.g|say)(?!\w)",
    re.IGNORECASE,
)
_DOES_NOT_EXIST = re.compile(
    r"\b(?:(?:does not|do not|no longer) exists?|(?:was|were|been) (?:removed|renamed|deleted)|would|is missing)\b"
)
_MODAL = re.compile(r"\b(?:could|should|might)\b")
_NARROW_LINES = 40
_OPENING_BRACKETS = ("(", "\N{FULLWIDTH LEFT PARENTHESIS}")


class CheckedCitation(Struct, frozen=True):
    citation: Citation
    failure: FalseClaim | None = None
    pinned: tuple[Symbol, ...] = ()  # The symbols that the sentence names and that really stand on those lines.
    precise: bool = False  # It points at a few lines that are not blank, or at one definition.


class Statement(Struct):
    """A sentence, a table's row, a heading or a fenced block, with the verdict on it."""

    block: Block
    sentence: Sentence
    citations: list[CheckedCitation] = []
    names: list[str] = []  # The identifiers and paths that it mentions.
    arrows: list[CheckedArrow] = []  # Those that hold.
    failures: list[FalseClaim] = []  # Any of these costs the whole statement.
    false_arrows: list[FalseClaim] = []  # Each costs only itself.
    is_checkable: bool = False  # It says something of a kind that the index could refute.

    @property
    def is_diagram(self) -> bool:
        return self.block.language == "mermaid"


def review(markdown: str, index: Index) -> list[Statement]:
    blocks = document.parse(markdown, index.graph.files)
    texts = index.graph.texts(citation.path for block in blocks for citation in _citations(block))
    return _Reviewer(index, texts).review(blocks)


def all_failures(statements: Iterable[Statement]) -> tuple[FalseClaim, ...]:
    return tuple(dict.fromkeys(failure for each in statements for failure in (*each.failures, *each.false_arrows)))


class _Reviewer:
    def __init__(self, index: Index, texts: dict[str, str]) -> None:
        from code_context.claims.refutation import PageJudge  # Compiles many patterns.

        self._graph = index.graph
        self._names = index.once(ClaimNames)
        self._arrows = ArrowChecker(index, self._names, texts)
        self._judge = PageJudge(index.once(Definitions).for_page(self._symbols_cited))
        self._texts = texts
        self._lines = {path: text.removesuffix("\n").split("\n") if text else [] for path, text in texts.items()}

    def review(self, blocks: list[Block]) -> list[Statement]:
        statements = [statement for block in blocks for statement in self._statements(block)]
        unproven = [(statement, _presupposed(statement)) for statement in statements if not statement.failures]
        invented = self._names.invented((name for _, names in unproven for name in names), self._texts.values())
        for statement, names in unproven:
            absent = (name for name in names if name in invented)
            statement.failures += [FalseClaim(name, "the repository has no such name") for name in absent]
        return statements

    def _statements(self, block: Block) -> Iterator[Statement]:
        cites = any(_citations(block))
        for sentence in block.sentences:
            names = [] if block.kind in ("fence", "html") else list(dict.fromkeys(_mentions(sentence, cites)))
            checked = [self._check(citation, claimed, names) for citation, claimed in _claims(sentence)]
            failures = [each.failure for each in checked if each.failure]
            outcome = self._judge.judge(block, sentence)
            failures = failures or list(outcome.failures)
            names = [name for name in names if name not in outcome.inherited]
            statement = Statement(block, sentence, checked, names, failures=failures, is_checkable=outcome.is_checkable)
            if statement.is_diagram:
                self._check_diagram(statement)
            yield statement

    def _check_diagram(self, statement: Statement) -> None:
        try:
            arrows = [self._arrows.check(*arrow) for arrow in read_arrows(statement.block.text)]
        except InvalidDiagram as error:
            statement.failures.append(FalseClaim("a Mermaid diagram", str(error)))
            return
        reason = "the graph has no such use; label nodes with symbols, paths or areas, and point from user to used"
        false = [FalseClaim(f"{arrow.source} --> {arrow.target}", reason) for arrow in arrows if not arrow.use]
        statement.arrows = [arrow for arrow in arrows if arrow.use]
        if statement.arrows:
            statement.false_arrows = false
        else:
            statement.failures += false

    def _symbols_cited(self, name: str, citation: Citation) -> list[Symbol]:
        if citation.path not in self._texts:
            return []
        return self._symbols_at(name, citation) or self._symbols_at(name, citation, bodies=True)

    def _check(self, citation: Citation, claimed: str, names: list[str]) -> CheckedCitation:
        if reason := self._why_no_place(citation):
            return CheckedCitation(citation, FalseClaim(str(citation), reason))
        text = "\n".join(self._lines[citation.path][citation.first - 1 : citation.last])
        if claimed and not self._stands_at(claimed, citation, text):
            known = symbols_in_prose(self._graph, claimed)
            home = min(known, key=lambda s: (s.path != citation.path, abs(s.line - citation.first)), default=None)
            reason = "it is neither defined nor used there"
            if home:
                reason += f"; see {hide_tokens(home.path)}:{home.line}"
            return CheckedCitation(citation, FalseClaim(f"{claimed} ({citation})", reason))
        narrow = citation.last - citation.first < _NARROW_LINES
        pinned = tuple(
            symbol
            for name in names
            for symbol in self._symbols_at(name, citation) or self._function_around(name, claimed, citation)
            if narrow or (symbol.path == citation.path and _is_about(citation, symbol))
        )
        has_words = bool(WORD.search(text))
        return CheckedCitation(citation, None, pinned, precise=bool(pinned) or (narrow and has_words))

    def _function_around(self, name: str, claimed: str, citation: Citation) -> list[Symbol]:
        """A function may be cited at a line of its body."""
        lines = self._lines[citation.path][citation.first - 1 : citation.last]
        if name != claimed or not any(map(WORD.search, lines)):
            return []
        around = self._symbols_at(name, citation, bodies=True)
        return [symbol for symbol in around if symbol.kind in CALLABLE_KINDS]

    def _why_no_place(self, citation: Citation) -> str:
        if citation.path not in self._graph.files:
            if similar := self._names.paths(citation.path):
                return f"no such file; paths start at the root, as in {hide_tokens(similar[0])}"
            return "no such file"
        if citation.path not in self._lines:
            return "the file is a link, binary or too large to read"
        length = len(self._lines[citation.path])
        return "" if 1 <= citation.first <= citation.last <= length else f"the file has lines 1 to {length}"

    def _stands_at(self, claimed: str, citation: Citation, text: str) -> bool:
        parts = parts_of(claimed)
        if f"/{citation.path}".endswith(f"/{claimed}") or holds_word(text, claimed):
            return True
        if self._symbols_at(claimed, citation, bodies=True):
            return True
        member = self._graph.symbol_at(citation.path, citation.first)
        if member and claimed in WORD.findall(member.qualified):  # Go and Rust declare methods outside their type.
            return True
        if not parts:
            words = WORD.findall(claimed)
            return bool(words) and all(holds_word(text, word) for word in words)
        # The graph cannot follow every use, but where it names another owner the claim is wrong.
        return holds_word(text, parts[-1]) and not self._symbols_at(parts[-1], citation)

    def _symbols_at(self, name: str, citation: Citation, *, bodies: bool = False) -> list[Symbol]:
        """The symbols of that name which the lines declare or use, or with `bodies`, whose body they lie in."""
        parts = parts_of(name) or [name]
        spellings = (parts[-1], name.rpartition(".")[2])
        found = [
            symbol
            for spelled in dict.fromkeys(spellings)
            for symbol in self._graph.symbols_named_in(citation.path, spelled)
            if symbol.first_line <= citation.last and citation.first <= (symbol.end_line if bodies else symbol.line)
        ]
        for edge in self._graph.edges_at(citation.path, citation.first, citation.last):
            target = self._graph.symbol(edge.target)
            if target and edge.kind != "overrides" and (edge.name in spellings or target.name in spellings):
                found.append(target)
        if found and len(parts) > 1 and not any(parts[-2] in WORD.findall(symbol.qualified) for symbol in found):
            owner = parts[-2]
            is_variable = not types_named(self._graph, owner) and holds_word(self._texts[citation.path], owner)
            return [symbol for symbol in found if is_variable or belongs_to(self._graph, symbol, owner)]
        return found


def _citations(block: Block) -> Iterator[Citation]:
    return (citation for sentence in block.sentences for span in sentence for citation in span.citations)


def _claims(sentence: Sentence) -> Iterator[tuple[Citation, str]]:
    """Each citation, with the symbol that `symbol` (`path:line`) claims for it."""
    spans = [span for span in sentence if span.kind != "emphasis" and (span.kind != "text" or span.text.strip())]
    for position, span in enumerate(spans):
        claimed = ""
        if span.only_cites and position > 1:
            name, bracket = spans[position - 2 : position]
            if name.kind == "code" and not name.citations and bracket.text.strip() in _OPENING_BRACKETS:
                claimed = name.text.strip()
        yield from ((citation, claimed) for citation in span.citations)


def _mentions(sentence: Sentence, beside_citation: bool) -> Iterator[str]:
    for span in sentence:
        if span.kind == "code" and not span.citations:
            yield span.text.strip()
        elif span.kind == "text":
            prose = spaced_words(span.text)
            yield from _PATH_IN_PROSE.findall(prose)
            if beside_citation:
                yield from _CODE_IN_PROSE.findall(prose)


def _presupposed(statement: Statement) -> list[str]:
    """The names that it takes to exist: not those that it denies, proposes, or gives as examples."""
    free: set[str] = set()
    for position, span in enumerate(statement.sentence):
        if span.kind == "text" and (word := _NEED_NOT_EXIST.search(span.text)):
            free = set(_mentions((Span("text", span.text[word.end() :]), *statement.sentence[position + 1 :]), True))
            break
    if any(span.kind == "text" and _DOES_NOT_EXIST.search(span.text) for span in statement.sentence):
        return []
    if any(_MODAL.search(span.text) for span in statement.sentence):  # "A shared `helper` could ..."
        pairs = pairwise(statement.sentence)
        free.update(span.text for before, span in pairs if re.search(r"\b[Aa]n? (?:\w+ )?$", before.text))
    return [name for name in statement.names if name not in free]


def _is_about(citation: Citation, symbol: Symbol) -> bool:
    return symbol.first_line - _NARROW_LINES < citation.first and citation.last < symbol.end_line + _NARROW_LINES
