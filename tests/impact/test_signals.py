import json

import pytest

from code_context.impact.codeowners import CodeOwners
from support.changes import APP, LIB, PAIR, impact_of, pinned

EDITED = LIB.replace("return path", "return path or 1")


def reasons(notes):
    return [(note.path, note.line, note.reason) for note in notes]


def test_dependents_are_distinct_and_counted_by_area_and_distance(repo):
    files = {
        **pinned(Core="lib.py", Web="app.py", Tool="cli.py"),
        "lib.py": LIB,
        "app.py": APP.replace("load('x')", "load('x') + load('y')"),
        "cli.py": "from app import run\n\ndef main():\n    run()\n",
        "test_lib.py": "import lib\n\ndef test_load():\n    lib.load(1)\n",
    }
    impact = impact_of(repo, files, {"lib.py": EDITED})
    assert [(each.name, each.path, each.line, each.distance) for each in impact.dependents] == [
        ("run", "app.py", 5, 1),
        ("test_load", "test_lib.py", 4, 1),
        ("main", "cli.py", 4, 2),
    ]
    assert [(area.name, area.direct, area.indirect) for area in impact.reach.areas] == [("Web", 1, 0), ("Tool", 0, 1)]
    assert [(area.name, area.dependents) for area in impact.communities] == [("Core", 1)]
    assert not impact.reach.lower_bound


def test_an_override_reaches_the_callers_of_its_base_but_not_its_siblings(repo):
    child = "from base import Store\nclass {}(Store):\n    def put(self):\n        return {}\n"
    files = {
        "base.py": "class Store:\n    def put(self):\n        pass\n",
        "disk.py": child.format("Disk", 1),
        "tape.py": child.format("Tape", 1),
        "app.py": "from base import Store\ndef save(store: Store):\n    store.put()\ndef guess(x):\n    x.put()\n",
    }
    impact = impact_of(repo, files, {"disk.py": child.format("Disk", 2)})
    assert [each.name for each in impact.dependents] == ["save"]
    assert (impact.reach.unfollowed, impact.reach.lower_bound) == (1, True)


def test_an_override_in_a_test_reaches_no_caller_of_its_base(repo):
    base = "class Base:\n    def put(self):\n        pass\n\ndef save(store: Base):\n    store.put()\n"
    fake = "from lib import Base\nclass Fake(Base):\n    def put(self):\n        return 1\n"
    impact = impact_of(repo, {"lib.py": base, "test_a.py": fake}, {"test_a.py": fake.replace("1", "2")})
    assert impact.dependents == []


def test_a_constructor_reaches_those_who_make_instances(repo):
    store = "class Store:\n    def __init__(self):\n        print({})\n"
    app = "from lib import Store\ndef make():\n    return Store()\ndef take(store: Store):\n    pass\n"
    impact = impact_of(repo, {"lib.py": store.format(1), "app.py": app}, {"lib.py": store.format(2)})
    assert [each.name for each in impact.dependents] == ["make"]


def test_a_deletion_counts_for_its_area_and_its_surviving_callers(repo):
    impact = impact_of(repo, {**PAIR, **pinned(Core="lib.py", Web="app.py")}, {"lib.py": None})
    assert [(area.name, area.dependents) for area in impact.communities] == [("Core", 1)]
    assert [(each.name, each.commit) for each in impact.changed_symbols] == [("load", impact.base)]


def test_flows_that_run_through_the_change(repo):
    main = 'from app import run\ndef main():\n    run()\nif __name__ == "__main__":\n    main()\n'
    assert len(impact_of(repo, {**PAIR, "cli.py": main}, {"lib.py": EDITED}).reach.flows) == 1


def test_public_api_is_listed_apart(repo):
    before = "def a(x): return 1\ndef b(x): return 2\ndef _c(x): return 3\ndef d(x): return 4\ndef e(x): return 5\n"
    after = "def a(x, y): return 1\ndef d(x): return 40\ndef f(x): return 5\ne = f\n"
    impact = impact_of(repo, {"lib.py": before}, {"lib.py": after})
    assert [(each.name, each.reason) for each in impact.api] == [("a", "now requires `y`"), ("b", "removed")]


def test_a_move_that_callers_cannot_notice_is_no_api_change(repo):
    go, keep = "package m\nfunc Load() {}\n", "def keep():\n    return 1\n"
    files = {"lib.py": LIB + keep, "disk.py": "size = 1\n", "a.go": go + "func Keep() {}\n", "b.go": "package m\n"}
    python = {"lib.py": f"from disk import load\n{keep}", "disk.py": f"size = 1\n{LIB}"}
    impact = impact_of(repo, files, {**python, "a.go": "package m\nfunc Keep() {}\n", "b.go": go})
    assert ([each.change for each in impact.changed_symbols], impact.api) == (["moved", "moved"], [])


def test_a_removed_method_may_live_on_in_an_outside_base(repo):
    store = "from vendor import Base\nclass Store(Base):\n    size = 1\n"
    impact = impact_of(repo, {"lib.py": store + "    def get(self):\n        pass\n"}, {"lib.py": store})
    assert [(each.name, each.reason) for each in impact.api] == [("Store.get", "removed, unless inherited")]


def test_a_new_cycle_and_a_new_dependency_between_areas(repo):
    files = {**PAIR, **pinned(Core="lib.py", Web="app.py")}
    assert reasons(impact_of(repo, files, {"lib.py": f"from app import run\n{LIB}"}).drift) == [
        ("lib.py", 1, "new import cycle `lib.py` → `app.py` → `lib.py`"),
        ("lib.py", 1, "Core now depends on Web, which already depends on it"),
    ]


def test_one_more_link_of_a_known_kind_is_no_drift(repo):
    files = {**PAIR, "lib.py": f"from app import run\n{LIB}", **pinned(Core="lib.py", Web="app*.py")}
    assert impact_of(repo, files, {"app2.py": APP, "app.py": "import app2\n" + APP}).drift == []


def test_findings_count_on_changed_lines_only(repo, tmp_path):
    def result(line):
        place = {"physicalLocation": {"artifactLocation": {"uri": "a.js"}, "region": {"startLine": line}}}
        return {"ruleId": "R1", "level": "error", "message": {"text": f"Key ghp_{'a1' * 18}"}, "locations": [place]}

    report = tmp_path / "scan.sarif"
    report.write_text(json.dumps({"runs": [{"tool": {"driver": {"name": "scan"}}, "results": [result(1), result(2)]}]}))
    impact = impact_of(repo, {"a.js": "old()\n"}, {"a.js": "old()\nfresh()\n"}, sarif=(str(report),))
    assert reasons(impact.care) == [("a.js", 2, "scan R1, high: Key [redacted]")]


def test_a_jump_in_complexity(repo):
    branches = "".join(f"    if path == {number}:\n        return 1\n" for number in range(15))
    impact = impact_of(repo, PAIR, {"lib.py": f"def load(path):\n{branches}"})
    assert reasons(impact.care) == [("lib.py", 1, "`load` goes from complexity 1 to 16")]


def test_changed_dependencies_but_not_those_of_a_manifest_that_stopped_parsing(repo):
    def package(**versions):
        return json.dumps({"devDependencies": versions}, indent=1)

    files = {"package.json": package(a="1", b="1", c="1"), "web/package.json": package(a="1")}
    impact = impact_of(repo, files, {"package.json": package(a="1", b="2", d="1"), "web/package.json": "{"})
    assert reasons(impact.care) == [("package.json", 5, "dependencies `d` added, `c` removed and `b` `1` → `2`")]


def test_a_moved_submodule(repo):
    (repo.path / "vendor").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    repo.commit()
    repo.git("update-index", "--cacheinfo", f"160000,{'2' * 40},vendor")
    repo.git("commit", "-qm", "Move")
    impact = json.loads(repo.run("impact", "--base", "HEAD^", "--head", "HEAD", "--json").stdout)
    assert [note["reason"] for note in impact["care"]] == ["a submodule moves from `11111111` to `22222222`"]


def test_a_hotspot_and_those_who_know_it(repo):
    for number, author in enumerate(["Ada"] * 5 + ["grace@example.com"] * 4 + ["Lin"]):
        repo.commit(
            {"lib.py": LIB.replace("return path", f"return {number}")}, "Fix it" if number < 2 else "Go", author
        )
    owners = {".github/CODEOWNERS": "* @org/all\n*.py @org/python lead@example.com\n"}
    impact = impact_of(repo, owners, {"lib.py": LIB, ".github/CODEOWNERS": "* @stranger\n"})
    assert reasons(impact.care) == [("lib.py", 0, "a hotspot, with 2 fixes among its 10 commits of the past year")]
    assert [(each.name, each.reason) for each in impact.experts] == [
        ("org/all", "code owner of 1 of the 2 files"),
        ("org/python", "code owner of 1 of the 2 files"),
        ("grace", "4 of 10 recent commits"),
    ]


RULES = """\
# Comment
*            @all
*.js         @js   # not @this
/build/logs/ @logs
docs/*       @docs
apps/\t@apps
/apps/open
**/gen       @gen @org/team
my\\ notes/  @notes
!*.js        @never
[Section]    @never
broken\\
"""


@pytest.mark.parametrize("text", [RULES, RULES.replace("\n", "\r\n"), RULES.replace("\n", "  \n\n  ")])
def test_codeowners_follows_githubs_rules(text):
    wanted = {
        "a.py": ("all",),
        "x/a.js": ("js",),
        "A.JS": ("all",),
        "build/logs/deep/a": ("logs",),
        "x/build/logs/a": ("all",),
        "docs/a.md": ("docs",),
        "docs/deep/a.md": ("all",),
        "x/apps/a.js": ("apps",),
        "apps/open/a": (),
        "x/y/gen/a": ("gen", "org/team"),
        "my notes/a": ("notes",),
        "S": ("all",),
    }
    assert {path: CodeOwners(text).owners(path) for path in wanted} == wanted


def test_codeowners_saved_with_a_byte_order_mark(repo):
    impact = impact_of(repo, {**PAIR, "docs/CODEOWNERS": b"\xef\xbb\xbf*.py @ada\r\n"}, {"lib.py": EDITED})
    assert [each.name for each in impact.experts] == ["ada"]


def test_files_come_in_reading_order(repo):
    change = {"README.md": "a\n", "setup.cfg": "a\n", "test_app.py": APP, "app.py": APP, "lib.py": LIB}
    order = [file.path for file in impact_of(repo, {}, change).files]
    assert order == ["lib.py", "app.py", "test_app.py", "setup.cfg", "README.md"]


def test_a_method_of_a_private_type_is_no_api_unless_a_type_embeds_it(repo):
    types = "package m\ntype pool struct{}\ntype base struct{}\ntype Client struct{ base }\n"
    methods = "package m\nfunc (p *pool) Close() {}\nfunc (b base) Name() {}\nfunc (c Client) Get() {}\n"
    files = {"go.mod": "module m\n", "types.go": types + "func (p pool) Size() {}\n", "methods.go": methods}
    impact = impact_of(repo, files, {"types.go": types, "methods.go": "package m\n"})
    assert sorted(each.name for each in impact.api) == ["Client.Get", "base.Name"]
