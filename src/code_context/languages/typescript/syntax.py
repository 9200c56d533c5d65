import re

from code_context.languages.reader.reader import Syntax
from code_context.languages.typescript import definitions, exchange, expressions, statements

_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+<(?:\r?\n|(?:const )?\w+(?: extends | = |, \w|>\())")
_UNKNOWN_KEYWORDS = re.compile(
    rb"(?<=export )type(?= \*)|(?<=[<,] |.<)(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends| =))"
)


def _repair(source: bytes) -> bytes:
    """The grammar lacks `export type *` and variance, and needs a semicolon before a generic call signature."""
    repaired = bytearray(
        _UNKNOWN_KEYWORDS.sub(lambda match: b" " * len(match[0]), source) if _has_keywords(source) else source
    )
    for match in _GENERIC_SIGNATURE.finditer(source):
        lines = source[max(match.start() - 2000, 0) : match.start()].split(b"\n")
        code = (
            line for line in map(bytes.strip, reversed(lines)) if line and not line.startswith((b"//", b"/*", b"*"))
        )
        before = next(code, b";")
        if (before[-1:].isalnum() or before[-1:] in b">)]}'\"") and not before.endswith((b"=>", b"async")):
            repaired[source.index(b"<", match.start()) - 1] = ord(";")
    return bytes(repaired)


def _has_keywords(source: bytes) -> bool:
    return b"export type *" in source or b"<in " in source or b"<out " in source


SYNTAX = Syntax(
    definitions.describe, statements.DECLARATIONS | exchange.DECLARATIONS, expressions.CALLS, expressions.FORMS, _repair
)
