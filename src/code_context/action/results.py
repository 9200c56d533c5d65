"""What later steps and the run's page get: outputs, annotations and the step summary."""

import os
from collections.abc import Mapping
from pathlib import Path

from actions_toolkit.file_command import prepare_key_value_message

from code_context.action.log import RunnerLog
from code_context.events.host import Outcome
from code_context.publish.check_run import annotations
from code_context.report import markdown

_LOG_ANNOTATIONS = 10  # The runner drops the rest.
_WARNINGS_SHOWN = 20


def report(outcome: Outcome, checkout: Path, variables: Mapping[str, str], log: RunnerLog) -> None:
    if outcome.analysis and (impact := outcome.analysis.impact):
        for each in annotations(impact)[:_LOG_ANNOTATIONS]:
            log.command("warning", each.message, {"file": each.path, "line": each.start_line, "title": each.title})
    # Fenced, so that a remedy's YAML keeps its shape.
    warnings = [markdown.fence(warning[:2000], "text") for warning in log.warnings[:_WARNINGS_SHOWN]]
    summary = markdown.blocks(outcome.summary, "#### Warnings" if warnings else "", *warnings)
    outputs = "\n".join(prepare_key_value_message(name, value) for name, value in _outputs(outcome, checkout).items())
    for variable, text in (("GITHUB_OUTPUT", outputs), ("GITHUB_STEP_SUMMARY", log.scrub(summary))):
        if path := variables.get(variable):
            try:
                with open(path, "a", encoding="utf-8", errors="replace") as file:
                    file.write(text + "\n")
            except OSError as error:
                log.warn(f"Cannot write to {variable}: {error.strerror}.")


def _outputs(outcome: Outcome, checkout: Path) -> dict[str, object]:
    """Lists and tables become JSON, and are always valid for `fromJSON`."""
    analysis = outcome.analysis
    impact, bundles = (analysis.impact, analysis.bundles) if analysis else (None, [])

    def path(name: str = "") -> str:
        # Relative, because the workspace has another path outside the container.
        return os.path.relpath(analysis.output_dir / name, checkout.resolve()) if analysis else ""

    return {
        "status": outcome.status,
        "output_dir": path(),
        "context_path": path("CONTEXT.md"),
        "bundle_paths": [path(bundle.path) for bundle in bundles],
        "result_path": path("analysis_result.json"),
        "comment_path": path("comment.md") if impact else "",
        "areas": [area.id for area in impact.communities] if impact else [],
        "scores": {bundle.area: bundle.score.total for bundle in bundles},
        "tests": [test.path for test in impact.tests] if impact else [],
        "broken": len(impact.broken) if impact else "",
        "artifact_url": outcome.artifact_url,
        "comment_url": outcome.comment_url,
        "commit": outcome.commit,
    }
