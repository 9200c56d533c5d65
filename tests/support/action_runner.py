"""A stand-in for the Actions runner: a shallow checkout, the variables that action.yml implies, and what came out."""

import contextlib
import io
import json
import os
import re
import resource
import subprocess
import sys
import time
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import yaml

from code_context.action.main import run as run_action
from support.github_artifacts import runtime_token
from support.repos import Repo

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = ".github/workflows/context.yml"

SHOP = {
    "README.md": "# Shop\n\nA small shop that sells things, and bills its customers for them.\n",
    "billing/tax.py": '''
        """Tax rules."""


        def tax_rate(country):
            return 0.2 if country == "uk" else 0.1


        def add_tax(amount, country):
            return amount * (1 + tax_rate(country))
    ''',
    "billing/invoice.py": """
        from billing.tax import add_tax


        def total(lines, country):
            return add_tax(sum(lines), country)
    """,
    "billing/report.py": """
        from billing.invoice import total
        from billing.tax import tax_rate


        def report(lines):
            return total(lines, "uk"), tax_rate("uk")
    """,
    "search/words.py": """
        def split_words(text):
            return text.lower().split()
    """,
    "search/postings.py": """
        from search.words import split_words


        def postings(texts):
            return {word: text for text in texts for word in split_words(text)}
    """,
    "search/query.py": """
        from search.postings import postings
        from search.words import split_words


        def find(texts, query):
            return [postings(texts).get(word) for word in split_words(query)]
    """,
    "tests/test_tax.py": """
        from billing.tax import add_tax


        def test_add_tax():
            assert add_tax(10, "uk") == 12
    """,
}


def edited(path, old, new):
    assert old in SHOP[path]
    return {path: SHOP[path].replace(old, new)}


BREAK = edited("billing/tax.py", "tax_rate", "rate_of_tax")  # billing/report.py:6 still calls it.
HARMLESS = edited("billing/tax.py", "0.2", "0.25")


@dataclass
class Step:
    status: int
    log: str
    outputs: dict
    summary: str
    workspace: Path
    checkout: Repo
    requests: list
    seconds: float

    def json(self, output):
        return json.loads(self.outputs[output])


class Runner:
    """`dev` is a developer's clone of `hosted`. With no `files`, it is the one already at `folder`/dev."""

    def __init__(self, folder, github, files=SHOP):
        self.folder, self.github = folder, github
        self.over_http = True  # Or else `origin` is a path, which takes far fewer processes.
        self.process = None  # The last step that ran as a process.
        self.cpu_seconds = 0.0  # Of that process and those that it started.
        self.dev = Repo(folder / "dev")
        if files:
            self.dev.commit(files, "Open the shop")
        self.hosted = github.add_repository("octo/shop", self.dev.path)
        self.dev.git("remote", "add", "origin", str(self.hosted.path))

    def push(self, branch, files, start=None, message="Change"):
        """One commit on `start`, which is the branch's tip on the remote unless given."""
        self.dev.git("fetch", "-q", "origin", start or branch)
        self.dev.git("checkout", "-q", "--detach", "FETCH_HEAD")
        commit = self.dev.commit(files, message)
        self.dev.git("push", "-q", "--force", "origin", f"HEAD:refs/heads/{branch}")
        return commit

    def open_pull(self, files, branch="feature", **details):
        self.push(branch, files, start="main")
        return self.hosted.open_pull(branch, **details)

    def on_pull(self, pull, action="synchronize", **options):
        payload = {"action": action, "pull_request": pull}
        head = pull["head"]
        run = self.hosted.start_run("pull_request", head["ref"], head["sha"], WORKFLOW, head["repo"]["id"])
        ref = f"refs/pull/{pull['number']}/merge"
        return self.step("pull_request", payload, ref=ref, sha=pull["merge_commit_sha"], run=run, **options)

    def on_push(self, before="0" * 40, ref="refs/heads/main", sha=None, **options):
        sha = sha or self.hosted.git("rev-parse", f"{ref}^{{commit}}")
        return self.step("push", {"ref": ref, "before": before, "after": sha}, ref=ref, sha=sha, **options)

    def on_comment(self, pull, body, login="ada", **options):
        issue = {"number": pull["number"], "pull_request": {"url": "unused"}}
        comment = self.hosted.comment(pull["number"], body, login)
        return self.step("issue_comment", {"action": "created", "issue": issue, "comment": comment}, **options)

    def files_of(self, artifact):
        with zipfile.ZipFile(io.BytesIO(self.hosted.archives[artifact["id"]])) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def check_out(self, sha, folder, filter=None, ssh_key=False):
        """As actions/checkout does: one commit, detached. The options are its inputs."""
        checkout = Repo(folder)
        checkout.git("remote", "add", "origin", f"file://{self.hosted.path}")
        checkout.git("fetch", "-q", "--depth=1", *([f"--filter={filter}"] if filter else []), "origin", sha)
        checkout.git("checkout", "-q", "--detach", sha)
        origin = self.hosted.clone_url if self.over_http else str(self.hosted.path)
        if ssh_key:
            origin = f"git@127.0.0.1:{self.hosted.name}.git"
            checkout.git("config", "core.sshCommand", "false")  # The image has no ssh.
        checkout.git("remote", "set-url", "origin", origin)
        return checkout

    def step(
        self,
        event,
        payload,
        ref="refs/heads/main",
        sha=None,
        run=None,
        process=False,
        prepare=None,
        env=(),
        checkout_with=(),
        **inputs,
    ):
        """`process` runs entrypoint.sh itself; `prepare` may change the checkout first.

        `checkout_with` holds inputs of actions/checkout: path, filter and ssh_key.
        """
        assert inputs.keys() <= ACTION["inputs"].keys()
        sha = sha or self.hosted.git("rev-parse", ref)
        run = run or self.hosted.start_run(event, ref.split("/", 2)[2], sha, WORKFLOW)
        name = f"job-{next(self.github.ids)}"
        workspace, options = self.folder / name, dict(checkout_with)
        checkout = self.check_out(sha, workspace / options.pop("path", ""), **options)
        if prepare:
            prepare(checkout)
        found = _git_state(checkout)
        files = {kind: self.folder / f"{name}.{kind}" for kind in ("event", "output", "summary")}
        for kind, path in files.items():
            path.write_text(json.dumps(self.hosted.payload(**payload)) if kind == "event" else "")
        given = {key: spec.get("default", "") for key, spec in ACTION["inputs"].items()}
        given |= {"github_token": self.github.token(), **inputs}
        variables = {
            **{f"INPUT_{key.upper()}": str(value) for key, value in given.items()},
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(files["event"]),
            "GITHUB_OUTPUT": str(files["output"]),
            "GITHUB_STEP_SUMMARY": str(files["summary"]),
            "GITHUB_WORKSPACE": str(workspace),
            "GITHUB_REPOSITORY": self.hosted.name,
            "GITHUB_SHA": sha,
            "GITHUB_REF": ref,
            "GITHUB_RUN_ID": str(run["id"]),
            "GITHUB_WORKFLOW_REF": f"{self.hosted.name}/{WORKFLOW}@{ref}",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": self.github.url,
            "ACTIONS_RESULTS_URL": f"{self.github.url}/",
            "ACTIONS_RUNTIME_TOKEN": runtime_token(run),
            **dict(env),
        }
        earlier, start = len(self.github.requests), time.perf_counter()
        status, log = _as_process(variables, self) if process else _in_process(variables)
        seconds, requests = time.perf_counter() - start, self.github.requests[earlier:]
        assert not self.github.violations
        outputs = {
            m[1]: m[3] for m in re.finditer(r"^(\w+)<<(\S+)\n(.*?)\n\2$", files["output"].read_text(), re.M | re.S)
        }
        # Later steps use the checkout, and outside the container they see nothing but the workspace.
        assert _git_state(checkout) == found
        assert (workspace / outputs.get("output_dir", "")).resolve().is_relative_to(workspace.resolve())
        return Step(status, log, outputs, files["summary"].read_text(), workspace, checkout, requests, seconds)


def _git_state(checkout):
    git_dir = checkout.path / ".git"
    files = (
        path for path in git_dir.rglob("*") if path.is_file() and git_dir / "code-context/output" not in path.parents
    )
    return {path: (path.stat().st_size, zlib.crc32(path.read_bytes())) for path in files}


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _as_process(variables, runner):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    runner.process = subprocess.Popen(
        [ROOT / "entrypoint.sh"],
        cwd=variables["GITHUB_WORKSPACE"],
        env={**os.environ, "PATH": path, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    with runner.process.stdout as output:
        log = output.read()
    before = children_cpu_seconds()  # A child counts once it is waited for, and the server's have been by now.
    runner.process.wait()
    runner.cpu_seconds = children_cpu_seconds() - before
    return runner.process.returncode, log


def _in_process(variables):
    runner_files = {name: variables[name] for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    with contextlib.redirect_stdout(io.StringIO()) as log, patch.dict(os.environ, runner_files):
        return run_action(variables), log.getvalue()
