import pytest

from code_context.github import client
from support.action_runner import Runner
from support.github import FakeGitHub


@pytest.fixture
def github(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "pause", lambda attempt: None)
    with FakeGitHub(tmp_path / "github") as server:
        yield server


@pytest.fixture
def runner(tmp_path, github):
    runner = Runner(tmp_path, github)
    runner.over_http = False
    return runner


@pytest.fixture
def over_http(runner):
    """For tests in which git's credentials or the server's faults matter."""
    runner.over_http = True
