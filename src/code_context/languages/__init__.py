"""The languages that are parsed, one folder each, and the names of those that are not."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from code_context.languages.language import Dialect, Language

_UNPARSED = {
    "Clojure": "clj cljs", "CSS": "css scss sass less", "Dart": "dart", "Elixir": "ex exs", "Erlang": "erl",
    "F#": "fs", "Groovy": "groovy", "Haskell": "hs", "HTML": "html htm", "Julia": "jl", "Kotlin": "kt kts",
    "Lua": "lua", "Objective-C": "m mm", "OCaml": "ml", "Perl": "pl pm", "PowerShell": "ps1", "R": "r",
    "Scala": "scala", "Shell": "sh bash zsh fish", "SQL": "sql", "Svelte": "svelte", "Swift": "swift",
    "Terraform": "tf", "Vim script": "vim", "Vue": "vue", "Zig": "zig",
}  # fmt: skip


@cache
def dialects() -> Mapping[str, tuple[Language, Dialect]]:
    """By file extension, without its dot."""
    folders = sorted(queries.parent.name for queries in Path(__file__).parent.glob("*/queries.scm"))
    languages: list[Language] = [import_module(f"{__name__}.{folder}").LANGUAGE for folder in folders]
    return {suffix: (language, dialect) for language in languages for suffix, dialect in language.dialects.items()}


@cache
def _names() -> Mapping[str, str]:
    unparsed = {suffix: name for name, suffixes in _UNPARSED.items() for suffix in suffixes.split()}
    return unparsed | {suffix: dialect.name for suffix, (_, dialect) in dialects().items()}


def extension(path: str) -> str:
    _, dot, suffix = path.rpartition(".")
    return suffix.lower() if dot else ""


def language_name(path: str) -> str | None:
    return _names().get(extension(path))


def language_of(path: str) -> Language:
    """For a file that is parsed."""
    return dialects()[extension(path)][0]
