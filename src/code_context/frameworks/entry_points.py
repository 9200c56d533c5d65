"""How common frameworks mark the places where execution starts."""

import re

from msgspec import Struct

MAIN_NAMES = frozenset({"main", "Main"})
INVOKED_NAMES = frozenset({"__call__", "__invoke", "ServeHTTP", "fetch"})  # What a server or caller runs on an object.
INTERNAL = re.compile(r"(^|/)_?(internal|private)/")
COMMAND_DECORATOR = re.compile(r"""(\w+\.)*([cC]ommand|group)\b(\(\s*(name\s*=\s*)?["'](?P<name>[\w:-]+)["'])?""")
REGISTERING_PACKAGE = re.compile(
    r"^(express|fastify|hono|koa|@koa/router|commander|django\.(conf\.)?urls|starlette|aiohttp|net/http|axum"
    r"|Microsoft\.AspNetCore|Illuminate.Support.Facades.Route)\b"
    r"|gin-gonic/gin|labstack/echo|go-chi/chi|gofiber/fiber|gorilla/mux|spf13/cobra|urfave/cli"
)
_VERBS = "get|post|put|patch|delete"
_ROUTE_DECORATOR = re.compile(
    rf"(?:\w+\.)*(?:Http)?(?P<verb>{_VERBS}|route|api_route|websocket|request(?=Mapping))(?:Mapping)?\b"
    r"""(?:\(\s*(?:(?:value|path)\s*=\s*)?["'](?P<path>[^"']*)["'])?""",
    re.IGNORECASE,
)
_METHODS = re.compile(r"""methods\s*=\s*[\[(]([\w"', ]+)""")
_ROUTE_CALL = re.compile(
    rf"""(?:\.|::)(?:Map|add_)?(?P<verb>{_VERBS}|all|route|Handle(?:Func)?)"""
    r"""\(\s*["'`](?P<path>(?:\w+ )?/[^"'`]*)["'`]\s*,"""
    r"""|\b(?:re_path|path|(?-i:Route))\(\s*r?["'](?P<pattern>[^"']*)["']\s*,""",
    re.IGNORECASE,
)
_OPENS_WITH_A_STRING = re.compile(r"""\(\s*[rR]?["'`]""")  # As each of those does. It is far quicker to look for.
_COMMAND_CALL = re.compile(r"\s*(RunE?|Action):\s")
_INLINE = re.compile(r"=>|\bfunc(tion)?\b\s*\w*\(|\blambda\b")
_COMMENT = re.compile(r"\s*(//|#|\*|/\*)")


class Registration(Struct, frozen=True):
    is_route: bool
    label: str
    inline: bool


def route_of_decorator(decorator: str) -> str:
    """`GET /users`, or as much of it as the decorator says. Empty if it marks no route."""
    found = _ROUTE_DECORATOR.match(decorator)
    if not found:
        return ""
    path = found["path"] or ""
    # `patch("os.getcwd")` is a mock; annotations such as `Get("users")` need no slash.
    is_url = path.startswith("/") or found["path"] == ""
    if found["verb"].islower() and not is_url:
        return ""
    methods = _METHODS.search(decorator)
    verb = "|".join(re.findall(r"\w+", methods[1])).upper() if methods else _verb(found["verb"])
    if path:
        path = "/" + path.removeprefix("/")
    return f"{verb} {path}".strip() or "ANY"


def registration(line: str) -> Registration | None:
    route = _ROUTE_CALL.search(line) if _OPENS_WITH_A_STRING.search(line) else None
    if not (route or _COMMAND_CALL.match(line) or ".action(" in line) or _COMMENT.match(line):
        return None
    inline = bool(_INLINE.search(line))
    if route is None:
        return Registration(is_route=False, label="", inline=inline)
    path = route["path"] or "/" + route["pattern"].removeprefix("/")
    label = f"{_verb(route['verb'] or '')} {path}".strip()
    return Registration(is_route=True, label=label, inline=inline)


def _verb(word: str) -> str:
    return word.upper() if word.lower() in _VERBS.split("|") else ""
