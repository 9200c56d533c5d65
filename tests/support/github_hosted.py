"""One repository of the loopback GitHub: a real bare remote, and what the API says about it."""

import hashlib
import subprocess


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class Hosted:
    def __init__(self, github, name, source, installation):
        self.github = github
        self.name = name
        self.id = next(github.ids)
        self.installation = installation  # None: the App is not installed.
        self.path = github.folder / f"{name}.git"
        self.clone_url = f"{github.url}/{name}.git"
        self.private = False
        self.permissions = {}  # login: admin, write or read
        self.pulls = {}
        self.comments = []
        self.reviews = []
        self.review_comments = []
        self.check_runs = []
        self.reactions = []
        self.runs = {}
        self.artifacts = []
        self.archives = {}
        options = ("--quiet", "--bare", "--template=", "--config=uploadpack.allowFilter=true")
        subprocess.run(["git", "clone", *options, str(source), str(self.path)], check=True)
        self.default_branch = self.git("symbolic-ref", "--short", "HEAD")

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @property
    def json(self):
        owner, name = self.name.split("/")
        described = {"id": self.id, "name": name, "full_name": self.name, "owner": user(owner), "private": self.private}
        return {**described, "default_branch": self.default_branch, "clone_url": self.clone_url}

    def open_pull(self, branch, base=None, author="ada", fork=False):
        """A fork's branch is named here only until the pull request is open; later heads go to `update_pull`."""
        number = len(self.pulls) + 1
        origin = {"id": self.id + 500_000, "full_name": f"{author}/fork"} if fork else self.json
        self.pulls[number] = {
            "id": next(self.github.ids),
            "number": number,
            "state": "open",
            "user": user(author),
            "html_url": f"{self.github.url}/{self.name}/pull/{number}",
            "head": {"ref": branch, "repo": origin, "label": f"{origin['full_name'].split('/')[0]}:{branch}"},
            "base": {"ref": base or self.default_branch, "repo": self.json},
        }
        pull = self.update_pull(number)
        if fork:
            self.git("branch", "-D", branch)
        return pull

    def update_pull(self, number, head=None):
        """Move refs/pull/N/head and, if it merges cleanly, refs/pull/N/merge, as GitHub does after a push."""
        with self.github.lock:
            pull = self.pulls[number]
            base, head = self.git("rev-parse", pull["base"]["ref"], head or pull["head"]["ref"]).split()
            self.git("update-ref", f"refs/pull/{number}/head", head)
            merge = subprocess.run(
                ["git", "merge-tree", "--write-tree", base, head], cwd=self.path, capture_output=True
            )
            merged = None
            if not merge.returncode:
                identity = ("-c", "user.name=GitHub", "-c", "user.email=noreply@github.com")
                tree = merge.stdout.decode().strip()
                merged = self.git(*identity, "commit-tree", tree, "-p", base, "-p", head, "-m", "Merge")
                self.git("update-ref", f"refs/pull/{number}/merge", merged)
            # New dictionaries, so that a payload made earlier keeps the head that it had.
            ends = {"head": {**pull["head"], "sha": head}, "base": {**pull["base"], "sha": base}}
            self.pulls[number] = {**pull, **ends, "merge_commit_sha": merged}
            return self.pulls[number]

    def merge_pull(self, number):
        pull = self.update_pull(number)
        self.git("update-ref", f"refs/heads/{pull['base']['ref']}", pull["merge_commit_sha"])
        pull["state"] = "closed"
        return pull["merge_commit_sha"]

    def comment(self, number, body, login):
        identifier = next(self.github.ids)
        url = f"{self.github.url}/{self.name}/pull/{number}#issuecomment-{identifier}"
        self.comments.append({"id": identifier, "number": number, "body": body, "user": user(login), "html_url": url})
        return self.comments[-1]

    def comments_on(self, number):
        return [comment for comment in self.comments if comment["number"] == number]

    def payload(self, **fields):
        return {"repository": self.json, "installation": {"id": self.installation}, **fields}

    def start_run(self, event, branch, sha, path=".github/workflows/context.yml", head_repository_id=None):
        run = {"id": next(self.github.ids), "event": event, "head_branch": branch, "head_sha": sha, "path": path}
        self.runs[run["id"]] = {
            **run,
            "repository": self.json,
            "head_repository": {"id": head_repository_id or self.id},
        }
        return self.runs[run["id"]]

    def add_artifact(self, run, name, archive, expires_at=None):
        summary = {key: run[key] for key in ("id", "head_branch", "head_sha")}
        artifact = {
            "id": next(self.github.ids),
            "name": name,
            "expired": False,
            "expires_at": expires_at,
            "size_in_bytes": len(archive),
            "digest": f"sha256:{hashlib.sha256(archive).hexdigest()}",
            "workflow_run": {**summary, "repository_id": self.id, "head_repository_id": run["head_repository"]["id"]},
        }
        self.artifacts.append(artifact)
        self.archives[artifact["id"]] = archive
        return artifact

    def protect(self, branch):
        hook = self.path / "hooks" / "update"
        hook.parent.mkdir(exist_ok=True)
        refusal = "echo 'error: GH006: Protected branch update failed.' >&2; exit 1"
        hook.write_text(f'#!/bin/sh\nif [ "$1" = refs/heads/{branch} ]; then {refusal}; fi\n')
        hook.chmod(0o755)
