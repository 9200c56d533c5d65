"""Where there are many of a thing, tables take the place of searches. They must give the same graph."""

import random

import pytest

from code_context.index.build import build_graph
from code_context.index.link import memo, types, wildcard_search
from code_context.index.link.wildcards import MANY_WILDCARDS
from support.graphs import contents, graph_of

WIDTH = MANY_WILDCARDS + 10
TYPESCRIPT = {
    "root": ("lib/index.ts", "export * from './p{}'\n"),
    "part": "lib/p{}.ts",
    "user": ("use_{0}.ts", "import {{ {0} }} from './lib'\n{0}()\n"),
    "texts": [
        "export function a() {}\n",
        "export function b() {}\nfunction c() {}\n",
        "export * from './p3'\nexport * from './p5'\n",
        "export * from './index'\n",
        "export * from 'outside'\n",
        "export { a as c } from './p7'\n",
        "module.exports = { b() {}, c() {} }\n",
    ],
}
PYTHON = {
    "root": ("lib/__init__.py", "from .p{} import *\n"),
    "part": "lib/p{}.py",
    "user": ("use_{0}.py", "from lib import *\n{0}()\n"),
    "texts": [
        "def a(): pass\n",
        "__all__ = ['b']\ndef b(): pass\ndef c(): pass\n",
        "from .p3 import *\nfrom .p5 import *\n",
        "__all__ = ['c']\nfrom outside import *\n",
        "from outside import *\n",
        "from .p7 import a as c\n",
    ],
}


@pytest.mark.parametrize("language", [TYPESCRIPT, PYTHON], ids=["TypeScript", "Python"])
def test_many_wildcards_give_what_asking_each_would(repo, monkeypatch, language):
    chance = random.Random(1)
    (root, wildcard), (user, use) = language["root"], language["user"]
    files = {language["part"].format(number): "\n" for number in range(WIDTH)}
    files |= {user.format(name): use.format(name) for name in "abc"}
    graph_of(repo, {root: "".join(map(wildcard.format, range(WIDTH))), **files})
    for _ in range(14):
        change = {language["part"].format(chance.choice([1, 3, 5, 7])): chance.choice(language["texts"])}
        updated = graph_of(repo, change)
        with monkeypatch.context() as patch:
            patch.setattr(wildcard_search, "MANY_WILDCARDS", 10 * WIDTH)
            assert contents(updated) == contents(build_graph(repo.workspace(use_cache=False), updated.commit)), change


def test_a_method_that_many_interfaces_share_implements_only_those_that_its_type_satisfies(repo):
    def interface(number, other):
        return {f"i{number}.go": f"package p\ntype I{number} interface {{\n\tClose()\n\t{other}\n}}\n"}

    def implemented(graph):
        return [edge.target for edge in graph.edges_from("close.go") if edge.kind == "overrides"]

    files = {
        "go.mod": "module m\n",
        "types.go": "package p\ntype Inner struct{}\ntype File struct{ Inner }\nfunc (Inner) Read1() {}\n",
        "close.go": "package p\nfunc (File) Close() {}\n",
    }
    for number in range(45):
        files |= interface(number, f"Read{number}()")
    assert implemented(graph_of(repo, files)) == ["i1.go#I1.Close"]
    assert implemented(graph_of(repo, interface(2, ""))) == ["i1.go#I1.Close", "i2.go#I2.Close"]
    updated = graph_of(repo, {"more.go": "package p\nfunc (File) Read3() {}\n"})
    assert implemented(updated) == ["i1.go#I1.Close", "i2.go#I2.Close", "i3.go#I3.Close"]


@pytest.mark.parametrize("language", [TYPESCRIPT, PYTHON], ids=["TypeScript", "Python"])
def test_a_long_chain_of_wildcards_gives_what_asking_each_would(repo, monkeypatch, language):
    chance = random.Random(2)
    (root, wildcard), (user, use) = language["root"], language["user"]
    chain = {language["part"].format(100 + number): wildcard.format(101 + number) for number in range(WIDTH)}
    chain[language["part"].format(100 + WIDTH)] = wildcard.format(1) + wildcard.format(3)
    ends = {language["part"].format(number): "\n" for number in (1, 3, 5, 7)}
    graph_of(repo, {root: wildcard.format(100), **chain, **ends, **{user.format(n): use.format(n) for n in "abc"}})
    for text in 2 * language["texts"]:
        change = {chance.choice(list(ends)[:3]): text}
        updated = graph_of(repo, change)
        with monkeypatch.context() as patch:
            patch.setattr(wildcard_search, "LONG_CHAIN", 10 * WIDTH)
            assert contents(updated) == contents(build_graph(repo.workspace(use_cache=False), updated.commit)), change


@pytest.mark.parametrize("is_global", [True, False])
def test_many_usings_give_what_asking_each_would(repo, monkeypatch, is_global):
    usings = "using System;\n" + "".join(f"using N{number};\n" for number in range(WIDTH))
    files = {f"app/N{number}.cs": f"namespace N{number};\nclass C{number} {{}}\n" for number in range(1, WIDTH)}
    use = "class Use { void Go() { new Cart(); new Inner.Box(); Help(); new Lost(); } }\n"
    if is_global:
        files |= {"app/Usings.cs": usings.replace("using", "global using"), "app/Use.cs": use}
    else:
        files["app/Use.cs"] = usings + use
    graph_of(repo, {"app/App.csproj": "<Project/>", **files})
    for change, targets in [
        ({"app/N7.cs": "namespace N7;\nclass Cart {}\n"}, ["app/N7.cs#Cart"]),
        ({"app/N3.cs": "namespace N3;\nclass Cart {}\n"}, ["app/N3.cs#Cart"]),
        ({"app/N3.cs": "namespace N4.Inner;\nclass Box {}\n"}, ["app/N3.cs#Box", "app/N7.cs#Cart"]),
        ({"app/N0.cs": "namespace N0;\nclass Tools { public static void Help() {} }\n"}, None),
        ({"app/N3.cs": "namespace N3;\n", "app/More.cs": "global using static N0.Tools;\n"}, None),
        ({"app/N7.cs": "namespace Elsewhere;\nclass Cart {}\n"}, ["app/N0.cs#Tools.Help"]),
    ]:
        updated = graph_of(repo, change)
        assert targets in (None, sorted(edge.target for edge in updated.edges_from("app/Use.cs")))
        with monkeypatch.context() as patch:
            patch.setattr(wildcard_search, "MANY_WILDCARDS", 10 * WIDTH)
            assert contents(updated) == contents(build_graph(repo.workspace(use_cache=False), updated.commit)), change


def test_a_type_with_very_many_extensions_follows_a_change_to_any(repo, monkeypatch):
    monkeypatch.setattr(memo, "_LONGEST_TRAIL", 1)
    files = {f"Shop/{name}.swift": f"protocol {name} {{ func on{name}() }}\n" for name in "AB"}
    files |= {"Shop/Store.swift": "class Store {}\n", "Shop/Use.swift": "func use(store: Store) { store.onB() }\n"}
    graph_of(repo, files | {"Shop/More.swift": "extension Store: A {}\n"})
    updated = graph_of(repo, {"Shop/More.swift": "extension Store: B {}\n"})
    assert "Shop/B.swift#B.onB" in [edge.target for edge in updated.edges_from("Shop/Use.swift")]


def test_a_member_of_an_ancestor_beyond_the_limit_is_not_absent(repo):
    bases = "".join(f"class B{number}:\n    def run{number}(self): pass\n" for number in range(70))
    listed = ", ".join(f"B{number}" for number in range(70))
    graph = graph_of(repo, {"all.py": f"{bases}class All({listed}): pass\nAll().run69()\n"})
    assert [(use.name, use.state) for use in graph.unresolved("all.py")] == [("run69", "unknown")]


def test_a_member_from_a_file_beyond_the_limit_of_extensions_is_not_absent(repo, monkeypatch):
    monkeypatch.setattr(types, "_MOST_FILES_ADDING_BASES", 1)
    parts = {name: f"protocol {name} {{ func on{name}() }}\nextension Store: {name} {{}}\n" for name in "AB"}
    use = "class Store {}\nfunc use(store: Store) { store.onA(); store.onB() }\n"
    graph = graph_of(repo, {f"Shop/{name}.swift": text for name, text in (parts | {"Use": use}).items()})
    assert [(use.name, use.state) for use in graph.unresolved("Shop/Use.swift")] == [("onB", "unknown")]
