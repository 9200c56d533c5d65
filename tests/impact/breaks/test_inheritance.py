"""What a type owes to its ancestors. Each case is its files, the change, and the rows wanted."""

import pytest

from code_context.impact.breaks import unimplemented
from support.breaks import judge_cases
from support.changes import impact_of
from support.repos import Repo


def java(name, text):
    return {f"{name}.java": f"package §;\n{text}\n"}


def store(*members):
    return java("Store", f"interface Store {{ {' '.join(members)} }}")


def disk(header="class Disk implements Store", member="public void put(String key) {}"):
    return java("Disk", f"{header} {{\n  {member}\n}}")


def go(name, text):
    return {"go.mod": "module example.com/§\n", f"{name}.go": f"package m\n{text}\n"}


def go_store(*methods):
    return go(
        "store",
        "type Store interface {\n" + "\n".join(methods) + "\n}\ntype App struct{ s Store }\nfunc use(s Store) {}",
    )


def go_user(body):
    return {**go_store(LOAD), **GO_DISK, **go("user", f"func run() Store {{\n\t{body}\n}}")}


def ts_store(members):
    return {"store.ts": f"export interface Store {{\n{members}\n}}\n"}


def ts_disk(header="class Disk implements Store", member="put(key: string) {}"):
    return {"disk.ts": f"import {{ Store }} from './store'\nexport {header} {{\n  {member}\n}}\n"}


PUT, DROP = "void put(String key);", "void drop();"
OVERRIDE = "@Override public void put(String key) {}"
LACKS_DROP = ["Disk.java:2 `Disk` does not implement `Store.drop`"]
STRAY = "Disk.java:3 `Disk.put` is marked as an override, but overrides nothing"
LOAD = "Load(key string) error"
GO_DISK = go(
    "disk", "type Disk struct{}\nfunc (*Disk) Load(key string) error { return nil }\nfunc New() *Disk { return nil }"
)
GO_PING = go_store(LOAD, "Ping()")
LACKS_PING = ["user.go:3 `Disk` does not implement `Store`: it lacks `Ping`"]
TS_PUT = "put(key: string): void"
PY_STORE = "from abc import ABC, abstractmethod\nclass Store(ABC):\n    size = 1\n"
PY_DISK = {"disk.py": "from store import Store\nclass Disk(Store):\n    name = 1\nDisk()\n"}
PY_DROP = "    @abstractmethod\n    def drop(self): ...\n"
RUST = "pub trait Store {\n    fn put(&self);\n}\nstruct Disk;\nimpl Store for Disk {\n    fn put(&self) {}\n}\n"

CASES = {
    "java interface gains a method": ({**store(PUT), **disk()}, store(PUT, DROP), LACKS_DROP),
    "java default method": ({**store(PUT), **disk()}, store(PUT, "default void drop() {}", "String toString();"), []),
    "java abstract implementer": ({**store(PUT), **disk("abstract class Disk implements Store")}, store(PUT, DROP), []),
    "java subclass of the culprit": (
        {**store(PUT), **disk(), **java("Ssd", "class Ssd extends Disk {}")},
        store(PUT, DROP),
        LACKS_DROP,
    ),
    "java outside interface": (
        {**store(PUT), **disk("class Disk implements Store, Other")},
        store(PUT, DROP),
        LACKS_DROP,
    ),
    "java outside base": (
        {**store(PUT), **disk("class Disk extends Other implements Store")},
        store(PUT, DROP),
        [f"?{LACKS_DROP[0]}"],
    ),
    "java class without a name": (
        {**store(PUT), **java("A", "class A { Store s = new Store() {\n  public void put(String key) {}\n}; }")},
        store(PUT, DROP),
        ["A.java:3 this implementation does not implement `Store.drop`"],
    ),
    "java parameter changes type": (
        {**store(PUT), **disk(member=OVERRIDE)},
        store("void put(java.net.URL key);"),
        ["Disk.java:2 `Disk` implements `Store.put` with other parameters", STRAY],
    ),
    "java parameter becomes generic": (
        {**store(PUT), **disk(member=OVERRIDE)},
        {
            **java("Store", "interface Store<K> { void put(K key); }"),
            **disk("class Disk implements Store<String>", OVERRIDE),
        },
        [],
    ),
    "java overridden method removed": ({**store(PUT), **disk(member=OVERRIDE)}, store(), [STRAY]),
    "java new override of an outside base": (
        {**store(), **disk("class Disk extends Other implements Store", "")},
        disk("class Disk extends Other implements Store", OVERRIDE),
        [],
    ),
    "java fault of old": ({**store(PUT, DROP), **disk()}, disk("final class Disk implements Store"), []),
    "java override throws more": (
        {**store(PUT), **disk()},
        disk(member="public void put(String key) throws java.io.IOException {}"),
        ["Disk.java:3 `Disk.put` throws `java.io.IOException`, which `Store.put` does not allow"],
    ),
    "java override throws less": (
        {**store("void put(String key) throws Exception;"), **disk()},
        disk(member="public void put(String key) throws java.io.IOException, IllegalStateException {}"),
        [],
    ),
    "go result": (go_user("return &Disk{}"), GO_PING, LACKS_PING),
    "go argument": (go_user("d := New(); use(d); return nil"), GO_PING, LACKS_PING),
    "go field": (go_user("return App{s: New()}.s"), GO_PING, LACKS_PING),
    "go assertion": (go_user("var _ Store = (*Disk)(nil); return nil"), GO_PING, LACKS_PING),
    "go type that is never used as one": (go_user("New().Load(``); return nil"), GO_PING, []),
    "go type that embeds it": (
        {**go_user("return &Disk{}"), "disk.go": GO_DISK["disk.go"].replace("struct{}", "struct{ Store }")},
        GO_PING,
        [],
    ),
    "go parameter": (
        go_user("return New()"),
        go_store("Load(key int) error"),
        ["user.go:3 `Disk` does not implement `Store`: its `Load` takes other parameters"],
    ),
    "go method's results": (
        go_user("return New()"),
        {"disk.go": GO_DISK["disk.go"].replace(") error { return", ") (int, error) { return 0,")},
        ["user.go:3 `Disk` does not implement `Store`: its `Load` has other results"],
    ),
    "ts interface gains a field": (
        {**ts_store(TS_PUT), **ts_disk()},
        ts_store(f"{TS_PUT}\nsize: number\nname?: string\nshut?(): void"),
        ["disk.ts:2 `Disk` does not implement `Store.size`"],
    ),
    "ts partial": (
        {**ts_store(TS_PUT), **ts_disk("class Disk implements Partial<Store>")},
        ts_store("size: number"),
        [],
    ),
    "ts fewer parameters": ({**ts_store(TS_PUT), **ts_disk()}, ts_store("put(key: string, b: number): void"), []),
    "ts more parameters": (
        {**ts_store(TS_PUT), **ts_disk()},
        ts_store("put(): void"),
        ["disk.ts:2 `Disk` implements `Store.put` with other parameters"],
    ),
    "ts override": (
        {
            "store.ts": "export class Store {\n  put() {}\n}\n",
            **ts_disk("class Disk extends Store", "override put() {}"),
        },
        {"store.ts": "export class Store {}\n"},
        [STRAY.replace("Disk.java", "disk.ts")],
    ),
    "python abstract method": (
        {"store.py": PY_STORE, **PY_DISK},
        {"store.py": PY_STORE + PY_DROP},
        ["disk.py:4 `Disk` does not implement `Store.drop`"],
    ),
    "python abstract method that nothing enforces": (
        {"store.py": PY_STORE.replace("(ABC)", ""), **PY_DISK},
        {"store.py": PY_STORE.replace("(ABC)", "") + PY_DROP},
        [],
    ),
    "c# interface": (
        {"I.cs": "namespace §;\ninterface IStore {}\n", "D.cs": "namespace §;\nclass Disk : IStore {}\n"},
        {"I.cs": "namespace §;\ninterface IStore { void Drop(); void Keep() {} }\n"},
        ["D.cs:2 `Disk` does not implement `IStore.Drop`"],
    ),
    "php interface": (
        {
            "I.php": "<?php namespace §;\ninterface Store {}\n",
            "D.php": "<?php namespace §;\nclass Disk implements Store {}\n",
        },
        {"I.php": "<?php namespace §;\ninterface Store { function drop(); }\n"},
        ["D.php:2 `Disk` does not implement `Store.drop`"],
    ),
    "rust trait": (
        {"Cargo.toml": '[package]\nname = "§"\n', "src/lib.rs": RUST},
        {"src/lib.rs": RUST.replace("fn put(&self);", "fn put(&self); fn end(&self);")},
        ["src/lib.rs:6 this implementation does not implement `Store.end`"],
    ),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return judge_cases(Repo(tmp_path_factory.mktemp("inheritance")), CASES)


@pytest.mark.parametrize("name", CASES)
def test_rows(rows, name):
    assert rows[name] == CASES[name][2]


def test_past_a_limit_of_unmet_members_the_search_is_cut_short(repo, monkeypatch):
    monkeypatch.setattr(unimplemented, "_MOST_UNMET", 1)
    files = {f"{name}.java": f"class {name} implements Job {{}}\n" for name in "AB"}
    job = "interface Job {\n  void run();\n  void stop();\n}\n"
    impact = impact_of(repo, files | {"Job.java": "interface Job {}\n"}, {"Job.java": job})
    assert ([each.path for each in impact.broken], impact.broken_cut_short) == (["A.java"], True)
