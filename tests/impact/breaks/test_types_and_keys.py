"""Values, keys and definitions that do not fit. Each case is its files, the change, and the rows wanted."""

import pytest

from support.breaks import judge_cases
from support.repos import Repo


def go(old, new, use, *rows):
    """The use is on line 3 of b.go."""
    files = {"a.go": f"package m\n{old}\n", "b.go": f"package m\nfunc run() {{\n{use}\n}}\n"}
    return files, {"a.go": f"package m\n{new}\n"}, [f"b.go:3 {row}" for row in rows]


def ts(old, new, use, *rows, user="b.ts"):
    files = {"a.ts": f"{old}\n", user: f"import {{ X }} from './a'\n{use}\n"}
    return files, {"a.ts": f"{new}\n"}, [f"{user}:2 {row}" for row in rows]


def java(old, new, use, *rows):
    files = {
        "A.java": f"package §;\nclass A {{\n{old}\n}}\n",
        "B.java": f"package §;\nclass B {{\n  void run(A a) {{ {use} }}\n}}\n",
    }
    return files, {"A.java": f"package §;\nclass A {{\n{new}\n}}\n"}, [f"B.java:3 {row}" for row in rows]


def py(header, old, new, use, *rows):
    files = {"a.py": f"{header}\n    {old}\n", "b.py": f"from a import Item\n{use}\n"}
    located = [f"?b.py:2 {row[1:]}" if row.startswith("?") else f"b.py:2 {row}" for row in rows]
    return files, {"a.py": f"{header}\n    {new}\n"}, located


def annotated(old, new, use, *rows):
    header = "class Base: ...\nclass Kid(Base): ...\nclass Other: ...\n"
    user = f"from a import f, Base, Kid, Other\n{use}\n"
    files = {"a.py": f"{header}def f{old}: ...\n", "b.py": user}
    return files, {"a.py": f"{header}def f{new}: ...\n"}, [f"?b.py:2 {row}" for row in rows]


def rust(old, new, use, *rows):
    files = {"Cargo.toml": '[package]\nname = "§"\n', "src/main.rs": f"mod a;\nuse a::P;\nfn main() {{ {use}; }}\n"}
    change = {"src/a.rs": f"pub struct P {{\n{new}\n}}\n"}
    return {**files, "src/a.rs": f"pub struct P {{\n{old}\n}}\n"}, change, [f"src/main.rs:3 {row}" for row in rows]


def twice(path, opening, member, name, closing="}"):
    rows = [f"{path}:{line} `{name}` is also defined in this file" for line in (2, 3)]
    return {path: f"{opening}\n{member}\n{closing}\n"}, {path: f"{opening}\n{member}\n{member}\n{closing}\n"}, rows


def struct(*fields):
    return "type T struct {\n" + "\n".join(fields) + "\n}"


def options(fields, taker="export function X(o: O) {}"):
    return f"export interface O {{\n{fields}\n}}\n{taker}"


def constant(entries):
    return f"export const X = {{\n{entries}\n}} as const"


def shape(fields):
    return f"export interface X {{\n{fields}\n}}"


ON_OR_OFF, ON_OR_IDLE = "export type X = 'on' | 'off'", "export type X = 'on' | 'idle'"
THROWS = "void f() throws InterruptedException {}"
TAKES_INT = "func f(a int) {}"
GIVES_ONE, GIVES_TWO = "func f() int { panic(0) }", "func f() (int, error) { panic(0) }"
TAKES_STRING = "export function X(a: string) {}"
COMPONENT = "export const X = (props: O) => null"
MODEL = "from pydantic import BaseModel, Field\nclass Item(BaseModel):"
TUPLE = "from typing import NamedTuple\nclass Item(NamedTuple):"
DICTIONARY = "from typing import TypedDict\nclass Item(TypedDict):"
DERIVED = "from dataclasses import dataclass\n@dataclass\nclass Base:\n    id: int\n@dataclass\nclass Item(Base):"
ENUM = "import enum\nclass Item(enum.Enum):"
HELPER = "package m\nfunc helper() {}\n"

CASES = {
    "go argument": go(TAKES_INT, "func f(a string) {}", "n := 1; f(n)", "`a` of `f` takes `string`, but gets `int`"),
    "go constant fits any number": go(TAKES_INT, "type N float64\nfunc f(a N) {}", "f(1)"),
    "go variable does not": go(
        TAKES_INT, "func f(a int64) {}", "n := 1; f(n)", "`a` of `f` takes `int64`, but gets `int`"
    ),
    "go alias": go(TAKES_INT, "type N = int\nfunc f(a N) {}", "n := 1; f(n)"),
    "go interface": go(TAKES_INT, "func f(a any) {}", "f(1)"),
    "go type parameter": go(TAKES_INT, "func f[string any](a string) {}", "f(1)"),
    "go pointer": go(
        "type T struct{}\nfunc f(a T) {}",
        "type T struct{}\nfunc f(a *T) {}",
        "f(T{})",
        "`a` of `f` takes `*T`, but gets `T`",
    ),
    "go conversion behind a star": go(TAKES_INT, "func f(a []byte) {}", "f(*(*[]byte)(nil))"),
    "go more results": go(GIVES_ONE, GIVES_TWO, "n := f(); _ = n", "`f` returns 2 values where 1 is taken"),
    "go results ignored": go(GIVES_ONE, GIVES_TWO, "f()"),
    "go operand": go(
        struct("n int"),
        struct("n *int"),
        "var t T; _ = t.n < 0",
        "`n` is `*int`, which `<` cannot take with `int`",
    ),
    "go key": go(struct("a int", "b int"), struct("a int"), "_ = []*T{{a: 1, b: 2}}", "`T` has no field `b`"),
    "go key left out": go(struct("a int"), struct("a int", "b int"), "_ = T{a: 1}"),
    "go no keys": go(
        struct("a int"), struct("a int", "b int"), "_ = T{1}", "`T` has 2 fields, but the literal gives 1"
    ),
    "go old fault": go("func f(a string) {}", "func f(a string) int { return 1 }", "f(1)"),
    "go library's type": go(
        TAKES_INT,
        'import "context"\nfunc f(a context.Context) {}',
        "f(1)",
        "`a` of `f` takes `context.Context`, but gets `int`",
    ),
    "go constant for a library's type": go(TAKES_INT, 'import "time"\nfunc f(a time.Duration) {}', "f(1)"),
    "go error": go(
        "func f(a string) {}", "func f(a error) {}", 'f("x")', "`a` of `f` takes `error`, but gets `string`"
    ),
    "go callback": go(
        "func f(a func()) {}",
        "func f(a func(int)) {}",
        "f(func() {})",
        "`a` of `f` takes `func(int)`, but gets `func()`",
    ),
    "go callback's names": go("func f(a any) {}", "func f(a func(int, int))  {}", "f(func(x, y int) {})"),
    "go field that is called": go(
        struct("f func()"), struct("f func(int)"), "var t T; t.f()", "`f` takes 1 argument, but gets 0"
    ),
    "go variadic field": go(struct("f func()"), struct("f func(...int)"), "var t T; t.f()"),
    "go twice": (
        {"a.go": HELPER},
        {"b.go": HELPER},
        ["a.go:2 `helper` is also defined in `b.go`", "b.go:2 `helper` is also defined in `a.go`"],
    ),
    "go platforms": ({"a_linux.go": HELPER}, {"a_windows.go": HELPER}, []),
    "go external test": ({"a.go": HELPER}, {"a_test.go": HELPER.replace("m\n", "m_test\n")}, []),
    "ts argument": ts(
        TAKES_STRING, "export function X(a: number) {}", "X('x')", "`a` of `X` takes `number`, but gets `string`"
    ),
    "ts awaited": ts(TAKES_STRING, "export declare function X<T>(): Promise<T>", "const n: number = await X<number>()"),
    "ts wider": ts(TAKES_STRING, "export function X(a: number | string) {}", "X('x')"),
    "ts narrowed union": ts(TAKES_STRING, "export function X(a: number) {}", "export const f = (v: 1 | 'a') => X(v)"),
    "ts string for a length": ts(TAKES_STRING, options("length: number"), "X('x')"),
    "javascript caller": ts(TAKES_STRING, "export function X(a: number) {}", "X('x')", user="b.js"),
    "ts unknown key": ts(options("a?: 1\nb?: 1"), options("a?: 1"), "X({ b: 1 })", "`O` has no field `b`"),
    "ts required key": ts(options("a: 1"), options("a: 1\nb: 1"), "X({ a: 1 })", "`O` requires the field `b`"),
    "ts key made required": ts(options("a?: 1"), options("a: 1"), "X({})", "`O` requires the field `a`"),
    "ts spread": ts(options("a: 1"), options("a: 1\nb: 1"), "X({ ...rest, a: 1 })"),
    "ts index signature": ts(options("b?: 1"), options("a?: 1\n[key: string]: unknown"), "X({ b: 1 })"),
    "ts cast": ts(options("a: 1"), options("a: 1\nb: 1"), "X({ a: 1 } as any)"),
    "jsx": ts(
        options("a: 1", COMPONENT),
        options("a: 1\nb: 1", COMPONENT),
        "const e = <X key='k' a={1} data-id='' />",
        "`O` requires the field `b`",
        user="b.tsx",
    ),
    "ts constant": ts(constant("a: { b: 1 }"), constant("a: { c: 1 }"), "f(X.a.b)", "`a` has no field `b`"),
    "ts constant's method": ts(constant("go() {},\nk: 1"), constant("k: 1"), "X.go()", "`X` has no field `go`"),
    "ts constant with a spread": ts(constant("a: 1"), constant("...rest"), "f(X.a)"),
    "ts destructuring": ts(
        shape("a: 1\nb: 1"), shape("a: 1"), "function f({ a, b = 1 }: X) {}", "`X` has no field `b`"
    ),
    "ts store": ts(shape("a: 1\nb: 1"), shape("a: 1"), "function f(x: X) { x.b = 1 }", "`X` has no field `b`"),
    "ts store after a test": ts(shape("a: 1"), shape("a: 2"), "function f(x: X) { if ('b' in x) x.b = 1 }"),
    "ts comparison": ts(ON_OR_OFF, ON_OR_IDLE, "const f = (x: X) => x === 'off'", "`X` has no value `off`"),
    "ts case": ts(ON_OR_OFF, ON_OR_IDLE, "function f(x: X) { switch (x) { case 'off': } }", "`X` has no value `off`"),
    "ts any string": ts(ON_OR_OFF, "export type X = 'on' | string", "const f = (x: X) => x === 'off'"),
    "ts table": ts(
        ON_OR_OFF,
        f"{ON_OR_OFF} | 'idle'",
        "const t: Record<X, 1> = { on: 1, off: 1 }",
        "the wanted type requires the field `idle`",
    ),
    "ts private": (
        {"a.ts": "export class X {\n  private hide() {}\n}\n"},
        {"b.ts": "import { X } from './a'\nnew X().hide()\n"},
        ["b.ts:2 `X.hide` is private"],
    ),
    "ts enum": ts("export enum X { A, B }", "export enum X { A }", "X.A; X.B", "`X` has no member `B`"),
    "ts twice": twice("a.ts", "export class A {", "  m() {}", "A.m"),
    "java argument": java(
        "void f(String s) {}", "void f(int n) {}", 'a.f("x");', "`n` of `f` takes `int`, but gets `String`"
    ),
    "java widening": java("void f(int n) {}", "void f(long n) {}", "a.f(1);"),
    "java overload": java("void f(int n) {}", "void f(String s) {}\nvoid f(Object o) {}", "a.f(1);"),
    "java result": java(
        "int f() { return 1; }", "long f() { return 1; }", "int n = a.f();", "`n` takes `int`, but gets `long`"
    ),
    "java enum": java("enum E {\nX,\nY\n}", "enum E {\nX\n}", "A.E.X.compareTo(A.E.Y);", "`A.E.Y` is removed"),
    "java exception": java(
        "void f() {}", THROWS, "a.f();", "`f` throws `InterruptedException`, which is neither caught nor declared"
    ),
    "java caught": java("void f() {}", THROWS, "try { a.f(); } catch (Error | Exception e) {}"),
    "java lambda": java("void f() {}", THROWS, "g(() -> a.f()); } void g(Object o) {"),
    "java unchecked": java("void f() {}", "void f() throws IllegalStateException {}", "a.f();"),
    "java not static": java("static void f() {}", "void f() {}", "A.f();", "`f` is not static"),
    "java case": java(
        "enum E { X, Y }\nE e;", "enum E { X }\nE e;", "switch (a.e) { case Y: }", "`E` has no constant `Y`"
    ),
    "java twice": twice("A.java", "package §; class A {", "  void m(int n) {}", "A.m"),
    "c# twice": twice("A.cs", "namespace §; class A {", "  void M(int n) {}", "A.M"),
    "php twice": twice("a.php", "<?php namespace §; class A {", "  function m() {}", "A.m"),
    "named tuple": py(TUPLE, "lng: int", "lon: int", "Item(lng=1)", "`Item` has no field `lng`"),
    "derived dataclass": py(DERIVED, "a: int", "a: int\n    b: int", "Item(1, 2)", "`Item` requires the field `b`"),
    "default": py(DERIVED, "a: int", "a: int\n    b: int = 0", "Item(1, 2)"),
    "model": py(MODEL, "a: int", "a: int\n    b: int", "Item(a=1)", "`Item` requires the field `b`"),
    "model ignores": py(MODEL, "a: int\n    b: int", "a: int", "Item(a=1, b=2)", "?`Item` has no field `b`"),
    "model's attribute": (
        {"a.py": f"{MODEL}\n    a: int\nitem = Item(a=1)\n"},
        {"b.py": "from a import item\nitem.model_dump(); item.a; item.colour\n"},
        ["b.py:2 `Item` has no field `colour`"],
    ),
    "model's alias": py(MODEL, "a: int", "b: int = Field(alias='a')", "Item(a=1)"),
    "typed dictionary": py(DICTIONARY, "a: int", "a: int\n    b: int", "Item(a=1)", "?`Item` requires the field `b`"),
    "python enum": py(ENUM, "ONE = 1\n    TWO = 2", "ONE = 1", "Item.TWO; Item.ONE.name", "`Item.TWO` is removed"),
    "python argument": annotated(
        "(a: str)", "(a: int | None)", "f('x')", "`a` of `f` takes `int | None`, but gets `str`"
    ),
    "python keyword": annotated(
        "(*, a: Other)", "(*, a: Base)", "f(a=Other())", "`a` of `f` takes `Base`, but gets `Other`"
    ),
    "python subclass": annotated("(a: Kid)", "(a: Base)", "f(Kid())"),
    "python number": annotated("(a: int)", "(a: float)", "f(1)"),
    "python rest": annotated("(*a, b: str)", "(*a, b: int)", "f('x', 'y', b=1)"),
    "python result": annotated(
        "() -> str",
        "() -> list[str]",
        "def g() -> str: return f()",
        "the result of `g` takes `str`, but gets `list[str]`",
    ),
    "rust field": rust("pub x: u8,", "pub x: u8,\npub y: u8,", "P { x: 1 }", "`P` requires the field `y`"),
    "rust base": rust("pub x: u8,", "pub x: u8,\npub y: u8,", "P { x: 1, ..base() }"),
    "rust feature": rust("pub x: u8,", "pub x: u8,\n#[cfg(unix)]\npub y: u8,", "P { x: 1 }"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return judge_cases(Repo(tmp_path_factory.mktemp("types")), CASES)


@pytest.mark.parametrize("name", CASES)
def test_rows(rows, name):
    assert rows[name] == CASES[name][2]


@pytest.mark.parametrize(("test", "rows"), [("", 1), ("if (typeof size !== 'string') return", 0)])
def test_a_test_far_above_a_value_may_narrow_it(repo, test, rows):
    padding = "  console.log(1)\n" * 40
    use = f"import {{ take }} from './take'\nfunction go(size: number) {{\n  {test}\n{padding}  take(size)\n}}\n"
    take = "export function take(size: number) {}\n"
    case = {"take.ts": take, "use.ts": use}, {"take.ts": take.replace("number", "string")}
    assert len(judge_cases(repo, {"far": case})["far"]) == rows
