"""The GitHub App's identity, storage and limits."""

import os
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from code_context.settings import PREFIX, load
from code_context.settings.index import Positive

BARE_NAMES = ("APP_ID", "APP_PRIVATE_KEY", "WEBHOOK_SECRET", "DATA_DIR", "GITHUB_API_URL")


class ServerSettings(Struct, frozen=True, kw_only=True):
    webhook_secret: str
    app_id: str
    app_private_key: str  # The PEM text, or the path of its file.
    data_dir: str = "code-context-data"
    github_api_url: Annotated[str, Meta(pattern="^https?://")] = "https://api.github.com"
    database_url: str = ""  # Unset: SQLite in `data_dir`.
    concurrency: Positive = 2
    job_seconds: Annotated[int, Meta(gt=0, le=3_500)] = 3_000  # A job's token lasts an hour.
    job_megabytes: Positive = 6_000
    clones_megabytes: Positive = 20_000
    daily_token_budget: Annotated[int, Meta(ge=0)] = 30_000_000
    lease_seconds: Annotated[float, Meta(ge=1)] = 15.0
    retry_seconds: tuple[Annotated[float, Meta(ge=0)], ...] = (5.0, 60.0, 600.0)


def load_server_settings(environ: Mapping[str, str] = os.environ) -> ServerSettings:
    """Five settings also go by the bare names that hosts and other Apps use. The prefixed name wins."""
    bare = {name.lower(): environ.get(name) for name in BARE_NAMES if not environ.get(PREFIX + name, "").strip()}
    return load(ServerSettings, environ, **bare)
