import re
from collections.abc import Collection, Mapping, Sequence
from posixpath import basename

from code_context.languages.checks import Access, Declared, LanguageChecks, Receiver
from code_context.languages.swift.library import MEMBERS
from code_context.languages.swift.modules import module_of
from code_context.languages.word_lines import WordLines
from code_context.paths import ancestors, folder_of, join

# What the compiler derives for a type, with no conformance written.
_DERIVED = frozenset({"rawValue", "RawValue", "hashValue", "hash", "init", "Type", "unownedExecutor", "assumeIsolated"})
_DECLARES = r"\b(func|var|let|case|typealias|associatedtype|class|struct|enum|actor)\b"
_IMPORT = re.compile(r"\s*(@\w+ |public |internal )*import ")
# Classes, whose members a subclass must mark to replace, and protocols whose defaults nobody writes again.
_PLAIN_BASE = re.compile(r"(UI|NS)[A-Z]\w+|\w+Delegate|XCTestCase|View|App|Scene|ViewModifier|PreviewProvider")
_LISTS_FOLDERS = ("Package.swift", "project.yml", "Project.swift")
_DIRECTIVE = re.compile(r"\s*#(if|elseif|else|endif)\b\s*(.*)")


class Checks(LanguageChecks):
    # A bare name may come from any module that the file imports, and those are not listed.
    closed_scopes = frozenset({"type"})
    has_unlisted_names = True
    signature_rule = "same"
    build_files = r"(^|/)(project\.pbxproj|Package\.swift|project\.yml|Project\.swift)$"
    library_lists = r"(^|/)(Package\.(swift|resolved)|Podfile(\.lock)?|Cartfile(\.resolved)?)$"
    extensions_implement = True

    def is_predefined(self, name: str, kind: str) -> bool:
        return name in _DERIVED or name.startswith("_")

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        """The value may be an optional, or an implicit member may be of another type than the graph expects."""
        return receiver.is_type or name in ("map", "flatMap", "take", "description", "debugDescription")

    def attaches(self, name: str, line: str) -> bool:
        """An extension may reach a type through an alias or a constraint that the graph does not follow."""
        return bool(re.search(rf"{_DECLARES} `?{re.escape(name)}\b", line))

    def forbids(self, access: Access) -> bool:
        """`private(set)` leaves a property readable."""
        declaration = rf"^.*{_DECLARES} {re.escape(access.name)}\b"
        declarations = re.finditer(declaration, access.text.excerpt(access.name), re.MULTILINE)
        return {bool(re.search(r"private\s", each[0])) for each in declarations} == {True}

    def may_bring(self, name: str, line: str) -> bool:
        return bool(_IMPORT.match(line) or re.search(rf"{_DECLARES} `?{re.escape(name)}\b", line))

    def may_bring_any(self, line: str) -> bool:
        return bool(_IMPORT.match(line))

    def may_be_extended(self, outside_bases: Collection[str], user_text: WordLines) -> bool:
        return not all(base in MEMBERS or _PLAIN_BASE.fullmatch(base) for base in outside_bases)

    def is_left_out(self, path: str, builds: Mapping[str, str]) -> bool:
        """Xcode compiles the files that a project lists, and a file that is taken off the list often stays."""
        above = ancestors(folder_of(path))
        if any(join(folder, name) in builds for folder in above for name in _LISTS_FOLDERS):
            return False
        projects = {place: text for place, text in builds.items() if place.endswith(".pbxproj")}
        if not any(folder_of(folder_of(place)) in above for place in projects):
            return False
        listed = f" {basename(path)} in Sources */"
        return not any(listed in text or _may_take_unlisted(text) for text in projects.values())

    def exclude_each_other(self, path: str, other: str) -> bool:
        return basename(path) == basename(other) and module_of(path) == module_of(other)

    def conditional_lines(self, lines: Sequence[str]) -> set[int]:
        numbers = set()
        conditions: list[str] = []
        for number, directive in enumerate(map(_DIRECTIVE.match, lines), 1):
            if directive and directive[1] != "if":
                del conditions[-1:]
            if directive and directive[1] != "endif":
                conditions.append(directive[2].strip())
            if any(condition != "DEBUG" for condition in conditions):
                numbers.add(number)
        return numbers

    def is_required(self, member: Declared) -> bool:
        is_in_protocol = member.owner_kind == "interface" and member.kind in ("method", "property")
        return is_in_protocol and member.name.isidentifier() and not member.has_modifier("optional")

    def must_implement(self, path: str, header: str, ancestors: Sequence[str]) -> bool:
        """An extension, which has no header, may leave the members to the type or to another extension."""
        return bool(header)

    def may_have_unseen_base(self, header: str, extends_ours: bool) -> bool:
        return True  # Even a protocol from outside may bring implementations.

    def may_override(self, name: str, source: str) -> bool:
        """The mark is compulsory. One in the body belongs to something else."""
        return bool(re.search(rf"\boverride\b[^\n(={{]*\b{re.escape(name)}\b", source))

    def is_marked_override(self, member: Declared) -> bool:
        return member.kind in ("method", "property") and member.has_modifier("override")


def _may_take_unlisted(project: str) -> bool:
    """It may take whole folders. Without its comments, it does not say in plain words what is compiled."""
    return "PBXFileSystemSynchronizedRootGroup" in project or " in Sources */" not in project
