"""What each event of the Action, `pull` and each job of the App costs on a clone, first and repeated.

    python benchmarks/action_overhead.py CLONE FILE... [--only artifact commit app] [--latency 0.1]

Each change adds a line in the middle of each FILE. The Action starts from a checkout of depth one. GitHub is the tests'
loopback server: its own work, such as packing the history, counts in the seconds and not in the CPU time.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.action_runner import Runner, children_cpu_seconds
from support.app import Organisation, command_event, pull_event, push_event
from support.repos import Repo

ROW = "{:<44} {:>7} {:>6} {:>5} {:>4} {:>8} {:>8} {:>7}"
HEADER = ROW.format("", "seconds", "CPU", "REST", "git", "storage", "MB down", "MB up")


def show(title, seconds, cpu_seconds, requests):
    rest, git = sum(each.is_rest for each in requests), sum(".git/" in each.path for each in requests)
    down, up = sum(each.reply_bytes for each in requests) / 1e6, sum(len(each.raw) for each in requests) / 1e6
    counts = (rest, git, len(requests) - rest - git)
    print(ROW.format(title, f"{seconds:.2f}", f"{cpu_seconds:.2f}", *counts, f"{down:.2f}", f"{up:.2f}"), flush=True)


class BenchmarkRunner(Runner):
    """Keeps one checkout for each commit. Making it is no part of what is measured, and takes longer."""

    def check_out(self, sha, folder):
        kept = self.folder / f"checkout-{sha}"
        if not kept.exists():
            super().check_out(sha, kept)
        shutil.rmtree(kept / ".git/code-context", ignore_errors=True)
        folder.symlink_to(kept)
        checkout = Repo(kept)
        checkout.git("clean", "-qfdx")
        return checkout


class Benchmark:
    def __init__(self, org, paths):
        self.org, self.paths = org, paths
        self.runner = BenchmarkRunner(org.folder, org.github, files=None)
        self.dev, self.hosted = self.runner.dev, self.runner.hosted
        self.hosted.permissions["ada"] = "write"

    def change(self, branch, start=None):
        """Returns the commit that it follows."""
        before = self.hosted.git("rev-parse", start or branch)
        files = {}
        for path in self.paths:
            lines = self.hosted.git("show", f"{before}:{path}").split("\n")
            lines.insert(len(lines) // 2, "")
            files[path] = "\n".join([*lines, ""]).encode()
        self.runner.push(branch, files, start)
        return before

    def open_pull(self, branch):
        self.change(branch, start="main")
        return self.hosted.open_pull(branch)

    def push_to(self, pull):
        self.change(pull["head"]["ref"])
        return self.hosted.update_pull(pull["number"])

    def step(self, title, event, *arguments, status="completed", **inputs):
        step = event(*arguments, process=True, **inputs)
        assert step.outputs["status"] == status, step.log
        assert ("Starting from nothing" in step.log) == ("no baseline" in title), step.log
        show(title, step.seconds, self.runner.cpu_seconds, step.requests)

    @contextmanager
    def timed(self, title, cpu_seconds=children_cpu_seconds):
        requests = self.org.github.requests
        earlier, cpu_before, start = len(requests), cpu_seconds(), time.perf_counter()
        yield
        show(title, time.perf_counter() - start, cpu_seconds() - cpu_before, requests[earlier:])

    def command(self, title, *arguments, **variables):
        with self.timed(title):
            done = self.dev.run(*arguments, **variables)
        assert done.returncode == 0, done.stderr

    def artifact(self):
        runner, pull = self.runner, self.open_pull("artifact")
        self.step("Pull request, no baseline", runner.on_pull, pull, "opened")
        self.step("Push, no baseline", runner.on_push)
        self.hosted.comments.clear()
        self.step("Pull request opened", runner.on_pull, pull, "opened")
        pull = self.push_to(pull)
        self.step("Pull request synchronized", runner.on_pull, pull)
        self.step("Comment command", runner.on_comment, pull, "/context")
        self.step("Pull request closed", runner.on_pull, pull, "closed", status="skipped")
        output = ("--output-dir", self.org.folder / "output")
        self.dev.run("analyze", "--head", "origin/main", *output).check_returncode()
        self.command("`analyze --base` of that change, base cached", "analyze", "--base", "origin/main", *output)
        self.step("Push", runner.on_push, self.change("main"))
        self.step("Pull request after that push", runner.on_pull, self.open_pull("later"), "opened")
        github = self.org.github
        reach = {"GITHUB_API_URL": github.url, "GITHUB_REPOSITORY": self.hosted.name, "GH_TOKEN": github.token()}
        self.command("`pull`", "pull", *output, **reach)

    def commit(self):
        runner = self.runner
        self.hosted.artifacts.clear()
        self.step("Push that commits, no baseline", runner.on_push, publish="commit")
        self.step("Push that commits", runner.on_push, self.change("main"), publish="commit")
        pull = self.open_pull("commit")
        self.step("Pull request, committed bundles", runner.on_pull, pull, "opened", publish="commit")

    def app(self):
        server = self.org.serve()
        server.wait("listening")

        def jobs_cpu_seconds():
            fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
            return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

        def job(title, delivery, status="completed"):
            with self.timed(f"App: {title}", jobs_cpu_seconds):
                ended = server.run(*delivery)
            assert ended.get("status") == status, server.output

        job("push, no clone", push_event(self.hosted))
        self.change("main")
        job("push", push_event(self.hosted))
        pull = self.open_pull("app")
        job("pull request opened", pull_event(self.hosted, pull, "opened"))
        pull = self.push_to(pull)
        job("pull request synchronized", pull_event(self.hosted, pull))
        job("the same commit again", pull_event(self.hosted, pull), "skipped")
        job("comment command", command_event(self.hosted, pull["number"], "/context", "ada"))


def main():
    parts = ["artifact", "commit", "app"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--latency", type=float, default=0, help="seconds that the server waits before each answer")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Organisation(folder, check_schemas=False) as org:
        subprocess.run(["git", "clone", "-q", "-o", "source", given.clone, org.folder / "dev"], check=True)
        subprocess.run(["git", "checkout", "-q", "-B", "main"], cwd=org.folder / "dev", check=True)
        for method in ("GET", "POST", "PATCH", "PUT"):
            org.github.fail(method, "", times=math.inf, before=lambda: time.sleep(given.latency))
        benchmark = Benchmark(org, given.files)
        print(HEADER)
        for part in given.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
