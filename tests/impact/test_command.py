import json

import pytest

from support.changes import APP, LIB, PAIR, propose

RENAME = {"lib.py": LIB.replace("load", "read")}


def test_json_holds_the_documented_fields_and_the_same_bytes_each_time(repo):
    propose(repo, {**PAIR, "test_lib.py": APP}, RENAME)
    first, second = (repo.run("impact", "--base", "main", "--json", PYTHONHASHSEED=seed) for seed in "12")
    assert (first.returncode, first.stdout) == (0, second.stdout)
    found = json.loads(first.stdout)
    assert [(row["name"], row["path"], row["change"]) for row in found["changed_symbols"]] == [
        ("read", "lib.py", "renamed")
    ]
    assert [(row["path"], row["line"], row["name"]) for row in found["broken"]] == [
        ("app.py", 5, "load"),
        ("test_lib.py", 5, "load"),
    ]
    assert {"communities", "dependents", "tests", "companions"} <= found.keys()


def test_uncommitted_edits_count_unless_a_head_is_named(repo):
    repo.commit({"lib.py": LIB, "::error::\x1b[2J.py": APP})
    repo.write(RENAME)
    shown = repo.run("impact", "--base", "main").stdout
    assert "1 call breaks\n  '::error::[2J.py:5'  load is now named read\n" in shown
    assert "\x1b" not in shown
    assert repo.run("impact", "--base", "main", "--head", "HEAD").stdout == "No changes against the base\n"


def test_a_conflict_is_said(repo):
    propose(repo, PAIR, RENAME, base_moves={"lib.py": LIB.replace("load", "fetch")})
    shown = repo.run("impact", "--base", "main").stdout
    assert "conflicts with its base in lib.py, so it was judged against the merge base" in shown
    assert "app.py:5  load is now named read" in shown


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--base", "nowhere"], {}, "'nowhere' is not a commit"),
        (["--base", "main", "--head", "nowhere"], {}, "'nowhere' is not a commit"),
        (["--base", "main"], {"CODE_CONTEXT_MAX_DIFF_FILES": "1"}, "2 files, over the limit of 1"),
    ],
)
def test_bad_input_is_one_line_and_never_no_changes(repo, arguments, variables, cause):
    propose(repo, {}, PAIR)
    done = repo.run("impact", *arguments, "--json", **variables)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_a_blobless_clone_can_merge(repo, tmp_path):
    body = "".join(f"v{number} = {number}\n" for number in range(9))
    propose(repo, {"a.py": body}, {"a.py": body + LIB}, base_moves={"a.py": "import os\n" + body})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "--no-checkout", repo.path.as_uri(), str(tmp_path / "clone"))
    done = repo.run("impact", tmp_path / "clone", "--base", "origin/main", "--head", "topic", "--json")
    assert [(row["name"], row["line"]) for row in json.loads(done.stdout)["changed_symbols"]] == [("load", 10)]
