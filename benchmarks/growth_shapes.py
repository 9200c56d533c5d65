"""Repositories that hold many of one thing, for growth.py. In a pattern, `§` is a number and `¶` the next one."""

from collections.abc import Sequence
from typing import NamedTuple

SHAPES = {}
GO_MODULE = {"go.mod": "module example.com/shop\n"}
DJANGO = {
    "manage.py": "import django\n",
    "shop/__init__.py": "",
    "shop/settings.py": "ROOT_URLCONF = 'shop.urls'\nINSTALLED_APPS = ['shop']\n",
}


class Case(NamedTuple):
    files: dict
    commits: Sequence[dict] = ()  # The last one is the change.
    command: Sequence[str] = ()  # `analyze`, unless given.


def shape(make):
    SHAPES[make.__name__.replace("_", "-")] = make
    return make


def numbered(pattern, number):
    return pattern.replace("§", str(number)).replace("¶", str(number + 1))


def lines(n, pattern):
    return "".join(f"{numbered(pattern, number)}\n" for number in range(n))


def files(n, path, text):
    return {numbered(path, number): f"{numbered(text, number)}\n" for number in range(n)}


def in_one_file(n, path, opening, pattern, closing=""):
    return {path: f"{opening}\n{lines(n, pattern)}{closing}\n"}


def edited(tree, old, new):
    return {path: text.replace(old, new) for path, text in tree.items() if old in text}


def moved(tree, old, new):
    return dict.fromkeys(tree) | {path.replace(old, new): text for path, text in tree.items()}


# The index and the linker


@shape
def barrel(n):
    parts = files(n, "ui/widget§.ts", "export function draw§() {}")
    pages = files(n, "pages/page§.ts", "import { draw§ } from '../ui'\nexport const show§ = () => draw§()")
    index = {"ui/index.ts": lines(n, "export * from './widget§'")}
    return Case(parts | pages | index, [edited(parts, "() {}", "(size: number) {}")])


@shape
def star_imports(n):
    parts = files(n, "kit/part§.py", "import os\n\ndef make§():\n    return len(os.sep)")
    users = files(n, "app/use§.py", "from kit import *\n\ndef use§():\n    return print(make§())")
    return Case(parts | users | {"kit/__init__.py": lines(n, "from .part§ import *")})


@shape
def rust_reexports(n):
    parts = files(n, "src/part§.rs", "use crate::*;\npub fn make§() { make¶(); }")
    root = lines(n, "mod part§;\npub use part§::*;")
    return Case(parts | {"src/lib.rs": root, "Cargo.toml": '[package]\nname = "kit"\n'})


@shape
def c_headers(n):
    headers = files(n, "include/part§.h", "int make§(void);")
    bodies = files(n, "src/part§.c", '#include "all.h"\nint make§(void) { return make¶(); }')
    return Case(headers | bodies | {"include/all.h": lines(n, '#include "part§.h"')})


@shape
def wide_hierarchy(n):
    base = {"shop/Job.java": "package shop;\npublic interface Job {\n  void run();\n}\n"}
    jobs = files(n, "shop/Job§.java", "package shop;\nclass Job§ implements Job {\n  public void run() { }\n}")
    users = files(n, "shop/Queue§.java", "package shop;\nclass Queue§ {\n  void take(Job job) { job.run(); }\n}")
    change = edited(jobs, "{ }", "{ return; }") | edited(base, "run();", "run();\n  void stop();")
    return Case(base | jobs | users, [change])


@shape
def deep_hierarchy(n):
    pattern = "from level¶ import Level¶\n\nclass Level§(Level¶):\n    def run(self):\n        return self.step§()\n"
    tree = files(n // 4, "level§.py", pattern + "\n    def step§(self):\n        return 1")
    return Case(tree, [edited(tree, "return self", "return 1 + self")])


@shape
def go_interfaces(n):
    interface = "package db\n\ntype Reader§ interface {\n\tClose()\n\tRead§()\n}\n\ntype File§ struct{}\n\n"
    tree = files(n, "db/file§.go", interface + "func (f File§) Close() {}\n\nfunc (f File§) Read§() {}")
    return Case(GO_MODULE | tree, [edited(tree, ") Close()", ") Close(now bool)")])


@shape
def go_package(n):
    tree = files(n, "db/query§.go", "package db\n\nfunc init() {}\n\nfunc Query§() { Helper§() }")
    helpers = files(n, "db/helper§.go", "package db\n\nfunc Helper§() {}")
    return Case(GO_MODULE | tree | helpers, [edited(helpers, "Helper", "Assist")])


@shape
def overloads(n):
    types = files(n, "shop/Node§.java", "package shop;\nclass Node§ {\n  void accept(Visitor v) { v.visit(this); }\n}")
    visitor = "package shop;\ninterface Visitor {\n" + lines(n, "  void visit(Node§ node);") + "}\n"
    printer = "package shop;\nclass Printer implements Visitor {\n" + lines(n, "  public void visit(Node§ node) { }")
    tree = types | {"shop/Visitor.java": visitor, "shop/Printer.java": printer + "}\n"}
    return Case(tree, [edited(tree, "{ }", "{ return; }")])


@shape
def namesakes(n):
    tree = files(n, "tools/tool§/main.c", "int setup(void) { return §; }\nint main(void) { return setup(); }")
    tree |= files(n, "jobs/job§.py", "class Job:\n    def run(self):\n        return §\n\nJob().run()")
    return Case(tree, [edited(tree, "def run", "def start")])


@shape
def open_classes(n):
    tree = files(n, "lib/part§.rb", "module Shop\n  class Cart\n    def step§\n      step¶\n    end\n  end\nend")
    tree |= files(n, "src/Part§.cs", "namespace Shop;\npartial class Cart {\n  void Step§() { Step¶(); }\n}")
    return Case(tree)


@shape
def one_class(n):
    methods = lines(n, "    def step§(self):\n        self.seen§ = 1\n        return self.step¶()\n")
    tree = {"machine.py": f"class Machine:\n{methods}"}
    return Case(tree, [edited(tree, "def step", "def stage")])


@shape
def one_file(n):
    tree = {"all.ts": lines(n, "export interface Row§ { id: number }\nexport function load§(row: Row§) { load¶(row) }")}
    tree["main.ts"] = lines(n, "import { load§ } from './all'\nload§({ id: 1 })")
    return Case(tree, [edited(tree, "id: number", "key: number")])


@shape
def call_chain(n):
    tree = files(n, "steps/step§.py", "from steps.step¶ import step¶\n\ndef step§():\n    return step¶()")
    return Case(tree, [edited(tree, "return ", "return 1 + ")])


@shape
def reexport_chain(n):
    tree = files(n // 4, "layer§.ts", "export * from './layer¶'\nexport function run§() {}")
    return Case(tree | files(n // 4, "use§.ts", "import { run§ } from './layer0'\nrun§()"))


@shape
def one_function(n):
    tree = {
        "long.py": "def run(v0):\n" + lines(n, "    v¶ = v§.next()\n    if v¶:\n        last = v¶"),
        "long.ts": "function run(v0) {\n" + lines(n, "  const v¶ = v§.map((x) => x + §)") + "}\n",
        "long.go": "package p\nfunc run(v0 int) {\n" + lines(n, "\tv¶ := v§ + 1") + "}\n",
        "long.rb": "def run(v0)\n" + lines(n, "  v¶ = v§.each { |x| x }") + "end\n",
        "Long.java": "class Long { void run(int v0) {\n" + lines(n, "  int v¶ = v§;") + "} }\n",
    }
    return Case(tree, [edited(tree, "v1", "w1")])


@shape
def one_file_in_each_language(n):
    tree = {
        "all.go": "package p\n" + lines(n, "// Doc.\nfunc (t T) Old§() { t.Old¶() }") + "type T struct{}\n",
        "all.rs": "struct T;\n" + lines(n, "/// Doc.\nimpl T { fn Old§(&self) { self.Old¶() } }"),
        "all.kt": "class K {\n" + lines(n, "  fun Old§() { Old¶() }") + "}\n",
        "all.swift": "class S {}\n" + lines(n, "extension S { func Old§() { Old¶() } }"),
        "all.php": "<?php\nclass P {\n" + lines(n, "  function Old§() { $this->Old¶(); }") + "}\n",
        "all.cs": "class C {\n" + lines(n, "  void Old§() { Old¶(); }") + "}\n",
        "all.cpp": lines(n, "#define M§ §\nint Old§() { return M§; }"),
        "all.rb": "class R\n" + lines(n, "  def old§\n    old¶\n  end") + "end\n",
    }
    return Case(tree, [edited(tree, "Old", "New")])


@shape
def global_usings(n):
    tree = files(n, "src/Part§.cs", "namespace Shop.Area§;\nclass Part§ { public void Run() { new Part¶().Run(); } }")
    tree |= {"src/Usings.cs": lines(n, "global using Shop.Area§;"), "src/Shop.csproj": "<Project></Project>"}
    return Case(tree, [edited(tree, "void Run()", "void Run(int size)")])


@shape
def namespace_imports(n):
    tree = files(n, "part§/Part§.java", "package part§;\npublic class Part§ {}")
    uses = "class Main {\n" + lines(n, "  Part§ part§;") + "}\n"
    return Case(tree | {"Main.java": lines(n, "import part§.*;") + uses})


@shape
def extension_methods(n):
    csharp = "namespace Shop;\nclass Row§ { void Show() { this.Format(); } }\n"
    tree = files(n // 2, "Row§.cs", csharp + "static class Rows§ { public static void Format(this Row§ row) {} }")
    kotlin = "package shop\nclass Row§ {\n  fun show() { this.format() }\n}\nfun Row§.format() {}"
    tree |= files(n // 2, "Row§.kt", kotlin)
    return Case(tree, [edited(tree, "ormat() {}", "ormat(size: Int) {}") | edited(tree, " row)", " row, int size)")])


@shape
def swift_extensions(n):
    extension = "extension Store: Feature§ {\n  func load§() { load¶() }\n}\nprotocol Feature§ {\n  func load§()\n}"
    tree = files(n, "Sources/Shop/Store§.swift", extension)
    return Case(tree | {"Sources/Shop/Store.swift": "class Store {}\n"}, [edited(tree, "func load", "func fetch")])


@shape
def trait_implementations(n):
    part = "use crate::Error;\npub struct Part§;\nimpl From<Part§> for Error { fn from(part: Part§) -> Self {} }\n"
    tree = files(n // 2, "src/part§.rs", part + "pub fn fail() -> Error { Error::from(Part§) }")
    tree |= in_one_file(n // 2, "src/lib.rs", "pub struct Error;", "mod part§;")
    return Case(tree | {"Cargo.toml": '[package]\nname = "kit"\n'}, [edited(tree, "part: ", "it: ")])


@shape
def mixins(n):
    tree = files(
        n // 2, "lib/part§.rb", "module Part§\n  def old§\n    old¶\n  end\nend\nclass Cart\n  include Part§\nend"
    )
    tree |= files(n // 2, "src/Part§.php", "<?php\ntrait Part§ {\n  function old§() { $this->old¶(); }\n}")
    carts = in_one_file(n // 2, "src/Cart.php", "<?php\nclass Cart {", "  use Part§;", "}")
    carts |= in_one_file(n // 2, "use.rb", "", "Cart.new.old§")
    return Case(tree | carts, [edited(tree, "def old", "def new") | edited(tree, "function old", "function new")])


@shape
def wide_unions(n):
    tree = in_one_file(n, "nodes.ts", "", "export class Node§ { old() {} }")
    union = in_one_file(n, "any.ts", "import * as all from './nodes'\nexport type Any =", "  | all.Node§")
    uses = in_one_file(n, "use.ts", "import { Any } from './any'", "export function use§(node: Any) { node.old() }")
    return Case(tree | union | uses, [edited(tree, "old()", "old(size: number)")])


@shape
def dotnet_projects(n):
    reference = '<ProjectReference Include="../Part¶/Part¶.csproj" /><PackageReference Include="Left" Version="1.0" />'
    tree = files(n // 2, "Part§/Part§.csproj", f"<Project><ItemGroup>{reference}</ItemGroup></Project>")
    tree |= files(n // 2, "Part§/Usings.cs", "global using Shop.Part¶;")
    tree |= files(n // 2, "Part§/Job.cs", "namespace Shop.Part§;\nclass Job§ { void Run() { new Job¶().Run(); } }")
    return Case(tree, [edited(tree, '"1.0"', '"2.0"') | edited(tree, "void Run", "void Start")])


@shape
def crates_and_go_modules(n):
    needs = '[dependencies]\npart¶ = { path = "../part¶" }'
    tree = files(n // 2, "crates/part§/Cargo.toml", f'[package]\nname = "part§"\n{needs}')
    tree |= files(n // 2, "crates/part§/src/lib.rs", "pub fn run() { part¶::run(); }\n#[test]\nfn works() { run() }")
    tree |= files(n // 2, "go/part§/go.mod", "module example.com/part§")
    tree |= files(n // 2, "go/part§/run.go", 'package p§\nimport p "example.com/part¶"\nfunc Run() { p.Run() }')
    return Case(tree, [edited(tree, "fn run", "fn start") | edited(tree, "func Run", "func Start")])


@shape
def path_aliases(n):
    aliases = lines(n, '"@part§/*": ["libs/part§/*"],')
    tree = files(n, "libs/part§/run.ts", "import { run¶ } from '@part¶/run'\nexport function run§() { run¶() }")
    tree |= files(n, "libs/part§/tsconfig.json", '{"extends": "../../tsconfig.json"}')
    tree["tsconfig.json"] = '{"compilerOptions": {"baseUrl": ".", "paths": {\n' + aliases + '"@all": ["all"]}}}'
    return Case(tree, [edited(tree, "() {", "(size: number) {")])


@shape
def same_line_symbols(n):
    tree = {
        "names.go": "package p\n" + lines(n, "// Note §") + "var " + lines(n, "Old§, ").replace("\n", "") + "Z int\n"
    }
    tree["table.js"] = "export const table = {\n" + lines(n, "  key§: { run() { return Old§ } },") + "}\n"
    tree["chain.js"] = "builder\n" + lines(n // 4, "  .add(() => Old§)")
    tree["sum.py"] = "def f(x):\n    if x: pass\n" + lines(n, "    elif x == §:\n        y = Old§")
    return Case(GO_MODULE | tree, [edited(tree, "Old", "New")])


# Changes


@shape
def moved_package(n):
    tree = files(n, "old/task§.py", "from old.base import note\n\ndef task§():\n    return note(§)")
    tree["old/base.py"] = "def note(value):\n    return value\n"
    return Case(tree, [moved(tree, "old/", "new/")])


@shape
def moved_imports(n):
    tree = files(n, "old/task§.ts", "export function task§() {}")
    main = {"main.ts": lines(n, "import { task§ } from './old/task§'\ntask§()")}
    return Case(tree | main, [moved(tree, "old/", "new/")])


@shape
def removed_files(n):
    tree = files(n, "lib/task§/index.js", "export function run() { return § }")
    users = files(n, "app/use§.js", "import { run } from '../lib/task§'\nrun()")
    return Case(tree | users, [dict.fromkeys(tree)])


@shape
def removed_names(n):
    library = {"library.py": lines(n, "def load_item§():\n    return §\n")}
    users = files(n, "app/use§.py", "from library import load_item§\n\nload_item§()")
    mentions = {"README.md": lines(n, "Call `load_item§`."), "jobs.yml": lines(n, "job§: library.load_item§")}
    return Case(library | users | mentions, [{"library.py": "VERSION = 2\n"}])


@shape
def broken_calls(n):
    library = {"library.py": "def send(text):\n    return text\n"}
    users = files(n, "tests/test_send§.py", "from library import send\n\ndef test_send§():\n    send(§)")
    users["main.py"] = "from library import send\n" + lines(n, "def use§():\n    send(§)")
    return Case(library | users, [edited(library, "(text)", "(text, to)")])


@shape
def undefined_names(n):
    tree = {"main.py": "import library\n" + lines(n, "def use§():\n    pass"), "library.py": lines(n, "a§ = 1")}
    return Case(tree, [{"main.py": "import library\n" + lines(n, "def use§():\n    library.b§(c§)")}])


@shape
def narrowed_members(n):
    api = {"api/Api.java": "package api;\npublic class Api {\n" + lines(n, "  public void call§() {}") + "}\n"}
    calls = lines(n, "  void use§(Api api) { api.call§(); }")
    user = {"app/App.java": f"package app;\nimport api.Api;\nclass App {{\n{calls}}}\n"}
    return Case(api | user, [edited(api, "public void", "private void")])


@shape
def subclasses_in_one_file(n):
    heirs = lines(n, "class Job§(Job):\n    def run(self):\n        return §\n\ndef use§(job: Job):\n    job.run()\n")
    tree = {"jobs.py": f"class Job:\n    def run(self):\n        pass\n\n{heirs}"}
    return Case(tree, [edited(tree, "def run(self):\n        pass", "def run(self, when):\n        pass")])


@shape
def wide_interface(n):
    interface = {"shop/Api.java": "package shop;\ninterface Api {\n" + lines(n, "  void call§();") + "}\n"}
    methods = lines(n, "  @Override public void call§() {}")
    client = {"shop/Client.java": f"package shop;\nclass Client implements Api {{\n{methods}}}\n"}
    return Case(interface | client, [edited(interface, "call", "send")])


@shape
def missing_modules(n):
    tree = files(n, "src/page§.ts", "export const page§ = 1")
    return Case(tree, [files(n, "src/page§.ts", "import { part } from './part§'\nexport const page§ = part")])


@shape
def moved_folders(n):
    tree = files(n, "old/part§/index.ts", "export function run() { return § }")
    users = files(n, "app/use§.ts", "import * as part from '../old/part§'\npart.run()")
    return Case(tree | users | {"README.md": lines(n, "[Part](old/part§/index.ts)")}, [moved(tree, "old/", "new/")])


@shape
def import_cycles(n):
    tree = files(n, "pair§/left.py", "import pair§.right") | files(n, "pair§/right.py", "VALUE = §")
    return Case(tree, [files(n, "pair§/right.py", "import pair§.left")])


@shape
def code_owners(n):
    tree = files(n, "services/part§/main.py", "def run§():\n    return 1")
    rules = lines(n, "/services/part§/ @team§\n*.kind§ @others§\n/services/**/*§.go @gophers")
    return Case(tree | {"CODEOWNERS": rules}, [edited(tree, "return 1", "return 2")])


@shape
def moved_inits(n):
    tree = files(n, "old/part§.go", "package parts\n\nfunc init() { register(§) }\n\nvar _ = §")
    tree["old/register.go"] = "package parts\n\nfunc register(number int) {}\n"
    return Case(GO_MODULE | tree, [moved(tree, "old/", "new/")])


@shape
def many_hunks(n):
    method = (
        "    def step§(self):\n        size = 1\n        a = size\n        b = a\n        c = b\n        return c\n"
    )
    tests = "from machine import Machine\n" + lines(n, "def test_step§():\n    assert Machine().step§() == 1\n")
    tree = {"machine.py": "class Machine:\n" + lines(n, method), "test_machine.py": tests}
    return Case(tree, [edited(tree, "= 1", "= 2")])


@shape
def enum_cases(n):
    cases = lines(n, "    case Kind.Old§: return §")
    tree = {
        "kind.ts": "export enum Kind {\n" + lines(n, "  Old§,") + "}\n",
        "size.ts": f"import {{ Kind }} from './kind'\nfunction size(kind: Kind) {{\n  switch (kind) {{\n{cases}}} }}\n",
        "Kind.java": "enum Kind {\n" + lines(n, "  Old§,") + "}\n",
        "Size.java": "class Size { int of(Kind k) { switch (k) {\n" + lines(n, "case Old§: return §;") + "} } }\n",
        "src/lib.rs": "mod size;\npub enum Kind {\n" + lines(n, "  Old§,") + "}\n",
        "src/size.rs": "fn size(k: crate::Kind) { match k {\n" + lines(n, "  crate::Kind::Old§ => §,") + "} }\n",
    }
    return Case(tree, [edited(tree, "  Old", "  New")])


@shape
def long_lines(n):
    def row(pattern):
        return lines(n, pattern).replace("\n", " ")

    padding = lines(n, "# Note §")  # Or the files count as minified.
    tree = {
        "library.py": lines(n, "def old_item§(): pass"),
        "main.py": f"{padding}from library import {row('old_item§,')} old_item0\nALL = [{row('old_item§(),')}]\n",
        "README.md": row("`old_item§` [a](docs/§.md)"),
        "page.html": row("<a href=\"{% url 'item§' %}\">{{ row.old_item§ }}</a>"),
    }
    return Case(DJANGO | tree, [edited(tree, "def old_", "def new_")])


@shape
def wide_records(n):
    go = "package shop\n\ntype Row struct {\n" + lines(n, "\tOld§ int") + "}\n"
    tree = {
        "row.go": go,
        "use.go": "package shop\n\nvar row = Row{\n" + lines(n, "\tOld§: §,") + "}\n",
        "row.py": "from dataclasses import dataclass\n@dataclass\nclass Row:\n" + lines(n, "    Old§: int"),
        "use.py": "from row import Row\nRow(\n" + lines(n, "    Old§=§,") + ")\n",
        "row.ts": "export interface Row {\n" + lines(n, "  Old§: number") + "}\n",
        "use.ts": "import { Row } from './row'\nconst row: Row = {\n" + lines(n, "  Old§: §,") + "}\n",
    }
    return Case(GO_MODULE | tree, [edited({p: t for p, t in tree.items() if p.startswith("row")}, "Old", "New")])


@shape
def test_suites(n):
    tree = files(n, "src/part§/index.ts", "export function run() { return § }")
    test = "import { run } from './index'\nimport '../setup'\ndescribe('part', () => { it('runs', () => run()) })"
    tests = files(n, "src/part§/index.test.ts", test) | {"src/setup.ts": "", "package.json": '{"jest": {}}'}
    return Case(tree | tests, [edited(tree, "return", "return 1 +")])


@shape
def fixtures(n):
    conftest = "import pytest\nimport shop\n" + lines(n, "@pytest.fixture\ndef row§(row¶):\n    return shop.load§()\n")
    tree = {"tests/conftest.py": conftest, "shop.py": lines(n, "def load§():\n    return 1\n")}
    tests = files(n, "tests/test_row§.py", "def test_row(row§):\n    assert row§")
    return Case(tree | tests, [edited(tree, "return 1", "return 2") | edited(tree, "def row", "def line")])


@shape
def swift_uses(n):
    store = in_one_file(n, "Shop/Store.swift", "class Store {", "  func old§() {}", "}")
    user = in_one_file(n, "Shop/Use.swift", "", "func use§(store: Store) {\n  store.old§()\n  print(0)\n}")
    return Case(store | user, [edited(store, "func old", "func new") | edited(user, "print(0)", "store.old0()")])


@shape
def kotlin_uses(n):
    store = in_one_file(n, "Store.kt", "package shop\nclass Store {", "  fun old§() {}\n  fun open§() {}", "}")
    uses = "fun use§(store: Store) {\n  store.old§()\n  store.open§()\n  println(0)\n}"
    user = in_one_file(n, "Use.kt", "package shop", uses)
    change = edited(edited(store, "fun old", "fun new"), "fun open", "private fun open")
    return Case(store | user, [change | edited(user, "println(0)", "store.old0()")])


@shape
def kotlin_twins(n):
    tree = files(n // 2, "part§/Store.kt", "package shop.part§\nclass Store {\n  fun old() {}\n}")
    users = files(n // 2, "part§/Use.kt", "package shop.part§\nclass Use {\n  fun use(store: Store) { store.old() }\n}")
    return Case(tree | users, [edited(tree, "fun old", "fun new")])


@shape
def xcode_project(n):
    users = files(n, "Shop/Use§.swift", "func use§(store: Store) { store.old() }")
    project = lines(n, "A§ /* Use§.swift in Sources */ = {isa = PBXBuildFile; fileRef = B§ /* Use§.swift */; };")
    store = {"Shop/Store.swift": "class Store {\n  func old() {}\n}\n", "Shop.xcodeproj/project.pbxproj": project}
    return Case(store | users, [edited(store, "func old", "func new")])


@shape
def changed_forms(n):
    tree = in_one_file(n, "load.py", "", "def load§() -> int:\n    return 1")
    tree |= in_one_file(n, "load.ts", "", "export function load§(): number[] { return [] }")
    users = in_one_file(n, "use.py", "import load", "def use§():\n    return load.load§() + 1")
    users |= in_one_file(n, "use.ts", "import * as all from './load'", "const a§ = all.load§().length")
    return Case(tree | users, [edited(tree, "def ", "async def ") | edited(tree, "number[]", "Promise<number[]>")])


@shape
def wrong_types(n):
    tree = in_one_file(n, "take.py", "", "def take§(a: int):\n    pass")
    tree |= in_one_file(n, "take.ts", "", "export function take§(a: number) {}")
    tree |= in_one_file(n, "take.go", "package shop", "func take§(a int) {}")
    tree |= in_one_file(n, "Take.java", "class Take {", "  static void take§(int a) {}", "}")
    users = in_one_file(n, "use.py", "import take\ndef use():", "    a§ = 1\n    take.take§(a§)")
    opening = "import * as all from './take'\nfunction use() {"
    users |= in_one_file(n, "use.ts", opening, "  const a§ = 1\n  all.take§(a§)", "}")
    users |= in_one_file(n, "use.go", "package shop\nfunc use() {", "\ta§ := 1\n\ttake§(a§)", "}")
    users |= in_one_file(n, "Use.java", "class Use { void use() {", "  int a§ = 1;\n  Take.take§(a§);", "} }")
    change = edited(tree, "a: int", "a: str") | edited(tree, "a: number", "a: string")
    change |= edited(tree, "a int", "a string") | edited(tree, "int a", "String a")
    return Case(GO_MODULE | tree | users, [change])


@shape
def string_unions(n):
    tree = in_one_file(n, "kind.ts", "export type Kind =", "  | 'old§'")
    use = "function is§(kind: Kind) { const other: Kind = 'old§'; return kind === 'old§' }"
    return Case(tree | in_one_file(n, "use.ts", "import { Kind } from './kind'", use), [edited(tree, "old", "new")])


@shape
def missing_members(n):
    def carts(call):
        tree = in_one_file(n, "cart.py", "class Cart:", f"    def add§(self):\n        self.{call}()")
        tree |= in_one_file(n // 4, "cart.ts", "export class Cart {", f"  add§() {{\n    this.{call}()\n  }}", "}")
        return tree | in_one_file(n, "Cart.java", "class Cart {", f"  void add§() {{\n    {call}();\n  }}", "}")

    return Case(carts("add0") | {"main.py": "from cart import Cart\nCart()\n"}, [carts("drop§")])


@shape
def lost_namesakes(n):
    tree = files(n, "part§/store.js", "export function load() {}\nexport class Store { save() {} }")
    users = files(n, "part§/use.js", "import { load, Store } from './store'\nload()\nnew Store().save()")
    others = files(n, "other§/store.js", "export function load() {}\nexport class Store { save() {} }")
    return Case(tree | users | others, [edited(edited(tree, "load", "fetch"), "save", "keep")])


@shape
def outside_bases(n):
    methods = "    def load_old§(self):\n        return §\n    def use§(self):\n        self.load_old§()"
    tree = in_one_file(n, "order.py", "from orm import Model\nclass Order(Model):", methods)
    names = in_one_file(n, "names.py", "", "def old_name§():\n    pass")
    user = in_one_file(n, "use.py", "from names import *\nfrom outside import *", "old_name§()")
    return Case(tree | names | user, [edited(tree, "def load_old", "def load_new") | edited(names, "old_", "new_")])


@shape
def abstract_members(n):
    base = in_one_file(n, "base.py", "from abc import ABC, abstractmethod\nclass Job(ABC):", "    def run§(self): pass")
    base |= in_one_file(n, "job.ts", "export interface Job {", "  run§?(): void", "}")
    heirs = files(n, "job§.py", "from base import Job\nclass Job§(Job):\n    def run§(self): pass\nJob§()")
    heirs |= files(n, "job§.ts", "import { Job } from './job'\nclass Job§ implements Job {\n  run§() {}\n}")
    return Case(base | heirs, [edited(base, "    def ", "    @abstractmethod\n    def ") | edited(base, "?()", "()")])


@shape
def store_actions(n):
    tree = in_one_file(n, "slice.ts", "export const slice = createSlice({", "  act§() { return 1 },", "})")
    users = files(n, "use§.ts", "import { slice } from './slice'\nslice.actions.act§()")
    return Case(tree | users, [edited(tree, "return 1", "return 2")])


@shape
def converted_files(n):
    tree = files(n, "src/Part§.java", "package shop;\nclass Part§ {\n  static void old§() {}\n}")
    users = files(n, "src/Use§.java", "package shop;\nclass Use§ {\n  void use() { Part§.old§(); }\n}")
    scala = files(n, "src/Other§.scala", "package shop\nobject Other§ {\n  def run() = §\n}")
    return Case(tree | users, [dict.fromkeys(tree) | scala])


@shape
def repeated_definitions(n):
    tree = {"a.go": "package shop\n", "b.go": "package shop\n" + lines(n, "func Run§() {}"), "a.php": "<?php\n"}
    change = {"a.go": tree["b.go"], "a.php": "<?php\n" + lines(n, "function run§() {}\nfunction run§() {}")}
    change |= in_one_file(n, "a.ts", "", "export const run§ = 1\nexport const run§ = 2")
    change |= in_one_file(n, "A.cs", "class A {", "  void Run§() {}\n  void Run§() {}", "}")
    change |= in_one_file(n, "A.java", "class A {", "  void run§() {}\n  void run§() {}", "}")
    return Case(GO_MODULE | tree, [change])


@shape
def one_cycle(n):
    ring = files(n, "ring/part§.py", "import ring.part¶\nimport ring.hub")
    hub = {"ring/hub.py": lines(n, "import ring.part§"), "ring/__init__.py": ""}
    return Case(
        ring | {"ring/hub.py": "", "ring/__init__.py": ""}, [hub | edited(ring, "hub", "hub\nimport ring.part0")]
    )


@shape
def published_names(n):
    parts = files(n, "kit/part§.py", "def old§():\n    pass")
    listing = lines(n, "from .part§ import old§") + "__all__ = [\n" + lines(n, "    'old§',") + "]\n"
    tree = parts | {"kit/__init__.py": listing, "pyproject.toml": '[project]\nname = "kit"\nclassifiers = []\n'}
    return Case(tree, [edited(tree, "old", "new")])


# Frameworks and operations


def django_site(n):
    urls = lines(n, "    path('items§/<int:pk>/', views.item§, name='item§'),")
    views = lines(n, "@login_required\ndef item§(request, pk):\n    return render(request, 'shop/item§.html')\n")
    page = "{% extends 'shop/base.html' %}\n<a href=\"{% url 'item§' 1 %}\">{{ item.title }}</a>"
    return (
        DJANGO
        | files(n, "shop/templates/shop/item§.html", page)
        | {
            "shop/templates/shop/base.html": "<html></html>\n",
            "shop/urls.py": f"from django.urls import path\nfrom shop import views\nurlpatterns = [\n{urls}]\n",
            "shop/views.py": f"from django.shortcuts import render\n{views}",
            "shop/tests.py": lines(n, "def test_item§(client):\n    client.get('/items§/1/')\n"),
        }
    )


@shape
def renamed_routes(n):
    tree = django_site(n)
    change = edited(tree, "name='item", "name='product")
    return Case(tree, [edited(change, "path('items", "path('products")])


@shape
def removed_guards(n):
    tree = django_site(n)
    return Case(tree, [edited(tree, "@login_required\n", "")])


@shape
def removed_templates(n):
    tree = django_site(n)
    return Case(tree, [dict.fromkeys(path for path in tree if "/item" in path)])


@shape
def mounted_routers(n):
    router = "const router = require('express').Router()\nrouter.get('/:id', (req, res) => res.send(§))\n"
    tree = files(n, "routes/part§.js", router + "module.exports = router")
    mounts = lines(n, "app.use('/api/part§', require('./routes/part§'))")
    tree["app.js"] = f"const express = require('express')\nconst app = express()\n{mounts}"
    tree["client.js"] = lines(n, "export const load§ = (id) => fetch(`/api/part§/${id}`)")
    return Case(tree, [edited(tree, "router.get", "router.post")])


@shape
def rails_resources(n):
    controller = "class Item§sController < ApplicationController\n  def show\n  end\nend"
    tree = files(n, "app/controllers/item§s_controller.rb", controller)
    tree |= files(n, "app/views/item§s/show.html.erb", "<%= render 'row' %><%= link_to t('.title'), item§_path(1) %>")
    tree |= files(n, "app/views/item§s/_row.html.erb", "<p>§</p>")
    routes = lines(n, "  resources :item§s, only: [:show]")
    tree["config/routes.rb"] = f"Rails.application.routes.draw do\n{routes}end\n"
    return Case(tree, [edited(tree, "resources :item", "resources :product")])


@shape
def one_controller(n):
    actions = lines(n, '  @GetMapping("/items§")\n  String item§() { return "items/page§"; }')
    header = "package shop;\nimport org.springframework.web.bind.annotation.*;\n@Controller\nclass Items {\n"
    tree = files(n, "src/main/resources/templates/items/page§.html", '<a th:href="@{/items¶}">next</a>')
    tree["src/main/java/shop/Items.java"] = f"{header}{actions}}}\n"
    return Case(tree, [edited(tree, '"/items', '"/products')])


@shape
def django_apps(n):
    view = "from django.shortcuts import render\n\ndef index(request):\n    return render(request, 'index.html')"
    urls = "from django.urls import path\nfrom . import views\nurlpatterns = [path('', views.index, name='index')]"
    tree = files(n // 2, "app§/views.py", view) | files(n // 2, "app§/urls.py", urls)
    tree |= files(n // 2, "app§/templates/index.html", "{% url 'app§:index' %}")
    mounts = lines(n // 2, "    path('app§/', include('app§.urls')),")
    tree["shop/urls.py"] = f"from django.urls import include, path\nurlpatterns = [\n{mounts}]\n"
    return Case(DJANGO | tree, [edited(tree, "def index", "def home")])


@shape
def one_file_of_routes(n):
    flask = "from flask import Flask\napp = Flask('a')\n" + lines(n, "@app.get('/old/f§')\ndef view§():\n    pass")
    express = "const app = require('express')()\n" + lines(n, "app.get('/old/e§', auth, (req, res) => res.end())")
    gin = lines(n, '\tr.GET("/old/g§", func(c *gin.Context) {})')
    tree = {
        "app.py": flask,
        "app.js": express,
        "main.go": f'package main\nimport "github.com/gin-gonic/gin"\nfunc main() {{\n\tr := gin.New()\n{gin}}}\n',
        "routes/web.php": "<?php\n" + lines(n, "Route::get('/old/l§', [Shop::class, 'show§'])->name('l§');"),
        "artisan": "",
    }
    links = {"README.md": lines(n, "See `/old/f§` and `/old/e§`.")}
    return Case(GO_MODULE | tree | links, [edited(tree, "/old/", "/new/")])


@shape
def variables(n):
    tree = {
        "config.py": "import os\n" + lines(n, "V§ = os.environ['OLD_KEY_§']"),
        ".env.example": lines(n, "OLD_KEY_§="),
    }
    tree["docker-compose.yml"] = "services:\n  web:\n    environment:\n" + lines(n, "      OLD_KEY_§: x")
    return Case(tree, [edited(tree, "['OLD_", "['NEW_")])


@shape
def migrations(n):
    header = "from django.db import migrations, models\n\nclass Migration(migrations.Migration):\n    operations = "
    old = files(n, "shop/migrations/§_add.py", header + "[migrations.AddField('Item§', 'size§', models.TextField())]")
    new = files(n, "shop/migrations/§_drop.py", header + "[migrations.RemoveField('Item§', 'size§')]")
    classes = lines(n, "class Item§(models.Model):\n    size§ = models.TextField()\n")
    tree = DJANGO | old | {"shop/models.py": f"from django.db import models\n{classes}"}
    return Case(tree, [new | edited(tree, "    size", "    weight")])


@shape
def translation_keys(n):
    tree = {"config/locales/en.yml": "en:\n  shop:\n" + lines(n, "    old_label§: Text §")}
    tree |= files(n, "app/views/shop/page§.html.erb", "<%= t('shop.old_label§') %>")
    return Case(tree, [edited(tree, "    old_label", "    new_label")])


@shape
def packages(n):
    manifest = '{"name": "@shop/part§", "main": "index.js", "dependencies": {"left§": "1.0.0"}}'
    tree = files(n, "packages/part§/package.json", manifest)
    tree |= files(n, "packages/part§/index.js", "import { run¶ } from '@shop/part¶'\nexport function run§() { run¶() }")
    tree |= {"package.json": '{"workspaces": ["packages/*"]}', "CODEOWNERS": lines(n, "/packages/part§/ @team§")}
    return Case(tree, [edited(tree, "1.0.0", "2.0.0")])


@shape
def python_projects(n):
    tree = files(n // 2, "libs/lib§/pyproject.toml", '[project]\nname = "lib§"')
    tree |= files(
        n // 2, "libs/lib§/src/lib§/__init__.py", "import requests\nfrom lib¶ import run¶\ndef run§(): run¶()"
    )
    return Case(tree, [edited(tree, "(): ", "(size): ")])


@shape
def java_modules(n):
    needs = "<dependencies><dependency><artifactId>part¶</artifactId></dependency></dependencies>"
    tree = files(n // 2, "part§/pom.xml", f"<project><artifactId>part§</artifactId>{needs}</project>")
    tree |= files(n // 2, "part§/src/main/java/shop/Util.java", "package shop;\nclass Util { static void run() {} }")
    tree |= files(
        n // 2, "part§/src/main/java/shop/App§.java", "package shop;\nclass App§ { void f() { Util.run(); } }"
    )
    return Case(tree, [edited(tree, "void run", "void start")])


@shape
def vue_components(n):
    script = "<script setup>\nimport Card¶ from './Card¶.vue'\ndefineProps({ title: String })\n</script>\n"
    template = '<template><Card¶ :title="title" /><shop-icon§ />{{ $t("cards.card§") }}</template>'
    tree = files(n // 2, "components/Card§.vue", script + template)
    icons = files(n // 2, "components/ShopIcon§.vue", "<template><i /></template>")
    keys = {
        "locales/en.json": '{"cards": {\n' + lines(n // 2, '"card§": "Card",') + '"last": ""}}',
        "nuxt.config.ts": "",
    }
    change = edited(tree, "{ title", "{ label") | dict.fromkeys(icons) | edited(keys, '\n"card', '\n"tile')
    return Case(tree | icons | keys, [change])


@shape
def blade_components(n):
    parts = files(n // 2, "resources/views/components/card§.blade.php", "<p>{{ __('cards.old§') }}</p>")
    page = "@extends('layout')\n<x-card§ />\n{{ config('shop.old§') }} {{ $row->old§ }}"
    pages = files(n // 2, "resources/views/page§.blade.php", page) | {
        "artisan": "",
        "resources/views/layout.blade.php": "",
    }
    keys = in_one_file(n // 2, "config/shop.php", "<?php return [", "  'old§' => env('KEY_§'),", "];")
    keys |= in_one_file(n // 2, "lang/en/cards.php", "<?php return [", "  'old§' => 'Card',", "];")
    return Case(parts | pages | keys, [moved(parts, "card", "tile") | edited(keys, "old", "new")])


@shape
def android_resources(n):
    strings = in_one_file(n, "app/src/main/res/values/strings.xml", "<resources>", '<string name="old_§">A</string>')
    layouts = files(n // 2, "app/src/main/res/layout/page_§.xml", '<TextView android:text="@string/old_§" />')
    code = in_one_file(n // 2, "app/src/main/java/Main.kt", "", "fun show§() = draw(R.layout.page_§, R.string.old_§)")
    return Case(strings | layouts | code, [edited(strings, "old_", "new_") | moved(layouts, "page_", "screen_")])


@shape
def file_routes(n):
    tree = files(n // 2, "app/old§/[id]/page.tsx", "export default function Page() { return <p>§</p> }")
    tree |= files(n // 2, "app/api/[team]/old§/route.ts", "export function GET() { return § }")
    link = "export const Link§ = () => <a href={`/old§/${id}`} onClick={() => fetch(`/api/${team}/old§`)} />"
    others = files(n // 2, "parts/link§.tsx", link) | {"package.json": '{"dependencies": {"next": "15"}}'}
    return Case(tree | others | {"next.config.js": ""}, [moved(tree, "old", "new")])


@shape
def template_chain(n):
    page = "{% extends 'page¶.html' %}{% block part§ %}{% include 'row.html' %}{% endblock %}"
    tree = files(n, "shop/templates/page§.html", page) | {"shop/templates/row.html": "<p>old</p>"}
    views = in_one_file(n, "shop/views.py", "", "def page§(request):\n    return render(request, 'page§.html')")
    return Case(DJANGO | tree | views, [edited(tree, "old", "new") | edited(tree, "block part", "block piece")])


@shape
def rails_migrations(n):
    header = "class Change§ < ActiveRecord::Migration[7.0]\n  def change\n"
    columns = lines(n, '  create_table "item§s" do |t|\n    t.string "old_size§"\n  end')
    tree = files(n, "app/models/item§.rb", "class Item§ < ApplicationRecord\n  validates :old_size§\nend")
    tree["db/schema.rb"] = f"ActiveRecord::Schema.define do\n{columns}end\n"
    drops = files(n, "db/migrate/§_drop.rb", header + "    rename_column :item§s, :old_size§, :new_size§\n  end\nend")
    return Case(tree, [drops | edited(tree, '"old_', '"new_')])


@shape
def entities(n):
    entity = "package shop;\nimport jakarta.persistence.*;\n@Entity\nclass Item§ {\n  @Id long id;\n  int old§;\n}"
    tree = files(n // 2, "src/main/java/shop/Item§.java", entity)
    steps = in_one_file(n // 2, "db/migration/V1__start.sql", "", "CREATE TABLE item§ (id bigint, old§ int);")
    drops = in_one_file(n // 2, "db/migration/V2__drop.sql", "", "ALTER TABLE item§ DROP COLUMN old§;")
    return Case(tree | steps, [edited(tree, "old", "new") | drops])


@shape
def scattered_variables(n):
    tree = files(n, "jobs/job§.py", "import os\nKEY = os.environ['OLD_KEY_§']\nURL = os.environ['OLD_URL']")
    samples = files(n, "deploy/job§/.env.example", "OLD_KEY_§=\nOLD_URL=")
    return Case(tree | samples, [edited(tree, "OLD_", "NEW_")])


@shape
def many_locales(n):
    tree = files(n // 4, "config/locales/part§/en.yml", "en:\n  part§:\n    old_title: A\n  shared:\n    old_name§: B")
    pages = files(n, "app/views/part§/show.html.erb", "<%= t('part§.old_title') %><%= t(\"shared.#{name}\") %>")
    return Case(tree | pages, [edited(tree, " old_", " new_")])


@shape
def options(n):
    tree = in_one_file(
        n, "cli.py", "import argparse\nparser = argparse.ArgumentParser()", "parser.add_argument('--old-§')"
    )
    uses = {"README.md": lines(n, "    shop --old-§"), "run.sh": lines(n, "python cli.py --old-§")}
    return Case(tree | uses | {"pyproject.toml": '[project]\nname = "shop"\n'}, [edited(tree, "--old", "--new")])


@shape
def dependencies(n):
    tree = {
        "requirements.txt": lines(n, "old§==1.0"),
        "go.mod": "module m\n" + lines(n, "require example.com/old§ v1.0.0"),
    }
    tree |= in_one_file(n, "package.json", '{"dependencies": {', '"old§": "1.0.0",', '"last": "1"}}')
    users = files(n // 2, "use§.py", "import old§") | files(n // 2, "use§.js", "import 'old§'")
    return Case(tree | users, [edited(tree, "old", "new")])


@shape
def workflows_and_images(n):
    job = "  job§:\n    needs: job¶\n    steps:\n      - uses: shop/step§@v1\n      - run: scripts/old§.sh"
    tree = {".github/workflows/ci.yml": "on: push\njobs:\n" + lines(n, job)}
    tree |= files(n // 2, "images/part§/Dockerfile", "FROM python:v1\nCOPY scripts/old§.sh /")
    tree["Makefile"] = lines(n, "task§:\n\tscripts/old§.sh")
    scripts = files(n, "scripts/old§.sh", "echo §")
    return Case(tree | scripts, [edited(tree, "v1", "v2") | moved(scripts, "old", "new")])


# Areas, history, pages and tasks


def separate_folders(n):
    tree = files(n, "topic§/store.py", "class Store§:\n    def load(self, key):\n        return key")
    user = "from topic§.store import Store§\n\ndef serve§():\n    return Store§().load(1)"
    return tree | files(n, "topic§/service.py", user)


@shape
def areas(n):
    tree = separate_folders(n)
    return Case(tree, [edited(tree, "return key", "return key + 1")])


@shape
def commits(n):
    history = [{f"topic{number}/store.py": "A = 1\n", "version.py": f"B = {number}\n"} for number in range(n)]
    return Case(separate_folders(n), history)


@shape
def claims(n):
    sentences = "`serve§` calls `Store§.load` (`topic§/service.py:4`). `Store§` is defined in `topic§/store.py`.\n"
    page = {"page.md": "# Stores\n\n" + lines(n, sentences + "`load` takes `key`. `missing§` is never called.\n")}
    return Case(separate_folders(n) | page, command=["score", "page.md"])


@shape
def claims_on_one_file(n):
    source = "class Store:\n" + lines(n, "    def load_§(self, key): return self.load_¶(key)")
    sentences = (
        "`Store.load_§` (`store.py:¶`) calls `load_¶`. `load_§` has 2 callers. `Store` has the method `save_§`.\n"
    )
    return Case({"store.py": source, "page.md": lines(n, sentences)}, command=["score", "page.md"])


@shape
def long_task(n):
    task = {"task.txt": "Loading fails\n" + lines(n // 4, "topic§/store.py:2 Store§.load")}
    return Case(separate_folders(n) | task, command=["locate", "--task-file", "task.txt"])
