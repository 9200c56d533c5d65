from code_context.languages.language import Dialect, Language
from code_context.languages.typescript import bundlers

_JSON_MANIFESTS = r"/(package|base|deno|[tj]sconfig[\w.-]*|([\w-]*-)?(ts|typescript)-?configs?/[\w.-]+)\.json$"
PLATFORMS = ("native", "ios", "android", "web", "windows", "macos", "browser")  # As in `save.ios.js`.
_WITH_JSX = ("tree_sitter_typescript:language_tsx", ("queries.scm", "jsx.scm"))
_GLOBALS = """
    AbortController AbortSignal ArrayBuffer BigInt Blob Boolean Buffer DataView Date Element Error Event EventTarget
    File FormData Function HTMLElement Headers Infinity Intl JSON Math NaN Node Number Proxy RangeError ReadableStream
    Reflect RegExp Request Response String Symbol SyntaxError TextDecoder TextEncoder TypeError URL URLSearchParams
    Uint8Array WebSocket __dirname __filename afterAll afterEach arguments atob beforeAll beforeEach btoa
    clearInterval clearTimeout console crypto decodeURI decodeURIComponent describe document encodeURI
    encodeURIComponent expect exports fetch global globalThis isFinite isNaN it jest localStorage location module
    navigator parseFloat parseInt performance process queueMicrotask require self setImmediate setInterval setTimeout
    structuredClone test vi window
"""

LANGUAGE = Language(
    __name__,
    {
        **dict.fromkeys(("ts", "mts", "cts"), Dialect("TypeScript", "tree_sitter_typescript:language_typescript")),
        "tsx": Dialect("TypeScript", *_WITH_JSX),
        # JavaScript is a subset of the TSX grammar, which also reads most Flow annotations.
        **dict.fromkeys(("js", "jsx", "mjs", "cjs"), Dialect("JavaScript", *_WITH_JSX, checks_arguments=False)),
    },
    prelude="prelude.ts",
    manifests=f"{_JSON_MANIFESTS}|{bundlers.CONFIGURATION}",
    interpreters={"node": "js", "nodejs": "js", "zx": "js", **dict.fromkeys(("bun", "deno", "tsx", "ts-node"), "ts")},
    built_with=("vue", "svelte", "astro", "mdx", "coffee", "json", "wasm", "node", "res", "proto", "graphql"),
    reroutes_imports=r"NODE_PATH|moduleNameMapper|modulePaths|moduleDirectories|\balias\W{0,2}[:=]|\.alias\.",
    root_type="Object",
    sequence_type="Array",
    builtins=frozenset(_GLOBALS.split()),
    explicit_exports=True,
    erases_type_imports=True,
    empty_default_constructor=True,
)
