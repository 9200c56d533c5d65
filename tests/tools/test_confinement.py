import re

import pytest

from code_context.git.readonly import ReadOnlyGit
from code_context.tools import ToolError
from support.repos import Repo

TOKEN = "ghp_" + "a1B2" * 9
FORBIDDEN = re.compile(f"plainhidden|{TOKEN[:12]}|@example.com|untracked-text|side-text|outside-text")


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    """Secrets in the commit, text that is not in it, and configuration that names a program wherever git takes one."""
    folder = tmp_path_factory.mktemp("vault")
    repo = Repo(folder / "repo")
    (folder / "outside.txt").write_text("outside-text\n")
    (repo.path / "link.txt").symlink_to(folder / "outside.txt")
    secret_files = {".env": "A=plainhidden\n", "deploy/Prod.ENV": "plainhidden\n", "old.pem": "plainhidden\n" * 9}
    repo.commit({**secret_files, "app.py": "x = 1\n", ".gitattributes": "* diff=run filter=run\n"})
    repo.git("switch", "-qc", "side")
    repo.commit({"side.txt": "side-text\n"}, "side-text")
    repo.git("switch", "-q", "main")
    app = f'def connect(key="{TOKEN}"):\n    """Ask ada@example.com."""\n'
    edits = {".env": "A=plainhidden2\n", "app.py": app, "old.pem": None, "new.pem": "plainhidden\n" * 9}
    repo.commit(edits, f"Use {TOKEN}\n\nSigned-off-by: Ada <ada@example.com>")
    repo.write({"untracked.txt": "untracked-text\n"})
    for key in (
        "diff.external",
        "diff.run.textconv",
        "diff.run.command",
        "filter.run.smudge",
        "core.pager",
        "pager.log",
    ):
        repo.git("config", key, f"touch {folder / 'ran'}; cat")
    repo.git("config", "format.pretty", "%ae")
    return repo


@pytest.fixture(scope="module")
def guarded(vault, tools_of):
    return tools_of(vault)


@pytest.mark.parametrize(
    ("tool", "argument", "expected"),
    [
        ("read_file", "app.py", 'key="[redacted]"'),
        ("signatures", "app.py", "Ask [e-mail]"),
        ("symbol_context", "connect", "[redacted]"),
        ("search_text", ".", "app.py:1"),
        ("search_text", "plainhidden|-text", "No match"),
        ("search_text", "ghp_a1", "No match"),
        ("search_ranked", "plainhidden ghp", "No passage"),
        ("read_diff", "", "Not served"),
        ("blame", "app.py", "Use [redacted]"),
        ("git", "log -p", "+x = 1"),
        ("git", "git show", "Ada <[e-mail]>"),
        ("git", "show HEAD~1:app.py", "x = 1"),
        ("git", "show --oneline HEAD~1 -- .env deploy", "Change"),
        ("git", "diff", "-x = 1"),
        ("git", "diff -U9 BASE...HEAD -- '*' ':(top).env'", "-x = 1"),
        ("git", "log -S connect", "Use [redacted]"),
        ("git", "log -i --grep 'use\\|fix' --author Ada", "Use [redacted]"),
        ("git", "log -n 1 --stat -- app.py", "app.py | 3"),
        ("git", "shortlog -sn", "2\tAda"),
        ("git", "rev-list --count HEAD", "2"),
    ],
)
def test_answers_hold_nothing_private_and_run_no_program(vault, guarded, tool, argument, expected):
    found = guarded[tool](argument)
    assert expected in found
    assert not FORBIDDEN.search(found)
    assert not (vault.path.parent / "ran").exists()


@pytest.mark.parametrize(
    "search", ["-S ghp_a1", "-Sghp_a2", "-G ghp_a", "--grep ghp_a1", "--grep=ghp_..B", "--author a@e"]
)
def test_a_search_of_history_confirms_no_guess_at_a_secret(guarded, search):
    with pytest.raises(ToolError, match=r"only|not allowed"):
        guarded["git"](f"log {search}")


@pytest.mark.parametrize("tool", ["read_file", "blame", "signatures", "read_diff"])
@pytest.mark.parametrize("path", [".env", "deploy/../.env", "*.env", "../outside.txt", ".git/config", "untracked.txt"])
def test_only_ordinary_files_of_the_commit_are_served(guarded, tool, path):
    with pytest.raises(ToolError):
        guarded[tool](path)


def test_a_link_is_not_followed(guarded):
    with pytest.raises(ToolError, match="cannot be read as text"):
        guarded["read_file"]("link.txt")


@pytest.mark.parametrize(
    "command",
    [
        "",
        "status",
        "config --list",
        "-c core.pager=cat log",
        "log --all",
        "log --output=out.txt",
        "log --format=%ae",
        "log -L1,1:.env",
        "log --follow -p -- app.py",
        "log | head",
        "log 'open",
        "log side",
        "log HEAD..side",
        "log :/side-text",
        "shortlog -se",
        "show --ext-diff",
        "show HEAD:.env",
        "show HEAD~1:./deploy/Prod.ENV/",
        "show HEAD:.env HEAD:app.py",
        "show side:side.txt",
        "diff HEAD:.env HEAD~1:.env",
        "diff --no-index app.py ../outside.txt",
        "diff -- ../outside.txt app.py",
    ],
)
def test_git_refuses(guarded, command):
    with pytest.raises(ToolError):
        guarded["git"](command)


@pytest.mark.parametrize("name", ["HEAD:.env", "HEAD^{tree}", "side"])
def test_git_takes_no_object_id_but_a_commit_in_the_history(vault, guarded, name):
    with pytest.raises(ToolError, match="not a commit in the analysed history"):
        guarded["git"](f"show {vault.git('rev-parse', name)}")


def test_git_is_stopped_at_its_size_limit_between_lines(repo):
    head = repo.commit({"big.txt": "0123456789\n" * 100_000})
    output = ReadOnlyGit(repo.workspace().repo, {"HEAD": head}, 10, lambda name: []).command("show")
    assert not output.complete
    assert len(output.text) <= 200_000
    assert output.text.endswith("+0123456789\n")
