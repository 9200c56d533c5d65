"""How much of a file a syntax error puts in doubt."""

import pytest

from code_context.languages import dialects
from code_context.languages import facts as f
from code_context.languages.reader.parse import read_file
from support.graphs import graph_of

CONFINED = {
    "function body": ("py", "def odd(x):\n    return x ?? 1\n\ndef sound(x): ...\n"),
    "signature": ("go", "package a\nfunc odd(x ?int) {\n}\nfunc sound(x int) {}\n"),
    "initialiser": ("c", "int odd[] = {\n  ITEMS(a) b,\n};\nint sound(int x) { return x; }\n"),
}
UNBOUNDED = {
    "between definitions": ("py", "def sound(x): ...\n?? 1\n"),
    "among members": ("java", "class A {\n  int ?? x;\n  void sound() {}\n}\n"),
    "a neighbour is swallowed": ("js", "function odd() {\n  if (a) {\n}\nfunction sound() {}\n"),
    "it ends too early": ("js", "function odd() {\n  a ?? ? 1 }\n  const inner = 1\n"),
    "around an export": ("js", "function odd() {\n  exports.a ?? ? 1\n}\n"),
}


def read(suffix, source):
    return read_file(*dialects()[suffix], source.encode())[:2]


@pytest.mark.parametrize("name", CONFINED)
def test_only_the_definition_with_the_error_is_distrusted(name):
    facts, digest = read(*CONFINED[name])
    assert (digest.has_error, digest.incomplete, facts.incomplete) == (True, False, False)
    assert [each.name for each in facts.definitions if each.flags & f.UNCHECKED] == ["odd"]
    assert {"odd", "sound"} & facts.damaged_names == {"odd"}


def test_nothing_is_held_against_the_code_around_an_error(repo):
    source = (
        "def three(a, b, c): ...\ndef odd():\n    three(1 ?)\n    local()\ndef sound():\n    three(1)\n    gone()\n"
    )
    graph = graph_of(repo, {"a.py": source})
    assert [edge.line for edge in graph.edges_from("a.py") if edge.misfit] == [6]
    assert {use.name: use.state for use in graph.unresolved("a.py")} == {"local": "unknown", "gone": "absent"}


@pytest.mark.parametrize("name", UNBOUNDED)
def test_an_error_that_no_definition_holds_may_hide_anything(name):
    facts, digest = read(*UNBOUNDED[name])
    assert (digest.incomplete, facts.incomplete) == (True, True)


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", "lazy from a import b\ntype Pair[T = tuple[int, int], *Ts = *tuple[()]] = list[T]\n"),
        ("ts", "export * from 'a' with { type: 'json' }\nconst a = load<typeof import('a')>()\n"),
        ("ts", "interface Item {\n  name: string\n  in_stock?: boolean\n}\n"),
        ("tsx", "const A = styled(B)<{\n  on: () => Set<C>;\n}>`\n  top: ${(p) => p.top};\n`;\n"),
        ("java", "import module java.base;\nclass A { void f(String @Nullable ... all) {} }\n"),
        ("go", "package a\nvar p = new(1 + 2)\n"),
        ("rs", 'unsafe extern "C" { pub safe fn f(); }\n'),
        ("cpp", "export module a;\nexport int f();\n"),
    ],
)
def test_syntax_that_the_grammar_lacks_is_read(suffix, source):
    assert not read(suffix, source)[1].has_error
