"""Code that stands beside the product: examples, benchmarks and the project's own tooling."""

import re

_ASIDE = re.compile(
    r"(^|/)(_?examples?|samples?|demos?|bench(es|marks?)?|perf[_-][^/]+|fixtures|playground)/"
    r"|^((packages|apps|tools)/([^/]+/)?)?(docs?|docs_src|website|scripts)/|^(documentation|script|hack|ci|\.[^/]+)/"
    r"|(?-i:[a-z]Benchmark)\.\w+$"
    r"|(^|/)(\.[^/]+|[^/]+\.(config|workspace)\.[cm]?[jt]s)$|(?<!src/)(?<![^/])build\.rs$"
    r"|^(setup|noxfile|gulpfile|gruntfile|karma\.conf|install)(\.\w+)*\.(py|rb|sh|ps1|bat|[cm]?[jt]s)$",
    re.IGNORECASE,
)
# A reverse-domain package such as com/example/ is the product itself.
_DOMAIN = re.compile(r"/(com|org|net|io)/(example|sample|demo)s?/((sample|demo)/)?")
# Cargo keeps benchmarks and examples beside src, so a module of such a name inside it is the product's.
_CRATE_MODULE = re.compile(r"(^|/)src/.*\.rs$")


def is_aside(path: str) -> bool:
    return bool(_ASIDE.search(path) and _ASIDE.search(_CRATE_MODULE.sub(r"\1src/", _DOMAIN.sub("/", path))))
