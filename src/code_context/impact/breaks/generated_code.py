"""Where names are global, a file that the graph does not hold may add any name to a package."""

from collections.abc import Sequence

from code_context.impact.breaks.side import Side
from code_context.index.roles import is_document
from code_context.languages import extension, language_of
from code_context.languages.checks import Package, checks_of
from code_context.paths import folder_of


def may_be_generated(side: Side, name: str, files: Sequence[str]) -> bool:
    """Whether a build may add the name to the package of these files, by what is in and around its folders."""
    folders = side.folders_of(tuple(files))
    suffix = f".{extension(files[0])}"
    beside = [path for folder in folders for path in side.unread_in(folder)]
    if any(side.graph.text(path) is None for path in beside if path.endswith(suffix) and path in side.graph.skipped):
        return True  # Too large to be searched, or a link.
    package = Package(
        text=side.text(files[0]),
        ignored_files=lambda: [each for folder in folders for each in side.ignore_rules.ignored_names(folder, suffix)],
        decorators_of=lambda type_name: _decorators(side, type_name),
        ask_of_paths=side.ask_of_paths,
    )
    return checks_of(files[0]).may_be_generated(name, package)


def may_generate(side: Side, path: str, files: Sequence[str]) -> bool:
    """Whether a file that holds a name may be what gives it to the package of `files`."""
    file, language = side.graph.files.get(path), language_of(files[0])
    if file is None or is_document(path) or (file.language and not file.has_error):
        return False
    if language.prefix(path):  # The folder is the package.
        return extension(path) == extension(files[0]) and folder_of(path) in map(folder_of, files)
    return True


def _decorators(side: Side, type_name: str) -> list[str]:
    """On the types of this name, and on all else in their files."""
    paths = {symbol.path for symbol in side.graph.symbols_named(type_name)}
    return [decorator for path in sorted(paths) for each in side.graph.symbols(path) for decorator in each.decorators]
