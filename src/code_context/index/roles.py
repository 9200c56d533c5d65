"""A file's role, by its path alone: a test, a document, or code that stands beside the product."""

import re
from functools import lru_cache

from code_context.languages import language_name

FACADE = re.compile(r"(^|/)(__init__|index|lib|mod)$")  # A path without its extension that stands for its folder.
_TEST_NAME = re.compile(
    r"test_.*|tests_.*\.py|tests?\.\w+|.*_(test|tests|spec|unittest)\.\w+|.*\.(test|spec|test-d)\.\w+"
    r"|.*\.(tests|cy|e2e|\w+-(spec|test))\.[cm]?[jt]sx?|.*[a-z0-9](Tests?|IT|Spec|TestCase)\.\w+"
)
# The rest are sought in `/path`. Starting with a slash makes a pattern several times as quick as `(^|/)` does.
_TEST_FOLDER = re.compile(
    r"/((tests?|__tests__|__mocks__|specs?|testdata|e2e|test-?utils?|[^/]*[._-][Tt]ests?|Tests?)/"
    r"|tests?[_-](e2e|unit|integration|functional)/|(?<=^/)testing/|conftest\.\w+$|src/([a-z]+Test|test[A-Z]\w*)/)"
)
_FIXTURE = re.compile(
    r"/_*(test[-_]?data|fixtures?|snapshots?|stubs|[Tt]emplates?|archetype-resources)_*/|\{\{"
    r"|/(tests?|testing|it)/(.*/)?(resources|data|cases|inputs?|outputs?|expected|baselines|example_scripts)/"
)
_DOCUMENT = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|asciidoc)$|/docs?/.*\.(txt|png|jpe?g|gif|svg|webp)$"
    r"|/(licen[cs]e|copying|notice|authors|readme|changes|changelog|contributors)(\.txt)?$",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"/((_?examples?|demos?|bench(es|marks?)?|perf[_-][^/]+|fixtures|playground)/|samples/[^/]+/(src/|Program\.cs$)"
    r"|\.[^/]+$|(?<!src/)build\.rs$"
    r"|(?<=^/)(((packages|apps|tools)/([^/]+/)?)?(docs?|docs_src|website|scripts|samples?)/"
    r"|(documentation|script|hack|ci|\.[^/]+)/"
    r"|(setup|noxfile|gulpfile|gruntfile|karma\.conf|install)(\.\w+)*\.(py|rb|sh|ps1|bat|[cm]?[jt]s)$))"
    r"|\.((?<=(?-i:[a-z]Benchmark)\.)\w+|ipynb|(?<=[^/]\.)(config|workspace)\.[cm]?[jt]s)$",
    re.IGNORECASE,
)
# Where a build tool or a framework takes every file for the product, names below say nothing of a role:
# `src/main/java/org/samples/TypeSpec.java` and `app/test/page.tsx` are product code.
_PRODUCT_ROOT = re.compile(
    r"/(src/(main|[a-z]+Main)/(java|kotlin|scala|groovy)/"
    r"|app/(.*/)?(page|layout|route|loading|error|not-found)\.[jt]sx?$"
    r"|app/(.*/)?test/_?components/(?!.*(__|[._-](test|spec|cy|e2e)s?\.)).*\.[jt]sx$"
    r"|routes/(.*/)?\+(page|layout|server|error)(\.server)?\.\w+$"
    r"|pages/(?!.*(__|[._-](test|spec|cy|e2e)s?\.)).*\.([jt]sx|vue|astro)$|pages/api/(.*/)?test(/[\w-]+)?\.[jt]s$"
    r"|app/(models|controllers|views|helpers|jobs|mailers|Models|Http)/(?!.*_spec\.rb$).*\.(rb|erb|php)$)"
)
# The folders of a package, such as com/example/, name it and nothing more.
_PACKAGE = re.compile(r"(/src/\w+/(java|kotlin|scala|groovy)/).*/")
_DOMAIN = re.compile(r"(?<!^)/(com|org|net|io)/(example|sample|demo)s?/((sample|demo)/)?")
# Cargo keeps benchmarks and examples beside src, so a module of such a name inside it is the product's.
_CRATE_MODULE = re.compile(r"/src/.*\.rs$")
# Numbered or dated, which tells them from the code of a tool that runs migrations.
_MIGRATION = re.compile(
    r"/(\w*migrations?|migrate|alembic)/(.*/)?(versions/[^/]+|(v|m|version)?\d[^/]*|\w+ModelSnapshot\.cs)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 17)
def is_test_case(path: str) -> bool:
    """Named as test runners expect a file of tests to be."""
    if language_name(path) is None or not _TEST_NAME.fullmatch(path.rpartition("/")[2]):
        return False
    return not _PRODUCT_ROOT.search(f"/{path}")


@lru_cache(maxsize=1 << 17)
def is_test(path: str) -> bool:
    """A file of tests, or a helper or fixture that lives among them."""
    if is_test_case(path):
        return True
    return bool(_TEST_FOLDER.search(f"/{path}") and _TEST_FOLDER.search(_above_product_root(path)))


def is_fixture(path: str) -> bool:
    """Input for tests, or a template. It may be code that is wrong or unfinished on purpose."""
    return bool(_FIXTURE.search(f"/{path}"))


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(f"/{path}"))


@lru_cache(maxsize=1 << 17)
def is_aside(path: str) -> bool:
    """An example, a benchmark or the project's own tooling."""
    rooted = f"/{path}"
    if not _ASIDE.search(rooted):
        return False
    if _PACKAGE.search(rooted):
        return bool(_ASIDE.search(_PACKAGE.sub(r"\1", rooted)))
    telling = _DOMAIN.sub("/", _above_product_root(path))
    return bool(_ASIDE.search(_CRATE_MODULE.sub("/src/", telling)))


def is_migration(path: str) -> bool:
    """One step in the history of a database's schema."""
    if "migrat" not in (lowered := path.lower()) and "alembic" not in lowered:
        return False
    return bool(_MIGRATION.search(f"/{path}")) and not is_test(path)


def _above_product_root(path: str) -> str:
    """With a leading slash. The whole path, if it has no such root."""
    root = _PRODUCT_ROOT.search(f"/{path}")
    return f"/{path[: root.start()]}" if root else f"/{path}"
