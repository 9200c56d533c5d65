"""The commit as the linker sees it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from code_context.index.link.memo import Memoizer
from code_context.index.link.providers import Providers
from code_context.index.link.units import key_of
from code_context.languages import language_of
from code_context.languages.facts import Facts
from code_context.languages.language import Dialect, Language
from code_context.paths import ancestors, folder_of


def path_key(path: str) -> int:
    return key_of("?", path)


def file_name_key(name: str) -> int:
    return key_of("?/", name)


def global_key(name: str) -> int:
    return key_of("@", name)


def folders_of(paths: Iterable[str]) -> set[str]:
    return {above for folder in set(map(folder_of, paths)) for above in ancestors(folder)}


class World:
    """Read-only, and shared by every linker of a run."""

    def __init__(
        self,
        paths: Iterable[str],
        provides: Mapping[str, str],
        providers: bytes,
        facts: Callable[[str], Facts],
        dialect: Callable[[str], tuple[Language, Dialect]],
        prelude: Callable[[Language], Facts],
        manifests: Callable[[Language], Mapping[str, str]],
    ) -> None:
        self.paths = frozenset(paths)
        self.provides = provides  # Every parsed file's global names, one on each line.
        self.facts, self.dialect, self.prelude, self.manifests = facts, dialect, prelude, manifests
        self.providers = Providers(providers, provides, lambda path: language_of(path).prefix(path))
        self._providing: dict[tuple[Language, str], list[str]] = {}

    @cached_property
    def folders(self) -> set[str]:
        return folders_of(self.paths)

    @cached_property
    def by_file_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted(self.paths):
            found[path.rpartition("/")[2]].append(path)
        for folder in sorted(self.folders):
            found[f"{folder.rpartition('/')[2]}/"].append(folder)
        return dict(found)

    def providing(self, language: Language, name: str) -> list[str]:
        """The files that define a global name."""
        found = self._providing.get((language, name))
        if found is None:
            found = self.providers.of(name)
            if found:
                found = [path for path in found if language.is_akin(self.dialect(path)[0])]
                self._providing[language, name] = found
        return found


class RecordedTree:
    """Implements `language.Tree`."""

    def __init__(self, world: World, language: Language, memoizer: Memoizer) -> None:
        self._world, self._language, self._memoizer = world, language, memoizer

    def has_file(self, path: str) -> bool:
        self._memoizer.trail.append(path_key(path))
        return path in self._world.paths

    def has_folder(self, path: str) -> bool:
        self._memoizer.trail.append(path_key(path))
        return path in self._world.folders

    def named(self, file_name: str) -> Sequence[str]:
        self._memoizer.trail.append(file_name_key(file_name))
        return self._world.by_file_name.get(file_name, ())

    def manifests(self) -> Mapping[str, str]:
        return self._world.manifests(self._language)
