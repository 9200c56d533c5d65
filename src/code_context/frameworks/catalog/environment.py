"""Environment variables. The code that reads one declares it."""

import re
from collections.abc import Iterator

from code_context.frameworks.rules import Fact, FileText, FunctionRule, Pattern

_CODE = r"\.(py|rb|rake|erb|php|go|rs|java|kts?|scala|cs|swift|exs?|lua|c|cc|cpp|[cm]?[jt]sx?|vue|svelte|prisma)$"
_NAME = r"(?P<name>[A-Z][A-Z0-9_]+)"
_ENV = ("env", "Env", "ENV")
# These hand on an unset value as it is, so a fallback after them still applies.
_HANDED_ON = r"(?:!| as string\)?|\.presence|[?&]\.\w{1,20}(?:\([^()\n]{0,40}\))?){0,3}"
_FALLBACK = rf"{_HANDED_ON}\s*(?:\|\||\?\?|\?:|or\b|\.unwrap_or)"
# Whatever a project calls its helper, the word is in it: getenv, envbool, LookupEnv, GetEnvironmentVariable.
_CALL = (
    r"""(?:[eE]nv\w{0,20}(?:(?:\.|::)\w{1,20})?!?|ENV\.\w{1,10}\??|\bconfig)\(\s*["']"""
    rf"""{_NAME}["'](?P<default>\s*,|\s*\)(?:{_FALLBACK}|\s*\{{))?"""
)
_INDEX = rf"""(?:\benviron|\benv|ENV|_SERVER)\[["']{_NAME}["']\](?!\s*=[^=])(?P<default>{_FALLBACK})?"""
_MEMBER = rf"\benv\.{_NAME}\b(?!\s*=[^=])(?P<default>{_FALLBACK})?"
_NUMBER = (
    rf"""\b(?:Number|parseInt|parseFloat)\(\s*[\w.]{{0,20}}env(?:\.|\[["']){_NAME}(?:["']\])?"""
    rf"{_HANDED_ON}(?:,\s*10)?\s*\)\s*(?P<default>\|\|)"
)
_TAGGED_DEFAULT = r"(?P<default>[^\n]{0,100}?[dD]efault ?[=:])?"
_BOUND = rf"""\b(?:env|envvar|envconfig|EnvVars?)\s*[:=]\s*(?:\[\]string\{{)?["']{_NAME}["',]{_TAGGED_DEFAULT}"""
_TAGGED_AFTER_DEFAULT = rf"""(?P<default>\bdefault:")[^`\n]{{0,200}}? env:"{_NAME}"""
_NAMED_BY_A_CONSTANT = (
    r"\b(?P<constant>[eE]nv[A-Z]\w{0,60}|ENV_\w{1,60}|\w{1,60}(?:Env|EnvVar|_ENV_VAR))"
    r"""\s*= ["'](?P<name>[A-Z]+_[A-Z0-9_]+)["']"""
)
_SETTINGS_CLASS = r"^class \w+\([\w., ]{0,200}\bBaseSettings\b[^\n]{0,200}\n(?P<body>(?:[ \t][^\n]*\n?|\n)*+)"
_FIELD = re.compile(r"^(?: {4}|\t)(?P<name>[A-Za-z]\w*)[ \t]*:[^=\n]*+(?P<default>=)?", re.MULTILINE)
_NO_DEFAULT = re.compile(r"\s*Field\(\s*(?:\.\.\.|(?![^()]{0,300}\bdefault)\w+=)")
# These reads fail when the variable is not set. Most others give nothing, and the code goes on.
_STRICT_CALL = rf"""(?:\bENV\.fetch|\bfetch_env!|\b[mM]ustGet[eE]nv|\.getOrThrow(?:<\w+>)?)\(\s*["']{_NAME}["']\s*\)"""
_STRICT_PYTHON = rf"""(?:\benviron\[|(?<![\w.])(?:env(?:\.(?!get)\w+)?|config)\()["']{_NAME}["'][\])](?!\s*=[^=])"""
_PREFIX = re.compile(r"""env_prefix\s*=\s*["'](\w+)""")
_VALIDATOR = r"(?:(?:z|Joi|joi)\b|(?:str|num|bool|port|url|host|email|json)\()"
_SCHEMA_ENTRY = rf"^(?P<indent> {{2,8}}){_NAME}: (?P<rule>{_VALIDATOR}[^\n]*(?:\n(?P=indent)[ )][^\n]*){{0,12}})"


def _schema_entries(source: FileText) -> Iterator[Fact]:
    """A zod, Joi or envalid schema that checks the environment. The rest of the code reads what it gives."""
    for entry, line in source.matches(_SCHEMA_ENTRY):
        yield Fact("variable", entry["name"], line, has_default=bool(re.search(r"\bdefault[(:]", entry["rule"])))


def _settings_fields(source: FileText) -> Iterator[Fact]:
    """pydantic-settings reads a variable for each field."""
    for settings, _ in source.matches(_SETTINGS_CLASS):
        prefix = _PREFIX.search(settings["body"])
        for field in _FIELD.finditer(settings["body"]):
            name = prefix[1] + field["name"] if prefix else field["name"]
            line = source.line_at(settings.start("body") + field.start())
            has_default = bool(field["default"]) and not _NO_DEFAULT.match(settings["body"], field.end())
            if field["name"] != "model_config":
                yield Fact("variable", name.upper(), line, has_default=has_default, must_exist=not has_default)


def _constants(source: FileText) -> Iterator[Fact]:
    for found, line in source.matches(_NAMED_BY_A_CONSTANT, near=_ENV):
        yield Fact("variable", found["name"], line, alias=found["constant"])


DECLARES = (
    Pattern("variable", _CODE, _CALL, near=(*_ENV, "config(")),
    Pattern("variable", _CODE, _INDEX, near=(*_ENV, "_SERVER")),
    Pattern("variable", _CODE, _MEMBER, near=("env.",)),
    Pattern("variable", _CODE, _NUMBER, near=("Number(", "parseInt(", "parseFloat("), needs="env"),
    Pattern("variable", _CODE, _BOUND, near=_ENV),
    Pattern("variable", r"\.go$", _TAGGED_AFTER_DEFAULT, needs='default:"'),
    FunctionRule("variable", _CODE, _constants),
    Pattern("variable", r"(^|/)config/.*\.yml$", _CALL, needs="ENV"),
    Pattern("variable", r"(^|/)config/.*\.yml$", _INDEX, needs="ENV"),
    Pattern("variable", r"(^|/)application[\w-]*\.(properties|ya?ml)$", rf"\$\{{{_NAME}(?P<default>:)?"),
    Pattern("variable", r"(^|/)application[\w-]*\.(properties|ya?ml)$", rf"\$\{{{_NAME}\}}", must_exist=True),
    Pattern("variable", r"\.(java|kt)$", rf'@Value\("\\?\$\{{{_NAME}(?P<default>:)?', needs="@Value"),
    Pattern(
        "variable",
        _CODE + r"|(^|/)config/.*\.yml$",
        _STRICT_CALL + r"(?!\s*(?:\{|do\b))",
        must_exist=True,
        near=(*_ENV, "getOrThrow"),
    ),
    Pattern("variable", r"\.py$", _STRICT_PYTHON, must_exist=True, near=("env", "config(")),
    FunctionRule("variable", r"\.py$", _settings_fields, needs="BaseSettings"),
    FunctionRule("variable", r"\.[cm]?[jt]s$", _schema_entries, needs="process.env"),
)
MENTIONS = ()
