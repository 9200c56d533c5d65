"""`code-context index`."""

from pathlib import Path

import click

from code_context.bundles.baseline import read_baseline
from code_context.bundles.output_writer import OutputWriter
from code_context.cli.common import open_workspace, output_dir_option, quiet_option, repo_argument, sarif_option
from code_context.index.index import build_index
from code_context.index.summary import SUMMARY_FILE, summarize
from code_context.index.working import read_working_files
from code_context.output import OutputFolder
from code_context.text import one_line

_NEEDED_LATER = (
    "code_context.index.bridges.routes",
    "code_context.index.bridges.resolve",
    "code_context.index.areas.build",
    "code_context.index.flows",
    "tomllib",
)


@click.command()
@repo_argument
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@output_dir_option
@sarif_option
@quiet_option
def index(repo: Path, no_cache: bool, output_dir: Path | None, sarif: tuple[str, ...], quiet: bool) -> None:
    """Build the index and write heuristic_summary.json."""
    workspace = open_workspace(repo, quiet, use_cache=not no_cache, sarif=sarif or None)
    workspace.needed_later = _NEEDED_LATER
    commit = read_working_files(workspace).commit
    output = OutputFolder.of(workspace.repo.root, output_dir)
    writer = OutputWriter(output, workspace.repo, workspace.progress)
    writer.prepare([SUMMARY_FILE])
    built = build_index(workspace, commit, previous=read_baseline(workspace, output.path).areas)
    with workspace.progress.stage("Summarising"):
        summary = summarize(built)
    writer.write({SUMMARY_FILE: summary.to_json()})
    if not quiet:
        volume = summary.volume
        files = f"{volume.parsed_files:,} of {volume.files:,} parsed, {volume.skipped_files:,} skipped"
        print(f"Files: {files}. Symbols: {volume.symbols:,}. Areas: {len(summary.areas):,}.")
        print(f"Wrote {one_line(str(output.path / SUMMARY_FILE))}")
