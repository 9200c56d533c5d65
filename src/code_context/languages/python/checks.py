import re
import sys
from collections.abc import Callable, Collection, Sequence
from posixpath import basename

from code_context.languages.checks import Declared, LanguageChecks, Receiver
from code_context.languages.language import Found
from code_context.languages.word_lines import WordLines
from code_context.paths import ancestors, folder_of, join, stem_of

_SETS_GLOBALS = re.compile(r"^[ \t]*globals\(\)(\[.*\] *=|\.update\()", re.MULTILINE)
_IGNORED = re.compile(
    r"type: ignore(?!\[)|type: ignore\[[^\]]*"
    r"(attr-defined|call-arg|name-defined|union-attr|abstract|import|arg-type|return-value|typeddict|override)"
)
_UNDEFINED_ON_PURPOSE = re.compile(r"noqa: ?.*F821|disable=.*(no-member|undefined-variable|no-name-in-module)")
_OPENS_MODULE = re.compile(
    r"sys\.modules\[|\bglobals\(\)|\b(locals|vars)\(\)(\[|\.update)|\bexec\(|__path__|meta_path|\._convert_\("
    r"|@[\w.]+\.export\b|global_enum|lazy_(loader|import)|LazyModule"
)
_OPENS_CLASS = re.compile(
    r"\b(setattr|__setattr__|__dict__|vars\((self|cls)\b|__slots__|__get__|__class__ =|__new__"
    r"|metaclass=(?!(abc\.)?ABCMeta))|\bclass \w+\((type|(abc\.)?ABCMeta)\)"
)
# A test may annotate a mock with the type that it stands for.
_OF_A_MOCK = re.compile(
    r"assert_(not_|any_|has_)?(call|await)|(call|await)_(args|count)|mock_|(reset|configure|attach)_mock$"
    r"|(called|return_value|side_effect|method_calls)$"
)
_GIVES_MEMBERS = re.compile(r"\b(mapper|map_imperatively)\(")
# What Python 2, Windows, type checkers and the hosts of scripts put in every module.
_HOSTED = """
    basestring buffer cmp execfile file long raw_input reduce reload unichr unicode xrange StandardError WindowsError
    reveal_type reveal_locals get_ipython get_config display tags dbutils spark snakemake ngettext gettext pgettext
    exit quit help copyright credits license PythonFinalizationError
"""
_HOSTED_NAMES = frozenset(_HOSTED.split())
_BINDS_ANOTHER_SELF = re.compile(r"bind=True|patch|extend|register")
_OF_EVERY_CLASS = ("mro", "register")


class Checks(LanguageChecks):
    missing_name_errors = ("ImportError", "ModuleNotFoundError", "AttributeError", "NameError")
    argument_errors = ("TypeError",)
    closed_scopes = frozenset({"bare", "module", "type"})
    narrows_types = True
    is_dynamic = True
    signature_rule = "any"

    def is_predefined(self, name: str, kind: str) -> bool:
        is_mangled = bool(re.match(r"_\w+__\w", name))
        return name.startswith("__") or is_mangled or len(name) < 3 or name in ("getter", "setter", "deleter")

    def may_be_in_scope(self, name: str, kind: str, code: WordLines) -> bool:
        if name in _HOSTED_NAMES or code.has(_OPENS_MODULE):
            return True
        word = re.escape(name)
        binders = "def|class|as|global|nonlocal|for|case|lambda|import|type"
        binds = rf"\b({binders})\b.*\b{word}\b(?![.(\[])|(def|class) {word}\b"
        assigned = rf"(?<![\w.]){word}\s*(:.*)?:?=(?!=)|^[\s(\[]*([\w*]+, *)*\*?{word}\b[\w\s,*)\]]*=(?!=)"
        return any(re.search(f"{binds}|{assigned}", line) for _, line in code.holding(name))

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        if name in _OF_EVERY_CLASS or receiver.source.has(_OPENS_CLASS) or receiver.kind != "class":
            return True
        word = re.escape(name)
        declares = rf"""["']{word}["']|^[ \t]*(self\.)?{word}\s*[:,]"""
        if any(re.search(declares, line) for _, line in receiver.source.holding(name)):
            return True
        if _OF_A_MOCK.match(name) or _is_target(name, receiver.source):
            return True
        if len(receiver.source.lines) < 3:
            return True  # An empty class is there to be given attributes.
        if receiver.is_self and any(_BINDS_ANOTHER_SELF.search(each) for each in receiver.decorators):
            return True
        # A mixin, or a base for other people's classes, counts on members that those bring.
        return receiver.is_self and (not receiver.is_used or "mixin" in receiver.name.lower())

    def gives_members(self, code: str) -> bool:
        return bool(_GIVES_MEMBERS.search(code))

    def is_open_module(self, path: str, text: str) -> bool:
        return path.endswith(".pyi") or bool(_OPENS_MODULE.search(text))

    def may_be_mistaken(self, path: str, siblings: Collection[str]) -> bool:
        """A folder with no `__init__.py` may be a package all the same, and then it hides nothing."""
        return stem_of(path) in sys.stdlib_module_names and not any(map(self.is_package, siblings))

    def is_package(self, path: str) -> bool:
        return basename(path).startswith("__init__.")

    def declares_global(self, line: str) -> bool:
        return line.lstrip().startswith("global ")

    def attaches(self, name: str, line: str) -> bool:
        word = re.escape(name)
        stores = rf"(?<!\bself)\.{word}\s*(:[^=]*|(,\s*[\w.]+)+\s*)?=(?!=)"
        return bool(re.search(rf"""{stores}|(setattr|__dict__|builtins|patch\b.*create).*["'.]{word}["']""", line))

    def expected_path(self, module: str, importer: str, resolve: Callable[[str], Found | None]) -> str:
        if module.startswith("."):
            relative = module.lstrip(".")
            above = ancestors(folder_of(importer))[len(module) - len(relative) - 1 :]
            return join(above[0], *relative.split(".")) if above and relative else ""
        package, _, name = module.rpartition(".")
        found = resolve(package) if package else None
        if found is None or found.kind != "file" or not self.is_package(found.name):
            return ""
        return join(folder_of(found.name), name)

    def is_required(self, member: Declared) -> bool:
        return member.has_decorator("abstractmethod", "abstractproperty")

    def must_implement(self, path: str, header: str, ancestors: Sequence[str]) -> bool:
        return any(re.search(r"\b(ABC|ABCMeta|Protocol)\b", each) for each in (header, *ancestors))

    def is_marked_override(self, member: Declared) -> bool:
        return member.has_decorator("override") and not member.name.startswith("__")

    def tests_type(self, receiver: str, code: str) -> bool:
        subject = rf"{re.escape(receiver)}\b" if receiver else ""
        return bool(
            re.search(rf"\b(is_?instance|issubclass|hasattr|getattr|type)\(\s*{subject}|\bmatch {subject}", code, re.I)
        )

    def may_guard(self, receiver: str, code: str) -> bool:
        subject = rf"{re.escape(receiver)}\b" if receiver else ""
        return bool(re.search(rf"\b(if|assert|and|while)\b.*(\w\(\s*{subject}|{subject}\.\w)|\bisinstance\b", code))

    def is_guard(self, header: str) -> bool:
        return "TypeGuard[" in header or "TypeIs[" in header

    def makes_names(self, text: str) -> bool:
        return "globals()" in text and bool(_SETS_GLOBALS.search(text))

    def probes_for(self, name: str, code: str) -> bool:
        return "hasattr(" in code and (f"'{name}'" in code or f'"{name}"' in code)

    def silences_errors(self, line: str) -> bool:
        return bool(_IGNORED.search(line) or _UNDEFINED_ON_PURPOSE.search(line))


def _is_target(name: str, source: WordLines) -> bool:
    """Whether an attribute is given its value by `with`, by `for` or by unpacking."""
    attribute = rf"\w\.{re.escape(name)}\b"
    others = r"[\w.,*()\[\] ]*"
    listed = f"{others}{attribute}{others}"
    target = rf"\bas {listed}|\bfor {listed} in |^\s*[(\[]{listed}=(?!=)"
    return any(re.search(target, line) for _, line in source.holding(name))
