"""The small parts that the bundles and CONTEXT.md are both made of."""

import re

from code_context.bundles.outline import Outline
from code_context.index.model import Symbol
from code_context.redaction import hide_addresses, redact
from code_context.report.markdown import code, series, text

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?](?= |$)")
# Code as reStructuredText, Javadoc, JSDoc and Markdown mark it.
_MARKED_CODE = re.compile(
    r"(?::[\w:]+:)?`+([^`]+)`+_{0,2}|\{@(?:code|link|linkplain|literal) +([^{}]+)\}|<code>(.+?)</code>"
)
_DECORATION = re.compile(r"</?(?:p|b|i|em|strong|a|br|tt)\b[^<>]*>|\*\*|[=~^-]{4,}|^@\w+ ")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_LINE_NUMBER = re.compile(r"(?<=\S)(?::(?=L?\d)|#(?=L\d))")
_NOT_A_DESCRIPTION = re.compile(r"copyright|licen[sc]ed|spdx|eslint|biome-ignore|^(todo|fixme|xxx)\b", re.IGNORECASE)
_MAX_QUOTE = 160
_LONG_PATH = 50


def cite(name: str, path: str, line: int) -> str:
    return f"{code(name)} ({place(path, line)})"


def cite_symbol(symbol: Symbol) -> str:
    if symbol.name == "default":  # It has no name, so none stands on its line.
        return f"the default export at {place(symbol.path, symbol.line)}"
    return cite(symbol.qualified, symbol.path, symbol.line)


def place(path: str, line: int) -> str:
    return code(f"{path}:{line}")


def area_name(name: str) -> str:
    return f"**{quote(name)}**"


def contents(outline: Outline, limit: int) -> str:
    """Where an area lives, and what it is made of there."""
    parts = series([text(part) for part in outline.parts], limit) if limit else ""
    return f"{code(outline.folder)} ({parts})" if outline.folder and parts else parts or code(outline.folder or "./")


def file_name(path: str) -> str:
    """For a file that is only mentioned. A long path is mostly the folders of its package."""
    return code(path if len(path) <= _LONG_PATH else path.rpartition("/")[2])


def first_sentence(doc: str, limit: int = _MAX_QUOTE) -> str:
    """Of a docstring or a comment, as Markdown with its full stop. Empty if it describes nothing."""
    plain = " ".join(_DECORATION.sub(" ", _LINK.sub(r"\1", redact(doc))).split())
    end = _SENTENCE_END.search(plain)
    sentence = plain[: end.start()] if end else plain.rstrip(":;,")
    if " " not in sentence or _NOT_A_DESCRIPTION.search(sentence):
        return ""
    return quote(sentence, limit).removesuffix(".") + "."


def quote(words: str, limit: int = _MAX_QUOTE) -> str:
    """A repository's own words. Its `file:12` was true of some other commit, so it must not read as a citation."""
    plain = _LINE_NUMBER.sub(" ", hide_addresses(redact(words))) if words else ""
    pieces = [(piece, bool(position % 4)) for position, piece in enumerate(_MARKED_CODE.split(plain)) if piece]
    written, room = "", limit
    for piece, is_code in pieces:
        if len(piece) > room:
            return (written + ("" if is_code else text(piece[:room].rpartition(" ")[0]))).rstrip(" ,") + " ..."
        room -= len(piece)
        shown = code(piece.partition(" <")[0].strip().lstrip("~.#!")) if is_code else text(piece)
        written += " " * (written.endswith("`") and is_code) + shown
    return written.strip()
