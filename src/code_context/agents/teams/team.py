"""One team: a Swarm with our model, hooks and deadline, whose status is what really happened."""

import asyncio
import re
import time
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from strands import Agent, tool
from strands.hooks import AfterModelCallEvent, AfterToolsEvent, HookProvider, HookRegistry
from strands.multiagent import Status, Swarm
from strands.types.tools import AgentTool

from code_context.agents.assignment import Assignment, TeamStatus
from code_context.agents.drafts import false_claims
from code_context.agents.llm.failures import ModelFailure, explain
from code_context.agents.llm.hooks import WRAP_UP_AT, AgentContext, new_agent
from code_context.agents.llm.ledger import Account
from code_context.agents.llm.retry import TimeLimit
from code_context.agents.llm.session import Session
from code_context.agents.prompts import render
from code_context.agents.teams.concerns import ConcernTool
from code_context.agents.teams.evidence import TeamTask
from code_context.agents.teams.findings import Notebook
from code_context.redaction import redact_and_cut
from code_context.text import count

MOST_VISITS = 6
CHECKPOINT = "Record what you have learnt. Which question is still open? If none, finish."
_NOTHING_TO_ADD = re.compile(r"(?i)nothing (more )?to add\.?")


class Member(BaseModel):
    name: str = "agent"
    system_prompt: str = ""
    tools: list[str] = []


class Team(HookProvider):
    def __init__(
        self, session: Session, assignment: Assignment, notebook: Notebook, name: str, limit: TimeLimit, setting: str
    ) -> None:
        """`name` is for the log and warnings. `setting` names what gave the `limit`, unless the coordinator did."""
        self._session = session
        self._assignment = assignment
        self._has_main_findings = False
        self._notebook = notebook
        self._setting = setting
        self._context = AgentContext(name, session.settings.team_model, Account(), limit, lambda: CHECKPOINT)

    async def run(self, task: TeamTask, members: list[Member], readers: Mapping[str, AgentTool]) -> None:
        self._notebook.save()
        status: TeamStatus = "failed"
        failure: ModelFailure | None = ModelFailure("The run ended first", "")
        try:
            status, failure = await self._context.time.run(self._work(task, members, readers))
        except TimeoutError:
            status, failure = self._timed_out(self._session.backoff.latest or _late(self._setting))
        finally:
            self._close(status, failure)
        if failure:
            self._session.report(failure, self._context.name)

    def register_hooks(self, registry: HookRegistry, **kwargs: Any) -> None:
        registry.add_callback(AfterModelCallEvent, self._keep_closing_words)
        registry.add_callback(AfterToolsEvent, self._end_when_finished)

    async def _work(
        self, task: TeamTask, members: list[Member], readers: Mapping[str, AgentTool]
    ) -> tuple[TeamStatus, ModelFailure | None]:
        """Every member runs, whether or not one hands off to it, unless time or budget is nearly gone."""
        report = self._notebook.report
        text = await asyncio.to_thread(task.opening)
        while members:
            status, failure = await self._swarm(text, [self._agent(member, readers) for member in members])
            if status != "completed" or report.cause:
                return status, failure
            if max(self._context.time.used, self._session.ledger.used(self._context.account)) > WRAP_UP_AT:
                break
            members = [member for member in members[1:] if member.name not in report.agents_run]
            if self._notebook.text:
                self._has_main_findings = True
                text = task.follow_up(self._notebook.text)
        if self._notebook.text or report.concerns:
            return "completed", None
        return "failed", ModelFailure("Nothing was reported", "Rerun, or use a stronger model.")

    def _timed_out(self, failure: ModelFailure) -> tuple[TeamStatus, ModelFailure | None]:
        """A follow-up that gets only what time is left does not make the run partial."""
        if self._has_main_findings:
            self._notebook.report.cause = "A later agent ran out of time"
            return "completed", None
        return "timed_out", failure

    def _agent(self, member: Member, readers: Mapping[str, AgentTool]) -> Agent:
        @tool
        async def record_finding(finding: str, flag: bool = False, done: bool = False) -> str:
            """Save findings at once; their citations are checked. Unsaved work is lost if time runs out.

            Args:
                finding: Markdown bullets, one cited fact in each
                flag: True if it needs a deeper look than you have time for
                done: True if these are your closing words
            """
            self._notebook.add(finding, flag)
            false = await asyncio.to_thread(false_claims, finding, self._assignment.index)
            if false:
                return f"Saved. The coordinator will be warned of these; repeat none of them.\n{false}"
            return "Saved."

        prompt = render(
            "team", role=member.system_prompt, is_change=bool(self._assignment.change), public=self._assignment.public
        )
        own: list[Any] = [record_finding]
        if self._assignment.change:
            own.append(ConcernTool(self._assignment, self._notebook).report_concern)
        scoped = {name: readers[name] for name in member.tools}
        agent = new_agent(self._session, self._context, member.name, prompt, scoped, own)
        agent.description = redact_and_cut(member.system_prompt, 200)
        agent.hooks.add_hook(self)
        return agent

    async def _swarm(self, task: str, agents: list[Agent]) -> tuple[TeamStatus, ModelFailure | None]:
        swarm = Swarm(
            agents,
            max_handoffs=MOST_VISITS,
            max_iterations=MOST_VISITS,
            execution_timeout=self._session.limits.max_duration,  # Swarm looks at it only between agents.
            node_timeout=self._notebook.report.node_timeout,
        )
        result = await swarm.invoke_async(task)
        errors = [node.result for node in result.results.values() if isinstance(node.result, Exception)]
        if errors:
            return "failed", explain(errors[0], self._session.settings)
        if result.status == Status.COMPLETED or len(result.node_history) >= MOST_VISITS:
            return "completed", None
        # Swarm records no result for a node that timed out.
        is_operators = self._notebook.report.node_timeout == self._session.limits.agent_timeout
        return self._timed_out(_late("AGENT_TIMEOUT" if is_operators else ""))

    def _keep_closing_words(self, event: AfterModelCallEvent) -> None:
        if event.agent.name not in self._notebook.report.agents_run:
            self._notebook.report.agents_run.append(event.agent.name)
        if reply := event.stop_response:
            blocks = reply.message["content"]
            uses = [block["toolUse"] for block in blocks if "toolUse" in block]
            handoffs = [use["input"] for use in uses if use["name"] == "handoff_to_agent"]
            if handoffs or not uses:
                messages = [str(handoff.get("message", "")) for handoff in handoffs if isinstance(handoff, dict)]
                words = "\n".join([*(block["text"] for block in blocks if "text" in block), *messages])
                if not (self._notebook.text and _NOTHING_TO_ADD.fullmatch(words.strip())):
                    self._notebook.add(words)

    def _end_when_finished(self, event: AfterToolsEvent) -> None:
        """Otherwise an agent that hands off, or says that it is done, makes one more model call."""
        uses = [block["toolUse"] for block in event.agent.messages[-1]["content"] if "toolUse" in block]
        results = (block["toolResult"] for block in event.message["content"])
        failed = {result["toolUseId"] for result in results if result["status"] != "success"}
        hands_off = any(use["name"] == "handoff_to_agent" and use["toolUseId"] not in failed for use in uses)
        is_done = not failed and any(
            use["name"] == "record_finding" and use["input"].get("done") is True for use in uses
        )
        event.end_turn = hands_off or is_done

    def _close(self, status: TeamStatus, failure: ModelFailure | None) -> None:
        report, context = self._notebook.report, self._context
        report.status, report.cause = status, failure.cause if failure else report.cause
        report.duration_s = round(time.monotonic() - context.time.started, 2)
        report.model_calls, report.tokens = context.account.calls, context.account.tokens
        report.tools_used, report.files_read = sorted(context.tools_used), sorted(context.files_read)
        self._notebook.close()
        outcome = report.cause or count(report.findings, "cited finding")
        self._session.progress.team(context.name, report.status, outcome)


def _late(setting: str) -> ModelFailure:
    if not setting:
        return ModelFailure("The time that the coordinator gave was over", "Rerun to finish the rest.")
    return ModelFailure("The time limit was reached", f"Raise CODE_CONTEXT_{setting}.")
