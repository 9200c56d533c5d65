"""Build the Dockerfile with buildah, and run the Action in it as GitHub's runner would.

    .venv/bin/python scripts/try_container.py CLONE [--base REF] [--base-image NAME] [--input NAME=VALUE]...

CLONE's commits since REF become a pull request on the tests' loopback GitHub. The container gets a shallow checkout
that another user owns, and the inputs, variables and arguments that action.yml declares. Needs root.
"""

import argparse
import base64
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.github import FakeGitHub  # noqa: E402
from support.github_artifacts import runtime_token  # noqa: E402

IMAGE = "localhost/code-context"
RUNNER_USER = 1001
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def build(base_image):
    start = time.monotonic()
    chosen = ["--build-arg", f"BASE_IMAGE={base_image}"] if base_image else []
    run("buildah", "bud", "--quiet", *chosen, "--file", ROOT / ACTION["runs"]["image"], "--tag", IMAGE, ROOT)
    seconds = time.monotonic() - start
    (image,) = json.loads(run("buildah", "images", "--json", IMAGE))
    print(f"Built in {seconds:.0f} s; {image['size']} unpacked.", flush=True)


def declared(inputs, token):
    """The variables and the command that the runner derives from action.yml."""
    if unknown := inputs.keys() - ACTION["inputs"].keys():
        sys.exit(f"action.yml has no input {', '.join(unknown)}.")
    context = {"github.token": token}

    def evaluate(text):
        return re.sub(r"\$\{\{\s*(.*?)\s*\}\}", lambda found: context[found[1]], str(text))

    given = {name: inputs.get(name, evaluate(spec.get("default", ""))) for name, spec in ACTION["inputs"].items()}
    context |= {f"inputs.{name}": value for name, value in given.items()}
    variables = {f"INPUT_{name.upper()}": value for name, value in given.items()}
    variables |= {name: evaluate(value) for name, value in ACTION["runs"].get("env", {}).items()}
    image = json.loads(run("buildah", "inspect", "--type", "image", IMAGE))["OCIv1"]["config"]
    entrypoint = [ACTION["runs"]["entrypoint"]] if "entrypoint" in ACTION["runs"] else image["Entrypoint"]
    return variables, [*entrypoint, *map(evaluate, ACTION["runs"].get("args", []))]


def open_pull_request(github, token, clone, base, folder):
    """Lay out `folder` as the runner's /github. Returns the repository and the run's variables."""
    hosted = github.add_repository("octo/sample", clone)
    head, base = run("git", "-C", clone, "rev-parse", "HEAD", base).split()
    hosted.git("update-ref", "refs/heads/proposal", head)
    hosted.git("update-ref", "HEAD", base)
    pull = hosted.open_pull("proposal")
    merge, workspace = pull["merge_commit_sha"], folder / "workspace"
    header = f"http.extraHeader=Authorization: Basic {base64.b64encode(f'x:{token}'.encode()).decode()}"
    run("git", "init", "--quiet", workspace)
    run("git", "-C", workspace, "remote", "add", "origin", hosted.clone_url)
    run("git", "-C", workspace, "-c", header, "fetch", "--quiet", "--depth=1", "origin", "refs/pull/1/merge")
    run("git", "-C", workspace, "checkout", "--quiet", merge)
    run("chown", "-R", f"{RUNNER_USER}:{RUNNER_USER}", workspace)
    (folder / "home").mkdir()
    (folder / "event.json").write_text(json.dumps(hosted.payload(action="opened", number=1, pull_request=pull)))
    for name in ("output", "summary"):
        (folder / name).touch()
    started = hosted.start_run("pull_request", "proposal", head)
    return hosted, {
        "HOME": "/github/home",
        "CI": "true",
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": "/github/workspace",
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": "/github/event.json",
        "GITHUB_OUTPUT": "/github/output",
        "GITHUB_STEP_SUMMARY": "/github/summary",
        "GITHUB_REPOSITORY": hosted.name,
        "GITHUB_REPOSITORY_ID": hosted.id,
        "GITHUB_SHA": merge,
        "GITHUB_REF": "refs/pull/1/merge",
        "GITHUB_RUN_ID": started["id"],
        "GITHUB_WORKFLOW_REF": f"{hosted.name}/{started['path']}@refs/pull/1/merge",
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_API_URL": github.url,
        "ACTIONS_RESULTS_URL": github.url,
        "ACTIONS_RUNTIME_TOKEN": runtime_token(started),
    }


def run_in_container(folder, variables, command):
    container = run("buildah", "from", "--pull-never", IMAGE)
    try:
        options = ["--network", "host", "--volume", f"{folder}:/github", "--workingdir", "/github/workspace"]
        options += [f"--env={name}={value}" for name, value in variables.items()]
        start = time.monotonic()
        status = subprocess.run(["buildah", "run", *options, container, "--", *command]).returncode
        print(f"The Action ran for {time.monotonic() - start:.1f} s.")
        return status
    finally:
        run("buildah", "rm", container)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--base", default="HEAD~1")
    parser.add_argument("--base-image", help="a local stand-in for the Dockerfile's base image")
    parser.add_argument("--input", action="append", default=[], metavar="NAME=VALUE")
    options = parser.parse_args()
    build(options.base_image)
    with tempfile.TemporaryDirectory() as scratch, FakeGitHub(Path(scratch, "hosted"), check_schemas=False) as github:
        folder, token = Path(scratch, "github"), github.token()
        hosted, event = open_pull_request(github, token, options.clone, options.base, folder)
        inputs, command = declared(dict(pair.split("=", 1) for pair in options.input), token)
        status = run_in_container(folder, event | inputs, command)
        outputs = set(re.findall(r"^(\w+)(?:<<|=)", (folder / "output").read_text(), re.MULTILINE))
        checks = {
            "exit status 0": status == 0,
            "one comment": len(hosted.comments) == 1,
            "one artifact": len(hosted.artifacts) == 1,
            "a step summary": bool((folder / "summary").read_text()),
            "only declared outputs": {"status"} <= outputs <= ACTION["outputs"].keys(),
            "the workspace keeps its owner": all(
                p.lstat().st_uid == RUNNER_USER for p in folder.glob("workspace/**/*")
            ),
        }
    print(*(comment["body"] for comment in hosted.comments), sep="\n")
    print(*(f"{'ok' if passed else 'FAILED'}: {name}" for name, passed in checks.items()), sep="\n")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
