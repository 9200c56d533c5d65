"""Real temporary repositories, and the product run as a process."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import click

from code_context.git.repository import Repository
from code_context.index.workspace import Workspace
from code_context.settings.index import IndexSettings


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.commits = 0
        self.git("init", "-q", "-b", "main")

    def git(self, *args, **variables):
        # Recent gits start their upkeep in the background, where it would change files under a test.
        command = ["git", "-c", "maintenance.auto=false", *args]
        done = subprocess.run(command, cwd=self.path, env={**os.environ, **variables}, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def write(self, files):
        """Text is dedented, bytes are kept, and None deletes the file."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def commit(self, files=None, message="Change", author="Ada"):
        self.write(files or {})
        self.commits += 1
        date = f"@{1_700_000_000 + self.commits * 86_400} +0000"
        who = {"GIT_AUTHOR_NAME": author, "GIT_AUTHOR_EMAIL": f"{author.lower().replace(' ', '.')}@example.com"}
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date, **who)
        return self.git("rev-parse", "HEAD")

    def workspace(self, use_cache=True, **settings):
        return Workspace(Repository.open(self.path), IndexSettings(**settings), use_cache=use_cache)

    def invoke(self, command, **options):
        """A command in this process, which is quicker and lets its exceptions through."""
        click.Context(command).invoke(command, repo=self.path, **options)

    def run(self, *args, **variables):
        command = [sys.executable, "-I", "-m", "code_context", *map(str, args)]
        return subprocess.run(command, cwd=self.path, env={**os.environ, **variables}, capture_output=True, text=True)
