"""`code-context impact`."""

import os
import sys
from pathlib import Path

import click

from code_context.cli.common import open_workspace, print_json, repo_argument
from code_context.impact.change import read_change

# These take as long to import as a small change takes to parse.
_NEEDED_LATER = (
    "code_context.impact.ranking.survey",
    "code_context.impact.scoped_verdict",
    "code_context.impact.signals.leftovers",
    "code_context.impact.signals.operations",
    "code_context.impact.assess",
    "code_context.impact.breaks.wrong_types",
    "code_context.impact.breaks.missing_modules",
    "code_context.report.impact_text",
    "code_context.index.areas.placement",
    "code_context.index.run_commands",
)


@click.command()
@repo_argument
@click.option("--base", metavar="REF", required=True, help="The branch or commit that the change would be merged into.")
@click.option(
    "--head",
    metavar="REF",
    help="The change's last commit. Without it: the work tree, with new source files that are not ignored.",
)
@click.option(
    "--paths",
    metavar="GLOB",
    multiple=True,
    help="Judge only the edits in this folder or glob. Users elsewhere still count. May be repeated.",
)
@click.option("--json", is_flag=True, help="Print everything as JSON.")
def impact(repo: Path, base: str, head: str | None, paths: tuple[str, ...], json: bool) -> None:
    """Show what a change touches, breaks and reaches. No model is used."""
    workspace = open_workspace(repo, paths=paths or None)
    workspace.needed_later = _NEEDED_LATER
    change = read_change(workspace, base, head)
    from code_context.impact.assess import assess
    from code_context.report.impact_text import render_impact

    found = assess(change)
    if json:
        print_json(found)
    else:
        print(render_impact(found, color=sys.stdout.isatty() and not os.environ.get("NO_COLOR")))
