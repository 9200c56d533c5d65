import re
from collections.abc import Callable, Collection

from code_context.languages.checks import LanguageChecks, Package, Receiver
from code_context.languages.go import LANGUAGE
from code_context.languages.language import Found
from code_context.languages.word_lines import WordLines
from code_context.paths import folder_of

_SYSTEMS = "aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
_PROCESSORS = "386|amd64|arm|arm64|loong64|mips|mips64|mips64le|mipsle|ppc64|ppc64le|riscv64|s390x|wasm"
_SUFFIX = re.compile(rf"((?:_(?:{_SYSTEMS}))?(?:_(?:{_PROCESSORS}))?)(?:_test)?\.go$")
_BUILD_LINE = re.compile(r"^//(?:go:build| \+build) (.*)", re.MULTILINE)
_LIBRARY_DOT_IMPORT = re.compile(r'^[ \t]*(import[ \t]+)?\.[ \t]+"[\w/]+"', re.MULTILINE)
_PASSED_OVER = re.compile(r"(^|/)(testdata/|[_.][^/]*\.go$)")
_OF_OLD_TOOLS = re.compile(r"^_|cgo")  # The usual .gitignore still lists what old compilers left behind.


class Checks(LanguageChecks):
    closed_scopes = frozenset({"bare", "package", "type"})

    def is_built(self, path: str) -> bool:
        return not _PASSED_OVER.search(path)

    def is_predefined(self, name: str, kind: str) -> bool:
        return name in ("nil", "iota", "true", "false")

    def may_be_in_scope(self, name: str, kind: str, code: WordLines) -> bool:
        return name[:1].isupper() and code.has(_LIBRARY_DOT_IMPORT)

    def may_be_generated(self, name: str, package: Package) -> bool:
        """Generated code is committed unless it is ignored. To forget to generate it again is a real break."""
        return any(not _OF_OLD_TOOLS.search(file_name) for file_name in package.ignored_files())

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        """The graph takes an embedded `sync.Map` for the built-in map, which has no methods."""
        return receiver.source.has(r"(?m)^[ \t]*\*?sync\.Map\b")

    def are_distinct_types(self, names: Collection[str]) -> bool:
        aliases = {"byte": "uint8", "rune": "int32"}
        return LANGUAGE.builtins.issuperset(names) and len({aliases.get(name, name) for name in names}) > 1

    def expected_path(self, module: str, importer: str, resolve: Callable[[str], Found | None]) -> str:
        found = resolve(module) if "." in module.partition("/")[0] or "/" in module else None
        return folder_of(found.name) if found and found.kind == "namespace" else ""

    def build_constraint(self, path: str, text: str) -> str:
        suffix = _SUFFIX.search(path)
        line = _BUILD_LINE.search(text.partition("\npackage ")[0])
        return " ".join(match[1] for match in (suffix, line) if match).strip()
