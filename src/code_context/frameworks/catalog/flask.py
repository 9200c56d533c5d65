"""Flask and FastAPI, which mark a handler with a decorator."""

import re
from collections.abc import Iterator

from code_context.frameworks.rules import Fact, FileText, FunctionRule, Pattern, word
from code_context.frameworks.urls import route_path

_ROUTER = r"""^(\w+) = (?:\w+\.)?(?:APIRouter|Blueprint)\([^()]{0,300}?prefix\s*=\s*["']([^"'\n]*)"""
_ROUTE = (
    r"^[ \t]*@(?P<router>\w+)\.(?:(?P<verb>get|post|put|patch|delete)|route|api_route|websocket)"
    r"""\(\s*["'](?P<name>(?:/[^"'\n]*)?)["']"""
)
_ENDPOINT = r"""\burl_for\(\s*["'](?P<name>\w[\w.]*)(?<!static)["']\s*[,)]"""
_FILE = r"""["'](?P<name>[\w./-]+\.\w+)["']\s*[,)]"""


def _routes(source: FileText) -> Iterator[Fact]:
    prefixes = dict(re.findall(_ROUTER, source.text, re.MULTILINE))
    for route, line in source.matches(_ROUTE):
        path = route_path(prefixes.get(route["router"], ""), route["name"])
        yield Fact("route", path, line, (route["verb"] or "").upper())


DECLARES = (FunctionRule("route", r"\.py$", _routes, needs="@"),)
MENTIONS = (
    Pattern("route_name", r"\.(py|html|txt|jinja2?|j2)$", _ENDPOINT, needs="url_for(", must_exist=True),
    Pattern("template", r"\.py$", word("render_template") + r"\(\s*" + _FILE, must_exist=True),
    Pattern("static", r"\.(py|html)$", r"""url_for\(["']static["'],\s*filename=""" + _FILE, "url_for", must_exist=True),
)
