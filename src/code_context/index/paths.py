"""What a path alone says about a file."""

import re
from functools import lru_cache

from code_context.languages import language_name

_TEST_NAME = re.compile(
    r"(^|/)(test_[^/]*|tests?\.\w+|[^/]*_(test|tests|spec|unittest)\.\w+|[^/]*\.(test|spec|test-d)\.\w+"
    r"|[^/]*[a-z0-9](Tests?|IT|Spec|TestCase)\.\w+)$"
)
_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|specs?|testdata|e2e|test-?utils?|[^/]*[._-][Tt]ests?|Tests?)/|^testing/|(^|/)conftest\.\w+$"
)
_DOCUMENT = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|asciidoc)$|(^|/)docs?/.*\.(txt|png|jpe?g|gif|svg|webp)$"
    r"|(^|/)(licen[cs]e|copying|notice|authors|readme|changes|changelog|contributors)(\.txt)?$",
    re.IGNORECASE,
)


def is_test_case(path: str) -> bool:
    """Named as test runners expect a file of tests to be."""
    return bool(_TEST_NAME.search(path)) and language_name(path) is not None


@lru_cache(maxsize=1 << 17)
def is_test(path: str) -> bool:
    """A file of tests, or a helper or fixture that lives among them."""
    return is_test_case(path) or bool(_TEST_FOLDER.search(path))


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path))
