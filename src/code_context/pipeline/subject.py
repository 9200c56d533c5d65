"""What a run describes, and what it starts from."""

from dataclasses import dataclass

from code_context.bundles.baseline import Baseline, find_baseline, read_baseline
from code_context.git.worktree import working_commit
from code_context.impact.assess import assess
from code_context.impact.change import Change, read_change
from code_context.impact.model import Impact
from code_context.index.index import Index, build_index
from code_context.index.workspace import Workspace
from code_context.output import OutputFolder
from code_context.pipeline.request import Request


@dataclass(frozen=True)
class Subject:
    request: Request
    output: OutputFolder
    baseline: Baseline
    index: Index  # Of a change, its head side.
    change: Change | None = None
    impact: Impact | None = None


def read_subject(workspace: Workspace, request: Request) -> Subject:
    """Writes nothing, so bad input leaves earlier output as it was."""
    repo = workspace.repo
    output = OutputFolder.of(repo.root, request.output_dir)
    start = repo.commit(request.base or request.head or "HEAD")
    if request.baseline:
        baseline = read_baseline(workspace, request.baseline)
    else:
        baseline = find_baseline(workspace, output, start, is_change=bool(request.base))
    if not request.base:
        commit = start if request.head else working_commit(repo)
        return Subject(request, output, baseline, build_index(workspace, commit, previous=baseline.areas))
    change = read_change(workspace, request.base, request.head, merged=request.merged, previous=baseline.areas)
    with workspace.progress.stage("Assessing the change"):
        return Subject(request, output, baseline, change.head, change, assess(change))
