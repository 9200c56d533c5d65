from code_context.languages.language import Dialect, Language
from code_context.paths import folder_of

_BUILTINS = """
    any append bool byte cap clear close comparable complex complex64 complex128 copy delete error float32 float64 imag
    int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint uint8 uint16
    uint32 uint64 uintptr _
"""

_METHODLESS: dict[str, list[str]] = {name: [] for name in [*_BUILTINS.split(), "Slice", "Map", "Channel"]}
# Types of the standard library that are often embedded, and whose names no other type there has.
_EMBEDDED = {
    "error": "Error",
    "Stringer": "String",
    "Closer": "Close",
    "WriteCloser": "Write Close",
    "ReadWriteCloser": "Read Write Close",
    "RuneReader": "ReadRune",
    "ByteReader": "ReadByte",
    "Locker": "Lock Unlock",
    "Mutex": "Lock TryLock Unlock",
    "RWMutex": "Lock TryLock Unlock RLock TryRLock RUnlock RLocker",
    "WaitGroup": "Add Done Go Wait",
}

LANGUAGE = Language(
    __name__,
    {"go": Dialect("Go", "tree_sitter_go:language")},
    prelude="prelude.go",
    manifests=r"/go\.mod$",
    builtins=frozenset(_BUILTINS.split()),
    library_members=(_METHODLESS | {name: listed.split() for name, listed in _EMBEDDED.items()}).get,
    built_with=("templ", "qtpl", "proto", "y"),
    global_names=True,
    sees_outer_namespaces=False,
    shallowest_base_wins=True,
    prefix=lambda path: f"{folder_of(path)}/",
    extensions=True,
    closures_see_later_locals=False,
    structural_interfaces=True,
)
PACKAGE = "package"  # The namespace of every file. The folder tells packages apart.
