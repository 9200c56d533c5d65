import re
from collections.abc import Callable, Sequence
from posixpath import splitext

from code_context.languages import extension
from code_context.languages.checks import Access, Declared, LanguageChecks, Receiver
from code_context.languages.language import Found
from code_context.languages.typescript import PLATFORMS
from code_context.paths import folder_of, join

PREDICATE = r"\)\s*(:|=>)\s*(asserts\s+[\w$]+|[\w$]+\s+is\s)"
_TYPED = ("ts", "tsx", "mts", "cts")
# Types leave out the strings, numbers and functions in a union, and `import()` gives the module for its promise.
_BUILT_IN = """
    apply at bind call catch charAt charCodeAt codePointAt concat constructor description endsWith finally
    hasOwnProperty includes indexOf isPrototypeOf lastIndexOf length localeCompare match matchAll name normalize padEnd
    padStart propertyIsEnumerable prototype repeat replace replaceAll search slice split startsWith substr substring
    super then toExponential toFixed toLocaleLowerCase toLocaleString toLocaleUpperCase toLowerCase toPrecision toString
    toUpperCase trim trimEnd trimStart valueOf __proto__ __esModule
"""
_BUILT_IN_MEMBERS = frozenset(_BUILT_IN.split())
_COMPUTED_KEY = re.compile(r"^[ \t]*(\w+ )*\[(?!Symbol\.)[\w$.]+\]\??[:(]", re.MULTILINE)
_MODULE_SYNTAX = re.compile(r"""^\s*(import[\s{*"']|export\b)|\brequire\(|\bexports\b\s*[.\[=]""", re.MULTILINE)
_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")


class Checks(LanguageChecks):
    closed_scopes = frozenset({"module", "type"})
    narrows_types = True
    signature_rule = "no more"
    super_prefix = "super."

    def forbids(self, access: Access) -> bool:
        # JavaScript and `value['name']` are not held to modifiers.
        if not _is_typed(access.path) or not _is_typed(access.user_path):
            return False
        if re.search(rf"""\[["']{re.escape(access.name)}""", access.user_line):
            return False
        if access.owner_kind and access.modifiers == ["protected"]:
            return not access.user_has_subclass
        return access.is_private_member

    def platform_file(self, path: str) -> tuple[str, str]:
        stem = splitext(path)[0]
        module, _, platform = stem.rpartition(".")
        return (module, platform) if platform in PLATFORMS else (stem, "")

    def decorators_add_members(self, path: str) -> bool:
        return not _is_typed(path)

    def is_predefined(self, name: str, kind: str) -> bool:
        return kind != "imports" and name in _BUILT_IN_MEMBERS

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        if not all(map(_is_typed, receiver.paths)) or any(map(_DECLARATION_FILE.search, receiver.paths)):
            return True
        if receiver.source.has(_COMPUTED_KEY) or any(receiver.user_text.holding(f".prototype.{name}")):
            return True
        # A value often shares the name of an interface, and `this` in a literal is whatever takes the literal in.
        return receiver.kind != "class" and (receiver.is_type or receiver.is_self)

    def is_open_module(self, path: str, text: str) -> bool:
        is_common_js = re.search(r"\bexports\b\s*[.\[=,)]|\bexport\s*=", text) or not re.search(r"\bexport\b", text)
        return bool(is_common_js or _DECLARATION_FILE.search(path))

    def shares_globals(self, text: str) -> bool:
        return not _MODULE_SYNTAX.search(text)

    def extends_elsewhere(self, text: str, type_name: str) -> bool:
        if not re.search(r"\bdeclare\s+(module|global)\b", text):
            return False
        return not type_name or bool(re.search(rf"\b(interface|namespace)\s+{re.escape(type_name)}\b", text))

    def expected_path(self, module: str, importer: str, resolve: Callable[[str], Found | None]) -> str:
        if _DECLARATION_FILE.search(importer):
            return ""  # Tools write these, and most projects tell the compiler to pass over their errors.
        is_plain = module.startswith(("./", "../")) and not re.search(r"[?!*#]|/$|\.$", module)
        return join(folder_of(importer), module) if is_plain else ""

    def is_required(self, member: Declared) -> bool:
        if not re.fullmatch(r"[\w$]+", member.name) or re.search(rf"{re.escape(member.name)}\s*\?", member.header):
            return False
        return member.owner_kind == "interface" or member.has_modifier("abstract")

    def must_implement(self, path: str, header: str, ancestors: Sequence[str]) -> bool:
        is_checked = _is_typed(path) and not _DECLARATION_FILE.search(path)
        return is_checked and bool(header) and super().must_implement(path, header, ancestors)

    def may_have_unseen_base(self, header: str, extends_ours: bool) -> bool:
        return not extends_ours and bool(re.search(r"\bextends\b", header))

    def is_marked_override(self, member: Declared) -> bool:
        return member.kind != "constructor" and member.has_modifier("override")

    def tests_type(self, receiver: str, code: str) -> bool:
        subject = rf"(?<![\w$.]){re.escape(receiver)}" if receiver else ""
        return bool(
            re.search(
                rf"""{subject}\s+instanceof\b|["'] in {subject}|typeof {subject}|\): \w+ is |{subject}\)? as\b""", code
            )
        )

    def may_guard(self, receiver: str, code: str) -> bool:
        if not receiver or re.search(r"\binstanceof\b|\bis[A-Z]\w*\(|\.(filter|find|findLast|every)\(", code):
            return True
        subject = re.escape(receiver)
        guards = rf"\b(is|has|assert|check|ensure|expect|ok|invariant)\w*(<.*>)?\(\s*{subject}\b"
        return bool(
            re.search(rf"{guards}|(\bif\b|&&|\|\||\?).*[(!]{subject}\b|\b{subject}[!?]?\.(is|has|kind)\w*\(", code)
        )

    def is_guard(self, header: str) -> bool:
        return bool(re.search(PREDICATE, header))

    def is_unchecked(self, text: str) -> bool:
        return "@ts-nocheck" in text[:2000]

    def silences_errors(self, line: str) -> bool:
        return "@ts-expect-error" in line or "@ts-ignore" in line


def _is_typed(path: str) -> bool:
    return extension(path) in _TYPED
