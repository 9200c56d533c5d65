"""One run of the Action."""

import traceback
from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from code_context import pipeline
from code_context.action.checkout import choose_output, left_to_owner, open_checkout
from code_context.action.environment import ActionSettings, Environment
from code_context.action.log import RunnerLog
from code_context.action.results import report
from code_context.errors import CodeContextError
from code_context.events.handler import carry_out, skip
from code_context.events.host import Host, Outcome
from code_context.events.jobs import Ignored, RefreshJob
from code_context.events.resolve import Target, resolve
from code_context.git.remote import with_token
from code_context.index.workspace import Workspace
from code_context.report import markdown
from code_context.settings.analysis import AnalysisSettings
from code_context.settings.index import IndexSettings
from code_context.settings.model import ModelSettings
from code_context.settings.publish import PublishSettings


def run(variables: Mapping[str, str]) -> int:
    """Returns the exit status. Nothing is raised: an error may quote a stranger, so it too goes through the log."""
    log = RunnerLog()
    environment = Environment(variables, log)
    outcome = Outcome(status="failed", summary="### Code context failed")
    try:
        gate = environment.load(AnalysisSettings)
        outcome = _handle_event(environment, log)
        if "commit" in outcome.failures and not outcome.artifact_url:
            outcome.status = "failed"
            raise CodeContextError("The bundles were neither committed nor uploaded", "See the warnings above.")
        if outcome.analysis:
            pipeline.check_gate(outcome.analysis, gate)
    except CodeContextError as error:
        return _fail(error, outcome, log)
    except Exception as error:
        log.note(traceback.format_exc())
        crash = CodeContextError(f"The run crashed ({type(error).__name__})", "Please report it, with this step's log.")
        return _fail(crash, outcome, log)
    finally:
        report(outcome, environment.checkout, variables, log)
    return 0


def _fail(error: CodeContextError, outcome: Outcome, log: RunnerLog) -> int:
    log.command("error", str(error))
    outcome.summary = markdown.blocks(outcome.summary, markdown.fence(str(error), "text"))
    return error.exit_status


def _handle_event(environment: Environment, log: RunnerLog) -> Outcome:
    job = environment.job()
    if isinstance(job, Ignored):
        return skip(job.reason, log)
    inputs, publishing = environment.load(ActionSettings), environment.load(PublishSettings)
    model, limits = environment.load(ModelSettings), environment.load(IndexSettings)
    repo = open_checkout(environment.checkout)
    github = environment.github(inputs)
    host = Host(
        workspace=Workspace(with_token(repo, environment.server_url, github.token), limits, log),
        github=github,
        server_url=environment.server_url,
        output_dir=choose_output(repo, inputs.output_dir, publishing.commits and isinstance(job, RefreshJob)),
        publishing=publishing,
        model=model,
        focus=inputs.focus,
        full=inputs.full,
        run=environment.workflow_run(),
    )
    with left_to_owner(repo, host.output_dir):
        target = resolve(job, host)
        if isinstance(target, Ignored):
            return skip(target.reason, log)
        return carry_out(target, _without_foreign_scans(host, target))


def _without_foreign_scans(host: Host, target: Target) -> Host:
    """Scanners saw the checkout. If it is another commit, a stranger could edit lines to see its findings."""
    workspace = host.workspace
    if not workspace.settings.sarif or workspace.repo.commit("HEAD") in (target.head, target.merged):
        return host
    workspace.progress.note("The SARIF reports were left out: the checkout is not the commit that is analysed.")
    return replace(host, workspace=replace(workspace, settings=structs.replace(workspace.settings, sarif=())))
