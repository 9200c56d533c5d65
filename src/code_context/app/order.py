"""What a worker and its child process tell each other."""

from pathlib import Path

import msgspec
from msgspec import Struct

from code_context.app.deliveries import Task
from code_context.settings.index import IndexSettings
from code_context.settings.model import ModelSettings
from code_context.settings.publish import PublishSettings

# Files in the job's scratch folder.
BASELINE = "baseline.zip"
RESULT = "result.zip"
_REPORT = "report.json"


class Operator(Struct, frozen=True):
    """The settings that every entry point has. They are read once, so that a wrong one stops the server's start."""

    index: IndexSettings
    model: ModelSettings
    publishing: PublishSettings


class Order(Struct, frozen=True, kw_only=True):
    task: Task
    settings: Operator
    api_url: str
    token: str
    login: str
    git_dir: str
    whole_clone: bool  # Even on a day with no tokens left: a model's earlier pages rest on old versions of files.
    scratch: str
    done: str | None  # The revision that the subject's last job published.
    notice: str


class Report(Struct, kw_only=True):
    """Saved at each stage, so that it holds even if the child is killed."""

    status: str = "failed"
    head: str = ""
    done: str | None = None
    tokens: int = 0
    error: str = ""
    transient: bool = False  # Another attempt may do better.
    clone_sound: bool = False

    def save(self, scratch: Path) -> None:
        draft = scratch / f"{_REPORT}.new"
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(scratch / _REPORT)

    @staticmethod
    def load(scratch: Path) -> "Report":
        file = scratch / _REPORT
        return msgspec.json.decode(file.read_bytes(), type=Report) if file.exists() else Report()
