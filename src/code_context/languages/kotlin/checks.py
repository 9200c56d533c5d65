import re
from collections.abc import Collection, Mapping, Sequence

from code_context.languages.checks import Access, Declared, LanguageChecks, Package, Receiver
from code_context.languages.java import checks as java
from code_context.languages.word_lines import WordLines
from code_context.paths import ancestors, folder_of, join

# Extensions of the standard library that every value has, and members that compiler plugins add.
_UNIVERSAL = frozenset(
    """
    javaClass runCatching to invoke serializer Companion CREATOR writeToParcel describeContents compareTo getValue
    isInitialized name ordinal iterator
    """.split()  # noqa: SIM905
)
_WILDCARD = re.compile(r"^import [\w.]+\*", re.MULTILINE)
_BASE_CLASS = re.compile(r"[:,]\s*[\w.]+(<.*>)?\(|…$")
_GENERATED_BY_HABIT = re.compile(r"Res$|Queries$|Directions$|Args$|^Dagger|^Build[A-Z]|Kt$")
# The standard library's extensions of these need no import.
_EXTENDED = re.compile(r"(List|Map|Set|Collection|Iterable|Iterator|Sequence|Comparable|Closeable|Exception|Range)$")
_DECLARES = r"\b(fun|val|var|class|interface|object|typealias)\b"


class Checks(LanguageChecks):
    # A bare name may be a member of a lambda's receiver, or one of the standard library's thousands.
    closed_scopes = frozenset({"package", "type"})
    has_unlisted_names = True
    narrows_types = True
    signature_rule = "same"
    library_lists = r"\.gradle(\.kts)?$|\.versions\.toml$|(^|/)pom\.xml$"
    build_files = r"(^|/)settings\.gradle(\.kts)?$"

    def is_predefined(self, name: str, kind: str) -> bool:
        return name in _UNIVERSAL

    def may_be_generated(self, name: str, package: Package) -> bool:
        """Generators write top-level functions and properties too, under names that follow no rule."""
        is_type = name[:1].isupper() and not name.isupper()
        return not is_type or bool(_GENERATED_BY_HABIT.search(name)) or java.Checks().may_be_generated(name, package)

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        """It may be a library's extension, a variable that holds one, or a property of Java's with only a setter."""
        has_setter = any(receiver.source.holding(f"set{name[:1].upper()}{name[1:]}("))
        is_variable = re.search(rf"\b{re.escape(name)}\s*:", receiver.user_text.excerpt(name))
        return has_setter or bool(is_variable) or receiver.user_text.has(_WILDCARD)

    def attaches(self, name: str, line: str) -> bool:
        """An extension may be in scope through a receiver that the graph does not follow."""
        return bool(re.search(rf"\b(fun|val|var)\b[^=(]*\.{re.escape(name)}\b|\b{re.escape(name)} ?: .*\.\(", line))

    def tests_type(self, receiver: str, code: str) -> bool:
        tested = re.escape(receiver) if receiver else r"\S"
        return bool(re.search(rf"{tested}\s+(!?is|as\??)\s|\bwhen\s*\([^\n]*{tested}", code))

    def may_guard(self, receiver: str, code: str) -> bool:
        """A function's contract may vouch for the type of its argument."""
        spelled = re.escape(receiver)
        return bool(re.search(rf"\bassertIs<.*{spelled}|{spelled}\.is[A-Z]\w*\(", code))

    def forbids(self, access: Access) -> bool:
        """A class with a private constructor is not private."""
        declaration = rf"\bprivate (\w+ )*{_DECLARES}[^=(\n]*\b{re.escape(access.name)}\b"
        return access.modifiers == ["private"] and bool(re.search(declaration, access.text.excerpt(access.name)))

    def may_bring(self, name: str, line: str) -> bool:
        if line.startswith("import "):
            return line.rstrip("; ").endswith((f".{name}", f" {name}"))
        word = re.escape(name)
        return bool(re.search(rf"{_DECLARES} (<.*> )?([\w.<>?, ]+\.)?{word}\b(?!\.)|[(,] ?{word}: |^\s*{word}: ", line))

    def may_bring_any(self, line: str) -> bool:
        return line.startswith("import ") and line.rstrip("; ").endswith(".*")

    def is_extension(self, name: str, header: str) -> bool:
        return bool(re.search(rf"{_DECLARES}[^=(]*\.{re.escape(name)}\b", header))

    def may_be_extended(self, outside_bases: Collection[str], user_text: WordLines) -> bool:
        return any(map(_EXTENDED.search, outside_bases)) or user_text.has(_WILDCARD)

    def are_built_together(self, path: str, other: str, builds: Mapping[str, str]) -> bool:
        return _build_of(path, builds) == _build_of(other, builds)

    def is_required(self, member: Declared) -> bool:
        if member.kind not in ("method", "property") or member.has_body:
            return False
        return member.owner_kind == "interface" or member.has_modifier("abstract")

    def must_implement(self, path: str, header: str, ancestors: Sequence[str]) -> bool:
        return not re.search(r"\b(abstract|sealed|expect)\s", header)

    def may_have_unseen_base(self, header: str, extends_ours: bool) -> bool:
        return not extends_ours and bool(_BASE_CLASS.search(header))

    def may_override(self, name: str, source: str) -> bool:
        """The mark is compulsory. One in the body belongs to something else."""
        return bool(re.search(rf"\boverride\b[^\n(={{]*\b{re.escape(name)}\b", source))

    def is_marked_override(self, member: Declared) -> bool:
        before_name = member.header.partition("`")[0]  # A name in backticks may hold any word.
        return member.kind == "method" and bool(re.search(r"\boverride (\w+ )*fun\b", before_name))

    def declared_exceptions(self, name: str, source: str) -> list[str] | None:
        return None  # `@Throws` may stand on any declaration further up.

    def is_unchecked(self, text: str) -> bool:
        return "INVISIBLE_REFERENCE" in text or "INVISIBLE_MEMBER" in text


def _build_of(path: str, builds: Mapping[str, str]) -> str:
    """An example with Gradle settings of its own often depends on a release of the library beside it."""
    settings = (join(each, f"settings.gradle{end}") for each in ancestors(folder_of(path)) for end in ("", ".kts"))
    return next(filter(builds.__contains__, settings), "")
