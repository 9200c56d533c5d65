"""What the runner tells a step, through its variables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from code_context import settings
from code_context.action.log import RunnerLog
from code_context.errors import UsageError
from code_context.events.host import WorkflowRun
from code_context.events.jobs import Job
from code_context.events.payload import parse_event
from code_context.github.artifact_service import ArtifactService
from code_context.github.client import GitHub
from code_context.github.identity import as_installation

Group = TypeVar("Group", bound=Struct)


class ActionSettings(Struct, frozen=True, kw_only=True):
    """The inputs that are not settings of another group."""

    github_token: str = ""
    app_id: str = ""
    app_private_key: str = ""
    focus: tuple[str, ...] = ()
    full: bool = False
    output_dir: str = ""


class Environment:
    def __init__(self, variables: Mapping[str, str], log: RunnerLog) -> None:
        self._variables = variables
        self._log = log
        self.workspace = Path(variables.get("GITHUB_WORKSPACE") or ".").resolve()
        self.commit = variables.get("GITHUB_SHA")
        self.server_url = (variables.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")

    @property
    def repository(self) -> str:
        return self._require("GITHUB_REPOSITORY")

    def load(self, group: type[Group], only: Sequence[str] = ()) -> Group:
        """With `only`, the other fields keep their defaults, so a wrong value there is no error."""
        names = only or group.__struct_fields__
        inputs = {name: self._variables.get(f"INPUT_{name.upper()}") for name in names}
        keys = [settings.PREFIX + name.upper() for name in names]
        return settings.load(group, {key: self._variables.get(key, "") for key in keys}, **inputs)

    def job(self) -> Job:
        name, path = self._require("GITHUB_EVENT_NAME"), self._variables.get("GITHUB_EVENT_PATH")
        try:
            payload = Path(path).read_bytes() if path else b""
        except OSError as error:
            raise UsageError(f"Cannot read the event at {path}: {error.strerror}", "Check GITHUB_EVENT_PATH.") from None
        return parse_event(name, payload, self.commit, self._variables.get("GITHUB_REF", ""))

    def github(self, inputs: ActionSettings) -> GitHub:
        api_url = self._variables.get("GITHUB_API_URL") or "https://api.github.com"
        if inputs.app_id and inputs.app_private_key:
            github = as_installation(api_url, inputs.app_id, inputs.app_private_key, self.repository)
            self._log.mask(github.token)
            return github
        if inputs.app_id or inputs.app_private_key:
            self._log.note("Acting with github_token: the App's id or key is empty, as secrets are on a fork.")
        token = inputs.github_token or self._variables.get("GITHUB_TOKEN", "")
        self._log.hide(token)
        return GitHub(api_url, token, self.repository)

    def workflow_run(self) -> WorkflowRun:
        get = self._variables.get
        url = f"{self.server_url}/{self.repository}/actions/runs/{get('GITHUB_RUN_ID', '')}"
        workflow = get("GITHUB_WORKFLOW_REF", "").partition("@")[0].rpartition("/")[2]
        event = self._require("GITHUB_EVENT_NAME")
        results, token = get("ACTIONS_RESULTS_URL"), get("ACTIONS_RUNTIME_TOKEN")
        if not results or not token or not urlsplit(results).netloc:
            return WorkflowRun(url=url, workflow=workflow, event=event, artifacts=None)
        self._log.hide(token)
        days = get("GITHUB_RETENTION_DAYS", "")
        longest_retention = int(days) if days.isdecimal() else None
        service = ArtifactService(results, token, longest_retention, self._log.mask)
        return WorkflowRun(url=url, workflow=workflow, event=event, artifacts=service)

    def _require(self, name: str) -> str:
        if value := self._variables.get(name):
            return value
        raise UsageError(
            f"{name} is not set", "Run this as a step of a workflow; elsewhere, use `code-context analyze`."
        )
