"""Keeps secrets and e-mail addresses from models and readers. RE2 takes linear time, whatever the text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal

import msgspec
import re2

from code_context.text import one_line

REDACTED = "[redacted]"

# Globs, in any letter case, for the end of a path. `*` stops at a slash.
_GLOBS = """
    .env .env.* .env-* .env_* *.env .envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd
    .git-credentials .dockercfg .s3cfg .boto .vault-token .vault_pass* kubeconfig *.kubeconfig .kube/config
    .docker/config.json .aws/credentials .gem/credentials .cargo/credentials id_rsa id_dsa id_ecdsa* id_ed25519*
    id_rsa_* *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.keytab *.ovpn *.tfstate *.tfstate.* *.tfvars
    *.tfvars.json credentials.json credentials.toml credentials.yml credentials.yaml credentials.xml credentials.csv
    secrets.json secrets.toml secrets.yml secrets.yaml secrets.ini secrets.properties .secrets .secrets.toml
    client_secret*.json service-account*.json service_account*.json serviceaccount*.json
"""
SECRET_FILE_GLOBS = tuple(_GLOBS.split())
_SECRET_NAMES = "|".join(re.escape(glob).replace(re.escape("*"), "[^/]*") for glob in SECRET_FILE_GLOBS)
_NOT_SECRET_ENDINGS = (".example", ".sample", ".template", ".dist", ".pub", ".md", ".py", ".ts", ".js", ".mjs")

# A token may follow an underscore in a name, an escape in a string or a percent code in an address.
_TOKEN = (
    r"(?:\b|_|\\[nrt]|%[0-9A-F]{2})((?:AKIA|ASIA)[A-Z0-9]{16}(?:\b|_)"
    r"|(?:gh[pousr]_|npm_|hf_|[sr]k_live_|[sr]k_test_|whsec_|do[opr]_v1_|shp(?:at|ss|ca)_)[A-Za-z0-9]{20}[\w-]*"
    r"|(?:github_pat_|glpat-|pypi-AgE|sk-(?:ant|proj|svcacct|admin)-|AIza|GOCSPX-|ya29\.|ABSK|AGE-SECRET-KEY-)[\w-]{20,}"
    r"|sk-[A-Za-z0-9]{32,}|(?:xox[abeprs]|xapp)-\d[\w-]{10,}|SG\.[\w-]{16,}\.[\w-]{16,}"
    r"|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"
    r"|hooks\.slack\.com/services/T[\w/]{20,}|discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,})"
)
_SHORTEST_TOKEN = 16
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_PRIVATE_KEY = r"PRIVATE KEY(?: BLOCK)?-----(?:[\w\s+/=\\\"'`,:.#*]|-\w|\n-[ \t\"'])*"
_KEY_PART = r"[A-Za-z0-9+/]{16,}=*"
# A hunk of a diff may show the lines of a key without its first one.
_KEY_LINE = r"(?m)(?:^[-+]?|[ \t\"'])([A-Za-z0-9+/]{64,76})(?:\\n)?[\"', +\r]*$"
_URL_PASSWORD = r"://[^\s/:@\"'`]*:([^\s/@\"'`]+)@"
_URL_TOKEN = r"https?://([\w-]{20,})(?::(?:x-oauth-basic)?)?@"  # A token may stand for the user.
_CURL_PASSWORD = r"\bcurl [^\n]*?(?:-u |--user[ =])[\"']?[^\s:\"']*:([^\s\"'`]+)"
_AUTHORIZATION = r"\b(?:Bearer|Basic) ([\w.+/=~-]{16,})"
_NAME = (
    r"(?i:secret|passw(?:or)?d|passphrase|pwd|token|credentials?|(?:api|access|account|auth|private|signing)[_-]?key)"
)
_WHOLE_NAME = rf"{_NAME}(?i:[_-]?(?:key|base|value))*"
_ASSIGNED = rf"{_WHOLE_NAME}[\"'\]]*(?:: ?[A-Za-z]+ )?[ \t]*(?::=|=>|[:=])[ \t]*"
_AFTER_OPTION = rf"--[\w-]*{_WHOLE_NAME}[ \t]+"
# What a variable falls back on: `getenv("PASSWORD", "…")` and `env.PASSWORD || "…"`.
_AS_DEFAULT = (
    rf"(?:(?i:env|config)[\w.]*\(\s*[\"'][\w.-]*{_WHOLE_NAME}[\"'],\s*(?:default ?[=:] ?)?"
    rf"|{_WHOLE_NAME}[\"'\])]*[ \t]+(?:\|\||\?\?|\?:|or)\s+)"
)
_QUOTED_VALUE = (
    rf"(?:{_ASSIGNED}|{_AFTER_OPTION}|{_AS_DEFAULT})"
    r"[bru@]?(?:\"([^\s\"]{8,})\"|'([^\s']{8,})'|`([^\s`]{8,})`)"
)
_BARE_VALUE = rf"(?m)(?:{_ASSIGNED}|{_AFTER_OPTION})([\w+/=!@#%^*~-]{{8,}})(?:[\s;&\"'`}}]|[^[:ascii:]]|$)"
_NAMED_VALUES = (_CURL_PASSWORD, _AUTHORIZATION, _QUOTED_VALUE, _BARE_VALUE)
_SECRETS = (_PRIVATE_KEY, _TOKEN, _KEY_LINE, _URL_TOKEN, _URL_PASSWORD, *_NAMED_VALUES)  # All that `redact` looks for.
_ANY_SECRET = "|".join(f"(?:{pattern})" for pattern in _SECRETS)
_SHORT_TEXT = 2_000  # Up to here, starting a search costs more than the search.
_PLACEHOLDER = re.compile(
    r"\$\w+$|[$#%][{(]|%s|%\w+%|<.*>|\{.*\}|\[redacted|\*+$|[^:]+\.\w+:\d+(-\d+)?$|\w+://|\.{0,2}/[a-z]+/|id=\w+$"
)
_WORDS = re.compile(r"(?:[A-Z]?[a-z]++|[A-Z]++|(?:8|16|32|64|256|512)(?!\d)|(?<=[vV])\d|[_.:/-])*+")
_ADDRESS = (
    r"<([\w.+\[\]-]+@[A-Za-z][\w.()-]*)>"
    r"|([\w.+-]+(?:\[bot\])?@(?:[A-Za-z0-9-]+\.)+(?i:[a-z]{2}|com|org|net|edu|gov|mil|info|biz|dev|app|xyz|name|email"
    r"|tech|cloud|pro|systems|software|local|localdomain))\b"
)


def holds_secrets(path: str) -> bool:
    """Whether files of this name hold secrets by convention. Their templates, such as `.env.example`, do not."""
    return not path.lower().endswith(_NOT_SECRET_ENDINGS) and bool(re.search(f"(?i)(?:^|/)(?:{_SECRET_NAMES})$", path))


def redact(text: str) -> str:
    """Replace what looks like a credential. Every line keeps its number."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= _SHORT_TEXT and not _compiled(_ANY_SECRET).search(encoded):
        return encoded.decode()
    text = _compiled(_PRIVATE_KEY).sub(_without_key, encoded.decode())
    text = hide_tokens(text)
    text = _replace(_KEY_LINE, text, _is_base64)
    text = _replace(_URL_TOKEN, text, _is_literal_secret)
    text = _replace(_URL_PASSWORD, text, lambda value: not _PLACEHOLDER.match(value))
    for pattern in _NAMED_VALUES:
        text = _replace(pattern, text, _is_literal_secret)
    return text


def hide_tokens(text: str) -> str:
    """Replace only the credentials that a provider's prefix gives away. That is sure enough for names and paths."""
    text = text.encode(errors="replace").decode()
    return text if len(text) < _SHORTEST_TOKEN else _replace(_TOKEN, text, lambda _: True)


def safe_line(text: str) -> str:
    """For a terminal or a log."""
    return redact(one_line(text))


def encode_json(value: object, order: Literal["deterministic"] | None = None) -> bytes:
    """With no token in any key or value."""
    encoded = msgspec.json.encode(value, order=order)
    if not _compiled(_TOKEN).search(encoded.decode()):
        return encoded
    return _JSON_STRING.sub(lambda found: msgspec.json.encode(hide_tokens(msgspec.json.decode(found[0]))), encoded)


def redact_and_cut(text: str, limit: int, *, mark: str = "…", keep_end: bool = False) -> str:
    """At most `limit` characters, with `mark` where text was dropped. Half a secret would not be recognised."""
    clean = redact(text)
    if len(clean) <= limit:
        return clean
    room = max(limit - len(mark), 0)
    if keep_end:
        return mark + clean[len(clean) - room :]
    return clean[:room] + mark


def cut_for_storage(text: str, limit: int) -> str:
    """For text that is redacted where it is shown. Most is short, and is spared the search for secrets here."""
    return text if len(text) <= limit else redact_and_cut(text, limit, mark="")


def hide_addresses(text: str) -> str:
    """Replace e-mail addresses. `git@host` and `icon@2x.js` only look like one."""
    if "@" not in text:
        return text
    return _replace(_ADDRESS, text, lambda found: not re.match(r"git@|.*@\d+x?\.", found), "[e-mail]")


@cache
def _compiled(pattern: str) -> "re2._Regexp":
    """On first use, since most runs need one or two."""
    return re2.compile(pattern)


def _replace(pattern: str, text: str, applies: Callable[[str], bool], mark: str = REDACTED) -> str:
    """Put `mark` in place of the group that matched."""
    parts, position = [], 0
    for match in _compiled(pattern).finditer(text):
        start, end = match.span(match.lastindex)
        if applies(text[start:end]):
            parts += [text[position:start], mark]
            position = end
    return "".join([*parts, text[position:]])


def _without_key(match: "re2._Match") -> str:
    """Code that merely names the header has no base64 after it. A key's last line may be short."""
    block: str = match[0]
    start = next((part.start() for part in _compiled(_KEY_PART).finditer(block) if _is_base64(part[0])), len(block))
    return block[:start] + re.sub(r"[A-Za-z0-9/][A-Za-z0-9+/=]*", REDACTED, block[start:])


def _is_base64(value: str) -> bool:
    return value not in (value.lower(), value.upper()) and not _reads_as_words(value)


def _is_literal_secret(value: str) -> bool:
    """`token = "access_token"` and `password: ${DB_PASSWORD}` are names, which a reader needs."""
    return not _PLACEHOLDER.match(value) and not _reads_as_words(value)


def _reads_as_words(value: str) -> bool:
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return bool(_WORDS.fullmatch(value)) and case_changes * 5 <= len(value)
