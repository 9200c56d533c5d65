"""The addresses that clients and tests ask for, in any language."""

import re
from collections.abc import Iterator

from code_context.frameworks.rules import Fact, FileText, FunctionRule, Pattern, word
from code_context.frameworks.templates import TEMPLATES
from code_context.frameworks.urls import PARAMETER, addresses_in

_CLIENTS = rf"\.(?:[cm]?[jt]sx?|vue|svelte|astro|kt|swift|dart|cs)$|{TEMPLATES}"
_VERBS = "get|post|put|patch|delete"
_VERB = re.compile(rf"(?:\b|Method)({_VERBS})(?:_?json|(?:As|From)Json)?(?:Async)?\b", re.IGNORECASE)
_STATED_VERB = re.compile(rf"""\b(?:method|type)\s*[:=]\s*["'`]({_VERBS})\b""", re.IGNORECASE)
# A string with a slash, and what is added to it: `"/users/" + id + "/edit"`.
_QUOTE = r"""(?P<name>(?P<quote>["'`])"""
_REST_OF_STRING = (
    r"""[^"'`\n/]{0,100}+/(?:(?!(?P=quote)).){0,300}+(?P=quote)"""
    r"""(?: ?[+.] ?(?:[\w$][\w$.>()\[\]-]{0,100}+|["'][^"'\n]{0,100}+["'])){0,6})"""
)
_REQUEST = (
    rf"(?:\b(?:fetch|use(?:Lazy)?Fetch|useSWR|axios|ky|request|getJSON|EventSource)"
    rf"|(?<![rR]outer)(?<!app)\.(?:{_VERBS}|del)|[.@](?:{_VERBS.upper()})"
    rf"|\.(?:{_VERBS.title()})(?:AsJson|FromJson)?Async)(?:<[^()\n]{{1,200}}>)?\(\s*\$?"
    rf"|\b(?:url|endpoint):\s*|\b(?:action|hx-(?:{_VERBS}))="
)
_OWN_HOST = re.compile(r"^https?://(?:localhost|127\.0\.0\.1|testserver)(?::[\w{}]+)?")
_OPENS_A_PAGE = re.compile(r"\b(?:goto|visit)\(?$|[rR]edirect")
_ONLY_READS = re.compile(r"\b(?:useSWR|EventSource)(?:<.{1,200}>)?\($")
_CALL_WITH_OPTIONS = re.compile(rf"\.({_VERBS})[<(]")
_DECLARES_A_ROUTE = re.compile(r",\s*(?:func\b|[\w.]+\))")
_REACH = 200  # How far from an address its method may be written.


def verb_in(code: str) -> str:
    """The last HTTP method that the code names, in capitals."""
    found = _VERB.findall(code)
    return str(found[-1].upper()) if found else ""


def _address(written: str) -> str:
    """Empty for another site's, and for text that only holds one."""
    if written[1:].startswith("@{"):
        written = written.replace("(", " ")
    elif not re.match(r"""[\w/{$#%<]""", written[1:]):
        return ""
    address = _OWN_HOST.sub("", next(addresses_in(written), ""))
    starts_the_string = written[1:].startswith((address[:1], "http", "@{")) or address.startswith(PARAMETER)
    return address if starts_the_string and "//" not in address else ""


def _verb(source: FileText, string: re.Match[str]) -> str:
    start, end = string.span("name")
    before = source.text[max(start - _REACH, 0) : start].rstrip()
    statement = before.rpartition("\n")[2]
    after = re.split(r"\)|\bfetch\b|\burl\b|>", source.text[end : end + _REACH], maxsplit=1)[0]
    if stated := _STATED_VERB.search(after) or _STATED_VERB.search(statement):
        return stated[1].upper()
    is_plain_fetch = re.search(r"[fF]etch(?:<.{1,200}>)?\($", statement) and not after.strip()
    if statement.strip() == "url:":  # An option, on a line of its own, of a call such as `client.get({`.
        callers = _CALL_WITH_OPTIONS.findall(before)
        return str(callers[-1].upper()) if callers else ""
    if is_plain_fetch or _ONLY_READS.search(statement) or _OPENS_A_PAGE.search(statement[-60:]):
        return "GET"
    return verb_in(statement[-60:])


def _requests(source: FileText) -> Iterator[Fact]:
    for string, line in source.matches(f"(?:{_REQUEST}){_QUOTE}{_REST_OF_STRING}"):
        is_in_a_type = string[0].startswith("url:") and source.text.startswith(";", string.end())
        if not is_in_a_type and (address := _address(string["name"])):
            yield Fact("request", address, line, _verb(source, string))


def _addresses(source: FileText) -> Iterator[Fact]:
    for string, line in source.matches(rf"""{_QUOTE}(?<![)\]}}"'`].)(?<!\w\w.){_REST_OF_STRING}"""):
        address = _address(string["name"])
        verb = _verb(source, string) if address else ""
        # A lone slash, or a relative path, is more often anything else.
        is_asked_for = verb and not _DECLARES_A_ROUTE.match(source.text, string.end())
        is_absolute = address.startswith(("/", PARAMETER)) and address != "/"
        if is_asked_for or is_absolute:
            yield Fact("address", address, line, verb)


DECLARES = ()
MENTIONS = (
    FunctionRule("request", _CLIENTS, _requests),
    FunctionRule("address", "", _addresses),
    Pattern("endpoint", rf"\.py$|{TEMPLATES}", word("url_") + r"""(?:path_)?for\(\s*["'](?P<name>[\w.:-]+)["']"""),
)
