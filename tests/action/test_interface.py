"""action.yml against the code that reads it, and against the page that describes it."""

import re
import subprocess

import pytest

from code_context.action.environment import ActionSettings
from code_context.action.log import RunnerLog
from code_context.errors import UsageError
from code_context.github.origin import connect
from code_context.settings.analysis import AnalysisSettings
from code_context.settings.index import IndexSettings
from code_context.settings.model import ModelSettings
from code_context.settings.publish import PublishSettings
from support.action_runner import ACTION, ROOT


@pytest.mark.parametrize("kind", ["inputs", "outputs"])
def test_the_docs_table_is_action_yml(kind):
    section = (ROOT / "docs/action.md").read_text().partition(f"\n## {kind.title()}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.*) \|$", section, re.M)
    assert rows == [
        (name, spec["description"] + (f" Default: `{spec['default']}`." if "default" in spec else ""))
        for name, spec in ACTION[kind].items()
    ]


def test_every_input_is_read():
    groups = (ActionSettings, AnalysisSettings, IndexSettings, ModelSettings, PublishSettings)
    assert ACTION["inputs"].keys() <= {name for group in groups for name in group.__struct_fields__}


def test_a_branch_is_refused_where_git_would_refuse_it():
    def accepted(name):
        try:
            return PublishSettings(branch=name).branch == name
        except UsageError:
            return False

    names = ["a/b.c", "é", "a@b", "a.locks", "a b", "-a", "a..b", "a/", "a.", "a/.b", "a.lock/b", "a:b", "a*", "HEAD"]
    for name in names:
        verdict = subprocess.run(["git", "check-ref-format", "--branch", name], capture_output=True)
        assert accepted(name) == (verdict.returncode == 0), name
    assert not accepted("refs/heads/context")


def test_other_peoples_text_forms_no_workflow_command(capsys):
    log = RunnerLog()
    log.hide("hunter2")
    text = "::stop-commands::x\r::a::\n  ::add-mask::y ##[error]z hunter2"
    with log.stage(text):
        log.note(text)
        log.warn(text)
        log.team(text, text, text)
    printed = capsys.readouterr().out
    commands = [line.strip().split("::")[1] for line in printed.splitlines() if line.strip().startswith("::")]
    assert commands == ["warning"]
    assert "##[" not in printed
    assert "hunter2" not in printed


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/o/r.js",
        "https://me@github.com/o/r.js.git/",
        "git@github.com:o/r.js.git",
        "ssh://git@ssh.github.com:443/o/r.js",
    ],
)
def test_pull_finds_the_repository_in_any_spelling_of_origin(url):
    github = connect(url, {"GH_TOKEN": "dummy"})
    assert (github.repository, github.api_url) == ("o/r.js", "https://api.github.com")


def test_pull_does_not_offer_the_token_to_a_host_that_only_origin_names():
    with pytest.raises(UsageError, match="GITHUB_API_URL"):
        connect("https://git.example/o/r", {"GH_TOKEN": "dummy"})


def test_a_missing_token_suggests_gh_only_where_it_is_asked(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="gh auth login"):
        connect("https://github.com/o/r", {})
    with pytest.raises(UsageError) as refused:
        connect("https://git.example/o/r", {"GITHUB_API_URL": "https://git.example/api/v3"})
    assert refused.value.remedy == "Set GH_TOKEN to one that may read Actions."
