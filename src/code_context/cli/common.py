"""What the commands share: opening the repository, and the two output streams."""

import os
import sys
from pathlib import Path

import click

from code_context import settings
from code_context.cli.display import JsonLinesProgress, PlainProgress
from code_context.git.repository import Repository
from code_context.index.workspace import Workspace
from code_context.progress import Progress
from code_context.redaction import encode_json
from code_context.settings.index import IndexSettings

repo_argument = click.argument("repo", type=Path, default=".")
output_dir_option = click.option(
    "--output-dir", type=Path, metavar="DIR", help="Where to write, in place of .code-context in the repository."
)
sarif_option = click.option(
    "--sarif",
    metavar="PATH",
    multiple=True,
    help="A scanner's SARIF report, a folder of them or a glob. May be repeated.",
)
quiet_option = click.option("--quiet", is_flag=True, help="Show progress as JSON lines, and nothing else.")


def open_workspace(repo: Path, quiet: bool = False, use_cache: bool = True, **chosen: object) -> Workspace:
    """`chosen` holds flags that stand for fields of IndexSettings."""
    limits = settings.load(IndexSettings, None, **chosen)
    return Workspace(Repository.open(repo), limits, open_progress(quiet), use_cache)


def open_progress(quiet: bool) -> Progress:
    if quiet:
        return JsonLinesProgress()
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return PlainProgress()
    from code_context.cli.live import LiveProgress

    return LiveProgress()


def print_json(value: object) -> None:
    sys.stdout.buffer.write(encode_json(value) + b"\n")
    sys.stdout.buffer.flush()
