"""Names that a framework's rules declare: variables, options, route names, templates, settings, translation keys."""

import re
from collections.abc import Iterator
from functools import cached_property

from code_context.ecosystems import is_manifest, read_manifest
from code_context.frameworks.facts import declarations, declared_by_paths, mentions
from code_context.frameworks.kinds import KINDS
from code_context.frameworks.rules import KindName
from code_context.frameworks.spelling import is_compound
from code_context.impact.change import Change
from code_context.impact.leftovers.computed_variables import built_from_parts
from code_context.impact.leftovers.file_roles import is_template
from code_context.impact.leftovers.ignored import ignored
from code_context.impact.leftovers.model import FoundLine
from code_context.impact.leftovers.search import Line, SearchResult, rarest_words
from code_context.impact.leftovers.sides import NAMED_KINDS, DeclaredSides, GoneName
from code_context.impact.routes import route_names
from code_context.index.roles import is_aside, is_document, is_test
from code_context.languages import extension
from code_context.paths import stem_of

_QUOTED = re.compile(r"""["'](?:--)?([\w-]+)["'](?! (?!in |not |if |then)[a-z])""")  # Not in a sentence.
_ABOUT_OPTIONS = re.compile(r"(?i)flag|opt|arg|--|env")
_EXPANDED = re.compile(r"[$%][{(]?([A-Z][A-Z0-9_]+)")
_OTHER_PROGRAM = re.compile(
    r"\b(?:docker|git|pip3?|npm|npx|yarn|pnpm|curl|apt(?:-get)?|apk|cargo|kubectl|helm|pytest) "
)
_FILE_KINDS = ("template", "static", "component")  # A file declares these by where it lies.


class GoneNames:
    """Of one kind."""

    def __init__(self, change: Change, declared: DeclaredSides, kind: KindName) -> None:
        self._change, self._head = change, change.head.graph
        self._kind_name, self._kind = kind, KINDS[kind]
        self._gone = {each.name: each for each in declared.gone(kind)}
        if self._gone and kind in _FILE_KINDS:
            for name, paths in declared_by_paths(self._head.files, kind).items():
                if name in self._gone and _is_data_view(self._gone[name].path) in map(_is_data_view, paths):
                    del self._gone[name]
        spellings = (spelled for name in self._gone for spelled in self._kind.spellings(name))
        self.words = set(rarest_words(spellings).values())

    def findings(self, found: SearchResult) -> Iterator[FoundLine]:
        lines = list(found.lines(self.words))
        by_rule = list(self._mentions_by_rule(found, lines))
        named = [*by_rule, *self._mentions_in_any_text(lines)]
        explained = {line for line, _ in by_rule}
        others = [line for line in lines if line not in explained]
        kept = self._still_declared(found) | self._still_read(others) if named else set()
        if self._kind_name == "template":
            named = [(at, name) for at, name in named if _is_data_view(at.path) == _is_data_view(self._gone[name].path)]
        if self._kind_name in _FILE_KINDS:
            made = ignored(self._head, {self._gone[name].path for _, name in named})
            kept |= {name for _, name in named if self._gone[name].path in made}
        # The author goes on using it, so something that we cannot see provides it.
        kept |= {name for line, name in named if found.is_new(line, name) and _is_product(line.path)}
        if self._kind_name == "variable":
            kept |= built_from_parts(self._change, {name for _, name in named} - kept)
        for line, name in named:
            if name not in kept and not found.is_new(line, name):
                yield FoundLine(line, name, self._kind_name, self._reason(self._gone[name]))

    def _reason(self, gone: GoneName) -> str:
        dashes = "--" if self._kind_name == "option" else ""
        subject = f"the {self._kind.noun} `{dashes}{gone.name}`"
        if gone.new_name:
            return f"{subject} is now `{dashes}{gone.new_name}`"
        return f"{subject} is no longer read" if self._kind_name == "variable" else f"{subject} is gone"

    def _mentions_by_rule(self, found: SearchResult, lines: list[Line]) -> Iterator[tuple[Line, str]]:
        by_place = {(line.path, line.number): line for line in lines}
        for path in sorted({line.path for line in lines}):
            for fact in mentions(path, found.texts[path], [self._kind_name]):
                line = by_place.get((path, fact.line))
                if line and fact.name in self._gone and not fact.has_default:
                    yield line, fact.name

    def _mentions_in_any_text(self, lines: list[Line]) -> Iterator[tuple[Line, str]]:
        for line in lines if self._kind.in_any_text else ():
            for match in re.finditer(
                self._kind.in_any_text, line.text.replace("\\-", "-")
            ):  # As manual pages write it.
                if match["name"] in self._gone and self._is_meant(line, match):
                    yield line, match["name"]

    def _is_meant(self, line: Line, match: re.Match[str]) -> bool:
        """Of a find that no framework's rule vouches for."""
        name, before = match["name"], match.string[: match.start()]
        gone, is_code = self._gone[name], bool(self._head.files[line.path].language)
        if self._kind_name == "option":
            return self._is_option_meant(line, gone, before, has_one_dash=not match[0].startswith("--"))
        if self._kind_name == "variable" and (is_code or is_template(line.path)):
            # Unquoted, it is a constant of the same name.
            is_quoted = before.endswith(("'", '"', "`", "env.", "<code>"))
            return is_quoted and self._kind.is_distinctive(name)
        if self._kind_name == "setting" and is_code and not before.endswith(("'", '"', "{")):
            return False
        is_other_locale = self._kind_name == "translation" and extension(line.path) == extension(gone.path) != "php"
        return self._kind.is_distinctive(name) and not is_other_locale

    def _is_option_meant(self, line: Line, gone: GoneName, before: str, has_one_dash: bool) -> bool:
        if has_one_dash and (extension(gone.path) != "go" or before[-1:] not in ("", " ", "`", "[", '"')):
            return False
        if stem_of(gone.path) + "." + extension(gone.path) in before:
            return True  # The line runs the very script.
        if _OTHER_PROGRAM.search(before) or is_aside(gone.path):
            return False
        if self._kind.is_distinctive(gone.name):
            return True
        # A common word counts where the line runs our program, or a document speaks of the option by itself.
        command = re.findall(r"[\w./-]*\w", re.split(r"[|;&`(]|::|^\.[A-Z]+ ", before)[-1])
        if command:
            return any(word.rpartition("/")[2] in self._programs | {stem_of(gone.path)} for word in command[:3])
        return _is_manual_page(line.path) or (is_document(line.path) and before.strip() != "" and not has_one_dash)

    @cached_property
    def _programs(self) -> set[str]:
        """What the repository's commands are likely called."""
        texts = self._head.texts(path for path in self._head.files if "/" not in path and is_manifest(path))
        manifests = [manifest for path, text in texts.items() if (manifest := read_manifest(path, text))]
        names = {re.sub(r"/v\d+$", "", manifest.name).rpartition("/")[2] for manifest in manifests}
        folders = {path.split("/")[1] for path in self._head.files if path.startswith("cmd/")}
        return (names | folders | {script.name for each in manifests for script in each.scripts}) - {""}

    def _still_declared(self, found: SearchResult) -> set[str]:
        # A template may share its name with a route, and a setting with a translation key.
        kinds = NAMED_KINDS if self._kind_name in ("setting", "translation") else [self._kind_name]
        paths = (path for path in found.files(self.words) if not is_test(path) and not _is_data_view(path))
        facts = [(path, fact) for path in paths for fact in declarations(path, found.texts[path], kinds)]
        if self._kind_name == "route_name":
            # A line gives only the end of a name. Where the index has read it, the whole name decides.
            lost = route_names(self._change.base.graph) - route_names(self._head)
            read = {(route.file, route.line) for route in self._head.bridges.routes if route.name}
            facts = [(path, fact) for path, fact in facts if fact.name not in lost or (path, fact.line) not in read]
        return {fact.name for _, fact in facts}

    def _still_read(self, lines: list[Line]) -> set[str]:
        """Variables and options may be read in ways that no rule knows: by a helper, or by a script."""
        found: set[str] = set()
        for line in lines if self._kind_name in ("variable", "option") else ():
            if not _is_product(line.path):
                continue
            if self._head.files[line.path].language:
                is_about_options = _ABOUT_OPTIONS.search(line.text) is not None
                found.update(name for name in _QUOTED.findall(line.text) if is_about_options or is_compound(name))
            elif not is_template(line.path):
                # `A=${A}` only hands it on.
                found.update(name for name in _EXPANDED.findall(line.text) if line.text.count(name) == 1)
        return found


def _is_product(path: str) -> bool:
    return not is_test(path) and not is_document(path) and not _is_manual_page(path)


def _is_manual_page(path: str) -> bool:
    return bool(re.search(r"\.\d$|(?i:doc|help|manual|usage)\w*\.txt$", path))


def _is_data_view(path: str) -> bool:
    """Rails keeps the JSON and the HTML of one name side by side, and neither stands in for the other."""
    return path.endswith((".jbuilder", ".builder"))
