import re
from collections import Counter
from collections.abc import Collection, Sequence

from code_context.languages.checks import Access, ClassFinder, Declared, LanguageChecks, Package, Receiver
from code_context.languages.java.jdk import BUILTINS, EXCEPTION_PARENTS
from code_context.languages.word_lines import WordLines
from code_context.paths import stem_of

_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)", re.MULTILINE)


_LIBRARY_WILDCARD = re.compile(r"\bimport\s+(module\s|java\.[\w.]+\*)")  # It brings only types.
_STATIC_WILDCARD = re.compile(r"\bimport\s+static\s+java\.[\w.]+\*")
_AFTER_THE_NAME = re.compile(r"\((?:[^(){;/]|\([^()]*\))*\)\s*(?:throws\s([\w\s.,]+))?[{;]")
_EXTENDS = re.compile(r"\bextends\s+([\w.]+)")
_MOST_ANCESTORS = 20
_SHARE_OF_THE_ROOT = 0.9
_WORD = re.compile(r"[A-Z][a-z0-9]*")
_PLAIN_ANNOTATIONS = re.compile(r"(Override|Deprecated|SuppressWarnings|Nullable|Non[Nn]ull|NotNull|Test|Before|After)")
_OF_BUILD_TOOLS = re.compile(
    r"^(R|R2|BR|Manifest|BuildConfig|BuildInfo|Version|ObjectFactory|Tables|Keys)$|Binding$|_|\$"
)
_GRAMMARS = (".g4", ".jj", ".jjt", ".flex", ".jflex", ".cup", ".proto", ".thrift", ".avsc", ".aidl", ".sq")


class Checks(LanguageChecks):
    closed_scopes = frozenset({"bare", "package", "type"})
    signature_rule = "same"
    super_prefix = "super."
    has_checked_exceptions = True

    def is_predefined(self, name: str, kind: str) -> bool:
        return name in ("class", "finalize") or name in BUILTINS

    def may_be_in_scope(self, name: str, kind: str, code: WordLines) -> bool:
        may_be_type = name[:1].isupper() and "_" not in name
        if code.has(_STATIC_WILDCARD) or (may_be_type and code.has(_LIBRARY_WILDCARD)):
            return True
        word, text = re.escape(name), code.excerpt(name)
        if re.search(rf"\b(class|interface|enum|record) {word}\b", text):
            return True
        if kind == "calls":
            return bool(re.search(rf"\.new {word}\b", text))  # An inner class of the value before it.
        # The start of a package's name, or a variable whose scope the graph draws too small.
        return name[:1].islower() and bool(re.search(rf"(?<![\w.]){word}\.[a-z]\w*\.|[\w>\]] {word}\b", text))

    def may_be_generated(self, name: str, package: Package) -> bool:
        """Generators name a class after the annotated class or the grammar that it comes from."""
        if not name[:1].isupper() or name.isupper():
            return name in ("R", "BR")
        if _OF_BUILD_TOOLS.search(name) or _is_borrowed(package):
            return True
        starts = [word.start() for word in _WORD.finditer(name)]
        parts = {name[start:end] for start in starts for end in (*starts, len(name)) if start < end} - {name}
        if not parts.isdisjoint(package.ask_of_paths(_grammar_names)):
            return True
        decorators = (decorator for part in sorted(parts) for decorator in package.decorators_of(part))
        return not all(map(_PLAIN_ANNOTATIONS.match, decorators))

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        if "$" in name or not all(path.endswith(".java") for path in receiver.paths):  # Kotlin's compiler adds members.
            return True
        if receiver.user_text.has(r"ExtensionMethod\(") or _is_of_an_unnamed_class(receiver, name):
            return True
        return name == "annotationType" and receiver.source.has("@interface")

    def is_required(self, member: Declared) -> bool:
        if member.kind != "method" or member.has_body:
            return False
        if member.owner_kind == "interface":
            return " default " not in member.header  # As an annotation's element may have.
        return member.has_modifier("abstract")

    def may_have_unseen_base(self, header: str, extends_ours: bool) -> bool:
        return not extends_ours and bool(_EXTENDS.search(header))

    def is_marked_override(self, member: Declared) -> bool:
        return member.has_decorator("Override") and member.name != "finalize"

    def may_mark_freely(self, header: str) -> bool:
        return bool(re.search(r"\brecord\s", header))  # It marks a component's accessor.

    def are_distinct_types(self, names: Collection[str]) -> bool:
        return all(names)

    def declared_exceptions(self, name: str, source: str) -> list[str] | None:
        signature = _AFTER_THE_NAME.match(source, source.find(f" {name}(") + 1 + len(name))
        return re.findall(r"[\w.]+", signature[1] or "") if signature else None

    def is_uncovered(self, thrown: str, allowed: Sequence[str], text: str, find_class: ClassFinder) -> bool:
        names = {name.rpartition(".")[2] for name in allowed}
        if not all(name.endswith(("Exception", "Error")) for name in names):
            return False  # `Throwable`, or a type variable.
        for _ in range(_MOST_ANCESTORS):
            name = thrown.rpartition(".")[2]
            if name in names:
                return False
            if name in EXCEPTION_PARENTS and _is_of_the_jdk(thrown, text):
                return names.isdisjoint(_jdk_ancestors(name))
            header, text = find_class(name) or ("", "")
            base = _EXTENDS.search(header)
            if base is None:
                return False
            thrown = base[1]
        return False

    def forbids(self, access: Access) -> bool:
        if access.text.has("FieldNameConstants") and f"Fields.{access.name}" in access.user_line:
            return False  # Lombok's public constant, which the graph leads to the field.
        if access.modifiers:
            return access.is_private_member
        if access.owner_kind == "interface":  # Its members are public without saying so.
            return False
        return _package(access.user_text) != _package(access.text.text)


def _is_of_an_unnamed_class(receiver: Receiver, name: str) -> bool:
    """The graph takes `new Base() {…}` for a `Base`, though `var` keeps what its body adds."""
    making, user = rf"\bnew {re.escape(receiver.name)}\b[^;{{]*\)\s*\{{", receiver.user_text
    made = re.search(making, user.text) if user.has(making) else None
    declared = re.compile(rf"(?<!return)(?<=[\w>\]]) {re.escape(name)}\b")
    return bool(made and declared.search(user.text, made.end()))


def _is_borrowed(package: Package) -> bool:
    """Whether it may be a library's package, to which we add a class to reach what is not public."""
    parts = _package(package.text).split(".")
    domain = "/".join(parts[:2] if len(parts[0]) <= 3 else parts[:1])
    is_ours, root = package.ask_of_paths(_use_of_domain, domain)
    own = "/".join(parts).removeprefix(domain).lstrip("/").partition("/")[0]
    return not is_ours or root not in (own, None)


def _use_of_domain(paths: Collection[str], domain: str) -> tuple[bool, str | None]:
    """Whether most code is in it. Where a library shares it, our code lies under one name below it: that name too."""
    sources = [f"/{path}" for path in paths if path.endswith((".java", ".kt"))]
    if 2 * sum(f"/{domain}/" in path for path in sources) < len(sources):
        return False, None
    below = Counter(path.partition(f"/{domain}/")[2].partition("/")[0] for path in sources)
    root, size = below.most_common(1)[0]
    return True, root if size >= _SHARE_OF_THE_ROOT * len(sources) else None


def _grammar_names(paths: Collection[str]) -> set[str]:
    return {stem_of(path) for path in paths if path.endswith(_GRAMMARS)}


def _is_of_the_jdk(name: str, text: str) -> bool:
    imported = re.search(rf"import\s+([\w.]+)\.{re.escape(name)};", text)
    if imported:
        return imported[1].startswith("java.")
    return name.startswith("java.") or name in BUILTINS or name == "IOException"


def _jdk_ancestors(exception: str) -> list[str]:
    chain = [exception]
    while chain[-1] in EXCEPTION_PARENTS:
        chain.append(EXCEPTION_PARENTS[chain[-1]])
    return chain


def _package(text: str) -> str:
    declared = _PACKAGE.search(text)
    return declared[1] if declared else ""
