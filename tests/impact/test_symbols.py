import pytest

from support.changes import LIB, PAIR, impact_of

STORE = (
    "class Store:\n    limit = 1\n    def __init__(self):\n        self.size = 0\n    def put(self):\n        pass\n"
)
JAVA = "class A {\n  /** One. */\n  int f(int a) {\n    return 1;\n  }\n\n  int f() {\n    return 2;\n  }\n}\n"
OTHER = "def other():\n    return 2\n"

CASES = {
    "line endings": ({"lib.py": LIB.replace("\n", "\r\n").encode()}, {"lib.py": LIB}, []),
    "byte order mark": ({"lib.py": LIB}, {"lib.py": "\ufeff" + LIB}, []),
    "reordered": ({"lib.py": f"{LIB}\n{OTHER}"}, {"lib.py": f"{OTHER}\n{LIB}"}, []),
    "file renamed": ({"lib.py": LIB}, {"lib.py": None, "io.py": LIB}, []),
    "indentation": (
        {"lib.py": "def f(a):\n    if a:\n        a = 1\n    print(a)\n"},
        {"lib.py": "def f(a):\n    if a:\n        a = 1\n        print(a)\n"},
        [("f", "modified")],
    ),
    "method, not class": ({"s.py": STORE}, {"s.py": STORE.replace("pass", "return")}, [("Store.put", "modified")]),
    "field": ({"s.py": STORE}, {"s.py": STORE.replace("= 1", "= 2")}, [("Store.limit", "modified")]),
    "field set in a method": ({"s.py": STORE}, {"s.py": STORE.replace("= 0", "= 2")}, [("Store.__init__", "modified")]),
    "decorator": ({"lib.py": LIB}, {"lib.py": "@cache\n" + LIB}, [("load", "modified")]),
    "deleted lines": (
        {"lib.py": "def f():\n    a()\n    b()\n"},
        {"lib.py": "def f():\n    a()\n"},
        [("f", "modified")],
    ),
    "syntax error": (PAIR, {"lib.py": LIB.replace(")", "")}, []),
    "deleted file": (PAIR, {"lib.py": None}, [("load", "removed")]),
    "renamed": (PAIR, {"lib.py": LIB.replace("load", "read")}, [("read", "renamed")]),
    "replaced": ({"lib.py": LIB}, {"lib.py": OTHER}, [("load", "removed"), ("other", "added")]),
    "class renamed": ({"s.py": STORE}, {"s.py": STORE.replace("Store", "Disk")}, [("Disk", "renamed")]),
    "moved": ({"a.py": LIB + OTHER, "b.py": "\n"}, {"a.py": OTHER, "b.py": LIB}, [("load", "moved")]),
    "private name": (
        {"a.js": "class A {\n  #f() { return 1 }\n}\n"},
        {"a.js": "class A {\n  #f() { return 2 }\n}\n"},
        [("A.#f", "modified")],
    ),
    "one overload": ({"A.java": JAVA}, {"A.java": JAVA.replace("2", "3")}, [("A.f", "modified")]),
    "documented method added": (
        {"A.java": JAVA},
        {"A.java": JAVA.replace("{\n", "{\n  /** New. */\n  void g() {\n  }\n\n", 1)},
        [("A.g", "added")],
    ),
}


@pytest.mark.parametrize(("files", "change", "wanted"), CASES.values(), ids=CASES)
def test_the_innermost_definitions_that_changed(repo, files, change, wanted):
    assert [(each.qualified, each.change) for each in impact_of(repo, files, change).changed_symbols] == wanted


def test_a_file_that_grows_past_the_limit_is_listed_and_loses_no_symbols(repo):
    impact = impact_of(repo, PAIR, {"lib.py": LIB + "# padding\n" * 100}, max_file_bytes=500)
    assert (impact.changed_symbols, impact.broken, [each.path for each in impact.skipped]) == ([], [], ["lib.py"])
