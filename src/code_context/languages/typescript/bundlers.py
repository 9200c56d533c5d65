"""The import aliases that a bundler's or a framework's configuration sets. It is code, so it is searched, not run."""

import posixpath
import re

_TOOLS = "vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|vue|astro|next|craco|babel|docusaurus"
CONFIGURATION = rf"/(({_TOOLS})(\.\w+)?\.(config|common|base)(\.\w+)?\.[cm]?[jt]s|\.babelrc)$"

# What each framework defines without being asked. Its generated tsconfig.json says so, but is not committed.
_BUILT_IN = {
    "svelte": {"$lib": ["src/lib"]},
    "nuxt": {"~~": ["."], "@@": ["."], "~": ["app", "src", "."], "@": ["app", "src", "."], "#shared": ["shared"]},
    "vue": {"@": ["src"]},
    "docusaurus": {"@site": ["."]},
}
_TABLE = re.compile(r"""\balias["']?\s*[:=]\s*[\[{]""")
_TOKEN = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"|'[^'\n]*'|`[^`]*`|[\w$]+|\S""", re.DOTALL)
_LONGEST_TABLE = 10_000
_MAX_TABLES = 10


def aliases(path: str, text: str) -> dict[str, list[str]]:
    """In the form of a tsconfig's `paths`, relative to the file's folder."""
    named = dict(_BUILT_IN.get(posixpath.basename(path).partition(".")[0], {}))
    for table in list(_TABLE.finditer(text))[:_MAX_TABLES]:
        tokens = _TOKEN.findall(text, table.end(), table.end() + _LONGEST_TABLE)
        for name, value in _entries([token for token in tokens if not token.startswith(("//", "/*"))]):
            if target := _path(value):
                named[name.removesuffix("/*").rstrip("/")] = [target.removesuffix("/*")]
    paths = {}
    for name, targets in named.items():
        paths[name.removesuffix("$")] = targets  # To webpack, a final `$` asks for an exact match.
        paths[f"{name}/*"] = [f"{target}/*" for target in targets]
    return paths


def _entries(tokens: list[str]) -> list[tuple[str, list[str]]]:
    """Each alias with the tokens of its value, from `name: value` or `{find: name, replacement: value}`."""
    entries = []
    for item in _items(tokens):
        if item[:1] == ["{"]:
            fields = {field[0]: field[2:] for field in _items(item[1:]) if field}
            if len(fields.get("find", ())) == 1:
                entries.append((_unquoted(fields["find"][0]), fields.get("replacement", [])))
        elif item[1:2] == [":"]:
            entries.append((_unquoted(item[0]), item[2:]))
    return entries


def _items(tokens: list[str]) -> list[list[str]]:
    """Split at commas, up to the bracket that closes the list."""
    items: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if depth < 0:
            break
        if token == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(token)
    return items


def _path(value: list[str]) -> str:
    """The strings in `resolve(__dirname, 'src', 'lib')`, joined. A lone bare string names a package."""
    parts = [_unquoted(token) for token in value if token[0] in "\"'`"]
    if len(value) == 1 and parts and not parts[0].startswith((".", "/", "src", "${")):
        return ""
    return "/".join(part.rpartition("}")[2].strip("/") for part in parts)


def _unquoted(token: str) -> str:
    return token.strip("\"'`")
