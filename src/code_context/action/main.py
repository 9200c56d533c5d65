"""One run of the Action."""

import traceback
from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from code_context.action.checkout import clone_beside, find_checkout
from code_context.action.cleanup import cleaned_up
from code_context.action.environment import ActionSettings, Environment
from code_context.action.log import RunnerLog
from code_context.action.output_dir import choose_output, hide_from_other_checkout
from code_context.action.results import report
from code_context.action.setup_failure import setup_failure_answered
from code_context.errors import CodeContextError
from code_context.events.handler import carry_out, skip
from code_context.events.host import Host, Outcome
from code_context.events.jobs import Ignored, RefreshJob
from code_context.events.resolve import Target, resolve
from code_context.git.remote import with_token
from code_context.git.repository import Repository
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
        outcome = _handle_event(environment, log)
        if "commit" in outcome.failures and not outcome.artifact_url:
            outcome.status = "failed"
            raise CodeContextError("The bundles were neither committed nor uploaded", "See the warnings above.")
        if outcome.analysis:
            from code_context.pipeline import check_gate

            check_gate(outcome.analysis, environment.load(AnalysisSettings))
    except CodeContextError as error:
        return _fail(error, outcome, log)
    except Exception as error:
        log.note(traceback.format_exc())
        crash = CodeContextError(f"The run crashed ({type(error).__name__})", "Please report it, with this step's log.")
        return _fail(crash, outcome, log)
    finally:
        report(outcome, environment.workspace, log)
    return 0


def _fail(error: CodeContextError, outcome: Outcome, log: RunnerLog) -> int:
    log.command("error", str(error))
    outcome.summary = markdown.blocks(outcome.summary, markdown.fence(str(error), "text"))
    return error.exit_status


def _handle_event(environment: Environment, log: RunnerLog) -> Outcome:
    job = environment.job()
    if isinstance(job, Ignored):
        return skip(job.reason, log)
    with setup_failure_answered(job, environment, log):
        inputs, publishing = environment.load(ActionSettings), environment.load(PublishSettings)
        model, limits = environment.load(ModelSettings), environment.load(IndexSettings)
        gate = environment.load(AnalysisSettings)
        checkout = find_checkout(environment)
        commits = publishing.commits and isinstance(job, RefreshJob)
        output_dir = choose_output(environment.workspace, checkout, inputs.output_dir, commits)
    github = environment.github(inputs)
    with cleaned_up(environment.workspace, output_dir) as git_dir:
        clone = with_token(clone_beside(checkout, git_dir, environment), environment.server_url, github.token)
        host = Host(
            workspace=Workspace(clone, limits, log),
            github=github,
            server_url=environment.server_url,
            output_dir=output_dir,
            publishing=publishing,
            model=model,
            gate=gate,
            focus=inputs.focus,
            full=inputs.full,
            run=environment.workflow_run(),
        )
        target = resolve(job, host)
        if isinstance(target, Ignored):
            return skip(target.reason, log)
        hide_from_other_checkout(environment.workspace, checkout, output_dir)
        return carry_out(target, _without_foreign_scans(host, target, checkout))


def _without_foreign_scans(host: Host, target: Target, checkout: Repository) -> Host:
    """Scanners saw the checkout. If it is another commit, a stranger could edit lines to see its findings."""
    workspace = host.workspace
    if not workspace.settings.sarif or checkout.commit("HEAD") in (target.head, target.merged):
        return host
    workspace.progress.note("The SARIF reports were left out: the checkout is not the commit that is analysed.")
    return replace(host, workspace=replace(workspace, settings=structs.replace(workspace.settings, sarif=())))
