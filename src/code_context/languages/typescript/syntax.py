import re

from code_context.languages.reader import forms
from code_context.languages.reader.reader import Syntax
from code_context.languages.typescript import attached, definitions, exchange, expressions, statements

_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+<(?:\r?\n|(?:const )?\w+(?: extends | = |, \w|>\())")
_AMPERSAND = re.compile(rb"(?<!&)&(?!&)")
# Without a semicolon above it, `in_stock: boolean` reads as the operator `in`.
_MEMBER_LIKE_AN_OPERATOR = re.compile(rb"((?<![,;{(\r])\r?\n[ \t]*)[ \t](?=in(?:[_\d$]\w*)?\??:)")
_NEWER_WORDS = re.compile(
    rb"(?<=import )defer(?= \*)|(?<=static )accessor(?= \w)|(?<=['\"] )(?:with|assert) \{ ?type: ?['\"]\w+['\"] ?\}"
)
_IMPORTED_TYPE = re.compile(
    rb"(?<=typeof )import\(['\"][^'\"\n]+['\"]\)|\bimport\(['\"][^'\"\n]+['\"]\)(?=(?:\.\w+)+(?:<|\[\]))"
)
# As in styled-components: styled.div<Props>`…`.
_TAG_TYPE_ARGUMENTS = re.compile(rb"(?<=[\w)])<(?:=>|[^<>`]|<[^<>`]{0,200}+>){1,2000}+>(?=`)")
_UNKNOWN_KEYWORDS = re.compile(
    rb"(?<=export )type(?= \*)|(?<=[<,] |.<)(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends| =))"
)


def _repair(source: bytes) -> bytes:
    """The grammar lacks `export type *` and variance, and needs a semicolon before a generic call signature."""
    repaired = bytearray(_UNKNOWN_KEYWORDS.sub(forms.blank, source) if _has_keywords(source) else source)
    for match in _GENERIC_SIGNATURE.finditer(source):
        before = _code_line_before(source, match.start())
        ends_a_member = before[-1:].isalnum() or before[-1:] in b">)]}'\""
        if ends_a_member and not before.endswith((b"=>", b"async")):
            repaired[source.index(b"<", match.start()) - 1] = ord(";")
    return bytes(repaired)


def _recover(source: bytes) -> bytes:
    source = _UNKNOWN_KEYWORDS.sub(forms.blank, _NEWER_WORDS.sub(forms.blank, source))
    source = _IMPORTED_TYPE.sub(lambda match: b"globalThis".ljust(len(match[0])), source)
    source = _TAG_TYPE_ARGUMENTS.sub(forms.blank, source) if b">`" in source else source
    source = source.replace(b"for (using ", b"for (const ")
    source = _MEMBER_LIKE_AN_OPERATOR.sub(rb"\1;", source)
    # JSX text may not hold a bare `&`. Wherever else one stands, `|` parses and reads alike.
    return _AMPERSAND.sub(b"|", source)


def _code_line_before(source: bytes, position: int) -> bytes:
    lines = source[max(position - 2000, 0) : position].split(b"\n")
    for line in map(bytes.strip, reversed(lines)):
        if line and not line.startswith((b"//", b"/*", b"*")):
            return line
    return b";"


def _has_keywords(source: bytes) -> bool:
    return b"export type *" in source or b"<in " in source or b"<out " in source


SYNTAX = Syntax(
    definitions.describe,
    statements.DECLARATIONS | exchange.DECLARATIONS | attached.DECLARATIONS,
    expressions.CALLS,
    expressions.FORMS,
    _repair,
    _recover,
)
