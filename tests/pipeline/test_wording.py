"""What index-only pages say, on the shapes of code that real projects have."""

import json
import re

from code_context.index.roles import is_aside
from support.changes import pinned
from support.shop import false_citations

SERVER = """\
export class Server {
  fetch(url: string) {
    return this.#route(url)
  }
  #route(url: string) {
    return url ? this.render(url) : ''
  }
  render(url: string) {
    return url
  }
  toString() {
    return this.describe() || this.render('a') || this.render('b') || this.#route('c')
  }
  describe() {
    return this.render('a') || this.render('b') || this.render('c')
  }
}
"""
RUST = """\
pub fn seek() -> u8 {
    1
}

#[cfg(test)]
mod tests {
    fn finds() {
        crate::b::print();
    }
}
"""


def test_an_area_of_one_file_names_that_file(analyze):
    pages = analyze().pages
    assert "(bundles/BUNDLE.mail.md)**: `mail/send.py`. See `send`" in pages["CONTEXT.md"]
    assert "1 source file (`mail/send.py`)." in pages["bundles/BUNDLE.mail.md"]
    assert "1 recent commit. Most active: " in pages["bundles/BUNDLE.mail.md"]


def test_a_flow_starts_at_what_drives_it_and_names_its_class_once(shop, analyze):
    shop.commit({"web/server.ts": SERVER, **pinned(Web="web/**")})
    (bundle,) = analyze(focus=("web",)).bundles
    assert "- `Server.fetch` calls `#route` (`web/server.ts:3`).\n- `#route` calls `render` (" in bundle.text
    assert 'n2["render"]' in bundle.text
    assert "_route" not in bundle.text
    assert (false_citations(shop, bundle.text), bundle.score.failures) == ([], ())


def test_tests_inside_a_source_file_are_tests_not_users(shop, analyze):
    crate = {"Cargo.toml": '[package]\nname = "x"\n', "src/lib.rs": "mod a;\nmod b;\n"}
    shop.commit({**crate, "src/a.rs": RUST, "src/b.rs": "pub fn print() {}\n", **pinned(A="src/a.rs", B="src/b.rs")})
    analysis = analyze()
    assert "src/b.rs" in analysis.index.graph.links("src/a.rs")
    assert "Tests stand beside the code in `src/a.rs`." in analysis.pages["bundles/BUNDLE.a.md"]
    assert "It relies on" not in analysis.pages["bundles/BUNDLE.a.md"]
    assert "finds" not in analysis.pages["bundles/BUNDLE.a.md"] + analysis.pages["bundles/BUNDLE.b.md"]


def test_a_package_is_described_by_its_manifest_and_placed_at_its_head(shop, analyze):
    shop.commit(
        {
            "web/package.json": json.dumps({"name": "web", "description": "Serves the shop to browsers"}),
            "web/index.ts": "export {}\n",
            "web/http/server.ts": SERVER,
            "web/util.ts": "export {}\n",
            **pinned(Web="web/**"),
        }
    )
    assert "Serves the shop to browsers. `web/` (http/ and util)." in analyze().context


def test_one_large_file_does_not_place_an_area(shop, analyze):
    shop.commit({"web/http/server.ts": SERVER, "web/a.ts": "let a\n", "web/b.ts": "let b\n", **pinned(Web="web/**")})
    assert "`web/` (http/, a and b)." in analyze().context


def test_no_line_only_repeats_a_name_and_only_what_matters_is_counted(shop, analyze):
    shop.commit({"billing/limits.py": "AUTHOR = 1\n\n\ndef cap():\n    pass\n", "billing/tests/data.py": "X = 1\n"})
    page = analyze().pages["bundles/BUNDLE.billing.md"]
    assert "`Document` (`billing/invoice.py:4`)" in page.partition("Also central: ")[2].partition("\n")[0]
    assert not re.search(r"(?m)^ *- `\w+` \(`[^`]+`\)$", page)
    assert " and 1 test file. " in page
    assert "AUTHOR" not in page


def test_the_comment_says_that_a_focus_matched_nothing(shop, analyze, output):
    shop.commit({"mail/more.py": "X = 1\n"})
    assert analyze(base="HEAD~", focus=("zeppelin",)).status == "completed"
    assert "'zeppelin' matches no area" in output()["comment.md"]


def test_a_method_leads_a_file_whose_type_is_declared_elsewhere(shop, analyze):
    run = "package x\n\nfunc (e Engine) Start(n int) {\n" + "\tif n > 0 {\n\t}\n" * 9 + "}\n\nfunc Trim() {}\n"
    shop.commit({"x/engine.go": "package x\n\ntype Engine struct{}\n", "x/work.go": run, **pinned(X="x/**")})
    assert "Start reading at `Engine.Start` (`x/work.go:3`)" in analyze().pages["bundles/BUNDLE.x.md"]


def test_a_module_that_only_wraps_a_class_is_not_where_to_start(shop, analyze):
    source = "module Api\n  module V2\n    class {}\n      def run; end\n    end\n  end\nend\n"
    shop.commit({"x/feeds.rb": source.format("Feeds"), "x/tags.rb": source.format("Tags"), **pinned(X="x/**")})
    page = analyze().pages["bundles/BUNDLE.x.md"]
    assert "Start reading at `Api.V2.Feeds` (`x/feeds.rb:3`) and `Api.V2.Tags` (`x/tags.rb:3`)" in page
    assert not re.search(r"`Api(\.V2)?`", page)


def test_a_large_map_keeps_its_purposes_and_gives_examples_one_line(repo):
    names = [f"department{number}" for number in range(34)]
    body = 'class Records:\n    """Keeps the records of one of the departments of this old firm."""\n'
    files = {f"firm/{name}/{part}.py": body for name in names for part in ("records", "ledger", "archive")}
    examples = {f"examples/{name}/{part}.py": body for name in ("one", "two") for part in range(30)}
    repo.commit({**files, **examples, **pinned(**{name: f"firm/{name}/**" for name in names})})
    repo.run("analyze")
    context = (repo.path / ".code-context/CONTEXT.md").read_text()
    assert len(context) <= 7_000
    assert context.count("Keeps the records of one of the departments") == len(names)
    assert [line[:23] for line in context.split("\n") if "BUNDLE.examples-" in line] == ["- **Supporting code**: "]


def test_left_over_packages_are_not_called_the_core(repo):
    body = "def work():\n    pass\n"
    big = {f"{name}/part{number}.py": body for name in ("engine", "server", "client") for number in range(30)}
    repo.commit({**big, **{f"plugin{letter}/{letter}.py": body for letter in "abcdefghijklmnop"}})
    areas = json.loads(repo.run("graph", "--json").stdout)["communities"]
    assert [area["name"] for area in areas if "plugina/a.py" in area["files"]] == ["Plugina, pluginb and more"]


def test_build_scripts_stand_aside_and_their_namesakes_do_not():
    aside = ["setup.py", "install.sh", "build.rs", "crates/cli/build.rs", "vitest.workspace.mjs"]
    assert list(filter(is_aside, [*aside, "setup.go", "install.rs", "src/build.rs"])) == aside


def test_what_only_its_tests_use_is_no_dependency_of_an_area(shop):
    shop.commit({"billing/test_mail.py": "from mail.send import send\n\nsend(1)\n"})
    rows = {row[0]: row[3:] for line in shop.run("graph").stdout.split("\n") if (row := line.split())}
    assert (rows["Billing"], rows["Store"]) == ([], ["billing"])


def test_every_command_gives_an_area_the_id_of_its_bundle(repo):
    files = {f"{name}/part{number}.py": f"def {name}{number}():\n    pass\n" for name in "abcd" for number in range(5)}
    repo.commit(files)
    repo.run("analyze")
    repo.git("mv", "a", "z")
    repo.run("index")
    summary = json.loads((repo.path / ".code-context/heuristic_summary.json").read_text())
    graph = json.loads(repo.run("graph", "--json").stdout)
    assert [area["id"] for area in summary["areas"]] == [area["id"] for area in graph["communities"]] == list("abcd")


def test_a_long_path_is_not_shortened_to_a_name_that_two_files_share(shop, analyze):
    folder = "deep/" + "package/" * 6
    files = {f"{folder}{path}": "import os\n" for path in ("a/forms.py", "b/forms.py", "b/alone.py")}
    shop.commit({**pinned(Deep="deep/**"), **files})

    page = analyze().pages["bundles/BUNDLE.deep.md"].partition("## Key files")[2].partition("##")[0]

    assert f"`{folder}a/forms.py`" in page and "`forms.py`" not in page and "`alone.py`" in page


def test_a_function_that_calls_its_namesake_in_another_file(repo):
    app = "import lib\n\ndef run():\n    lib.run()\n    lib.stop()\n"
    repo.commit({"app.py": app, "lib.py": "def run():\n    pass\n\ndef stop():\n    pass\n"})
    done = repo.run("analyze")
    assert done.returncode == 0, done.stderr
    pages = "".join(page.read_text() for page in (repo.path / ".code-context" / "bundles").iterdir())
    assert "`run` calls `stop` (`app.py:5`)" in pages
