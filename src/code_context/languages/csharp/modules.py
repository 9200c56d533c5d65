"""Which of several .NET projects a C# name means."""

import posixpath
import re
from functools import cached_property
from pathlib import PurePosixPath

from code_context.languages.language import Found, ProjectRules

_REFERENCE = re.compile(r"""<ProjectReference[^>]*?([^/\\"']+)\.csproj""")
_USING = re.compile(r"""<Using\s+Include=["']([\w.]+)["']\s*/?>""")


class Rules(ProjectRules):
    def resolve(self, origin: str, module: str) -> Found | None:
        return Found("library" if module.partition(".")[0] == "System" else "namespace", module)

    @cached_property
    def _usings(self) -> dict[str, list[str]]:
        return {posixpath.dirname(path): _USING.findall(text) for path, text in self.tree.manifests().items()}

    def implicit_imports(self, origin: str) -> list[str]:
        return self._usings.get(self.project(origin), [])

    def describe(self, path: str, text: str) -> tuple[str, list[str]]:
        return PurePosixPath(path).stem, _REFERENCE.findall(text)
