"""What the Action adds to `analyze` on a pull request, from a restored baseline and a checkout of depth one.

    python benchmarks/action_overhead.py CLONE FILE...

The pull request appends a line to each FILE. GitHub is the tests' loopback server, so there is no network delay, but
the server's own work, such as packing the history, runs on this machine and is counted.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.action_runner import Runner
from support.github import FakeGitHub


def measure(clone: Path, paths: list[str], rounds: int, folder: Path) -> None:
    subprocess.run(["git", "clone", "-q", "-o", "source", clone, folder / "dev"], check=True)
    subprocess.run(["git", "checkout", "-q", "-B", "main"], cwd=folder / "dev", check=True)
    with FakeGitHub(folder / "github", check_schemas=False) as github:
        runner = Runner(folder, github, files=None)
        dev = runner.dev
        runner.hosted.git("repack", "-adbq")  # GitHub serves from packs with bitmaps.
        runner.on_push(process=True)
        dev.run("analyze")
        warm = [dev.path / ".git/code-context", dev.path / ".code-context"]
        saved = [shutil.move(path, folder / f"saved-{number}") for number, path in enumerate(warm)]
        pull = runner.open_pull({path: (dev.path / path).read_bytes() + b"\nadded = 1\n" for path in paths})
        action, analyze = [], []
        for _ in range(rounds):
            step = runner.on_pull(pull, process=True)
            assert step.outputs["status"] == "completed" and "Starting from the artifact" in step.log, step.log
            action.append(step.seconds)
            shutil.rmtree(step.checkout.path)
            for source, target in zip(saved, warm, strict=True):
                shutil.rmtree(target, ignore_errors=True)
                shutil.copytree(source, target)
            start = time.perf_counter()
            dev.run("analyze", "--base", "main", "--head", "HEAD").check_returncode()
            analyze.append(time.perf_counter() - start)
        requests = [request for request in step.requests if ".git/" not in request.path]
        print(f"Action {statistics.median(action):.2f} s, analyze {statistics.median(analyze):.2f} s (medians)")
        print(f"{sum(each.is_rest for each in requests)} REST requests, {len(requests)} with the artifact service's")
        print(f"Baseline artifact {runner.hosted.artifacts[0]['size_in_bytes'] / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(given.clone, given.files, given.rounds, Path(scratch))
