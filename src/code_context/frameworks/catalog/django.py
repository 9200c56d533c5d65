"""Django. Its templates and static files lie where Flask's and Jinja's do."""

from collections.abc import Iterator

from code_context.frameworks.rules import ANY_NAME, ByPath, Fact, FileText, FunctionRule, Pattern, word
from code_context.frameworks.urls import route_path

ROUTER = "router"
_URLS = r"(^|/)\w*urls(/\w+)?\.py$"
_TEMPLATES = r"\.(html|txt|xml|jinja2?|j2)$"
_FILE = r"""["'](?P<name>[\w./-]+\.\w+)["'](?!\s*[|+%~.]\s*[\w"'(])(?! ignore missing)"""
_ROUTE_NAME = r"""["'](?P<name>[\w.-]+)["']"""
_NAMESPACED = (
    r"""(?:\{%\s*url\s+|\b(?:reverse|reverse_lazy|redirect)\(\s*)["'](?!\w*admin:)(?:[\w-]+:)+(?P<name>[\w.-]+)["']"""
)
_REVERSING = ("url ", "reverse(", "reverse_lazy(", "redirect(")
_REVERSE = word("reverse") + r"(?:_lazy)?\(\s*"
_UNREADABLE_NAMES = r"""(?P<name>\bname\s*=\s*(?!["'])\w)"""
_INCLUDED = r"""\binclude\(\s*\(?["']?(?P<name>\w+)|(?P<router>[rR]outer\b)"""
_MAY_BE_ABSENT = r"\s*[%+|.][^}]|[^%\n]{0,200} as "  # The name is only a part, or its failure is caught.
_RENDER = r"(?:\brender\(\s*(?:self\.)?request,|\brender_to_string\(|\bget_template\(|\btemplate_name\s*=)\s*"
_RENDERING = ("render(", "render_to_string(", "get_template(", "template_name")


def _other_routes(source: FileText) -> Iterator[Fact]:
    """Names may come from each package that is included, and from a router of viewsets."""
    for found, line in source.matches(_INCLUDED):
        yield Fact("route_name", ANY_NAME, line, alias=found["name"] or ROUTER)


DECLARES = (
    FunctionRule("route_name", _URLS, _other_routes),
    Pattern("route", _URLS, r"""\b(?:path|re_path|url)\(\s*r?["'](?P<name>[^"'\n]*)["']\s*,""", spell=route_path),
    Pattern("route_name", _URLS, r"""\bname\s*=\s*["'](?P<name>[\w.-]+)["']"""),
    Pattern("route_name", _URLS, _UNREADABLE_NAMES, spell=lambda _: ANY_NAME),
    ByPath("template", r"(?:^|/)templates/(?P<name>.+\.\w+)$"),
    ByPath("static", r"(?:^|/)static/(?P<name>.+)$"),
)
MENTIONS = (
    Pattern("template", r"\.py$", _RENDER + _FILE, must_exist=True, near=_RENDERING),
    Pattern("template", _TEMPLATES, r"\{%-?\s*(?:include|extends)\s+" + _FILE, needs="{%", must_exist=True),
    Pattern("static", _TEMPLATES, r"\{%\s*static\s+" + _FILE, needs="{%", must_exist=True),
    Pattern("route_name", _TEMPLATES, r"\{%\s*url\s+" + _ROUTE_NAME + r"(?![^%]{0,200} as )", must_exist=True),
    Pattern("route_name", r"\.py$", _REVERSE + _ROUTE_NAME + r"\s*[,)]", must_exist=True),
    Pattern("route_name", r"\.py$", word("redirect") + r"\(\s*" + _ROUTE_NAME),
    Pattern("route_name", r"\.(py|html|txt)$", rf"{_NAMESPACED}(?!{_MAY_BE_ABSENT})", must_exist=True, near=_REVERSING),
    Pattern("route_name", r"\.(py|html|txt)$", rf"{_NAMESPACED}(?={_MAY_BE_ABSENT})", near=_REVERSING),
)
