"""The script that tries a weak local model, here against the fake server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.model_runs import shop
from support.model_script import Player
from support.model_server import ModelServer, Reply

SCRIPT = Path(__file__).parents[2] / "scripts/try_local_model.py"


@pytest.mark.parametrize(
    ("respond", "status", "code"),
    [(lambda _: Reply("Hm."), "partial", 0), (lambda _: Reply(status=403), "partial", 1), (Player(), "completed", 1)],
)
def test_it_passes_only_for_a_model_that_answers_and_falls_short(repo, respond, status, code):
    with ModelServer(respond) as server:
        variables = server.environment("openai")
        command = [sys.executable, SCRIPT, shop(repo, 1).path, variables["CODE_CONTEXT_BASE_URL"]]
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    assert done.returncode == code
    assert f"{status}: 2 pages" in done.stdout and ", 0 false claims" in done.stdout
