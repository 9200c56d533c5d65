"""One repository's REST API through PyGithub's requester, with typed replies and one bounded layer of retries.

PyGithub's own retries repeat a POST after a 502 and obey any `Retry-After`, and its objects fetch missing fields
behind the caller's back, so neither is used.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urljoin

import msgspec
import requests
from github import Auth, Github
from github.Requester import Requester

from code_context.errors import CodeContextError

T = TypeVar("T")
Query = Mapping[str, str | int]
Headers = Mapping[str, str]
ATTEMPTS = 4
LONGEST_WAIT = 60
PAGE_SIZE = 100
NO_ANSWER = 599


class GitHubError(CodeContextError):
    def __init__(self, status: int, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.status = status


class PermissionMissing(GitHubError):
    """`permission` is spelled as in a workflow, such as `checks: write`."""

    def __init__(self, permission: str) -> None:
        remedy = f"Grant it in the workflow:\npermissions:\n  {permission}"
        super().__init__(403, f"The token lacks the permission `{permission}`", remedy)


def pause(attempt: int) -> None:
    time.sleep(0.25 * 3**attempt)


class GitHub:
    """A path that starts with a slash is the API's own; any other is below this repository.

    `login` is whom the token acts as, if the caller knows. `needs` names the permission that a refusal points to.
    """

    def __init__(self, api_url: str, token: str, repository: str, login: str = "") -> None:
        self.api_url = api_url.rstrip("/")
        self.token = token
        self.repository = repository
        self.login = login
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=self.api_url,
            user_agent="code-context",
            timeout=30,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def act_as_app(self, app_id: str, sign: Callable[[dict[str, object]], str]) -> None:
        self._requester = self._requester.withAuth(Auth.AppAuth(app_id, sign_func=sign))

    def get(self, path: str, shape: type[T], query: Query | None = None, needs: str = "") -> T:
        return _decode(self._request("GET", path, query, None, needs)[1], shape)

    def pages(self, path: str, shape: type[T], query: Query | None = None, needs: str = "") -> Iterator[T]:
        url: str | None = path
        query = {**(query or {}), "per_page": PAGE_SIZE}
        while url:
            headers, text = self._request("GET", url, query, None, needs)
            yield _decode(text, shape)
            links = requests.utils.parse_header_links(headers.get("link", ""))
            url, query = next((link["url"] for link in links if link.get("rel") == "next"), None), None

    def every(self, path: str, shape: type[list[T]], query: Query | None = None, needs: str = "") -> list[T]:
        return [item for page in self.pages(path, shape, query, needs) for item in page]

    def redirect(self, path: str, needs: str = "") -> str:
        return urljoin(self.api_url, self._request("GET", path, None, None, needs)[0].get("location", ""))

    def send(self, verb: str, path: str, body: object, shape: type[T], needs: str = "") -> T:
        """A write that does no harm if it happens twice."""
        return _decode(self._request(verb, path, None, body, needs)[1], shape)

    def create(self, path: str, body: object, shape: type[T], stored: Callable[[], T | None], needs: str = "") -> T:
        """A POST that must happen once. GitHub may store it and still answer 502, so `stored` looks before a retry."""
        attempt = 0
        while True:
            try:
                return _decode(self._request("POST", path, None, body, needs, repeatable=False)[1], shape)
            except GitHubError as error:
                if error.status < 500:
                    raise
                pause(attempt)
                attempt += 1
                if (found := stored()) is not None:
                    return found
                if attempt == ATTEMPTS - 1:
                    raise

    def _request(
        self, verb: str, path: str, query: Query | None, body: object, needs: str, repeatable: bool = True
    ) -> tuple[Headers, str]:
        url = path if path.startswith(("/", "http:", "https:")) else f"/repos/{self.repository}/{path}".rstrip("/")
        attempt = 0
        while True:
            try:
                status, headers, text = self._requester.requestJson(
                    verb, url, dict(query or {}), input=msgspec.to_builtins(body)
                )
            except (requests.RequestException, RuntimeError) as error:  # The latter: a redirect to another host.
                status, headers, text = NO_ANSWER, {}, type(error).__name__
            if status < 300 or (status == 302 and verb == "GET"):
                return headers, text
            message = _message(text)
            wait = _rate_limit_wait(status, headers, message)
            attempt += 1
            if wait is not None:
                if wait > LONGEST_WAIT or attempt == ATTEMPTS:
                    raise GitHubError(429, "GitHub's rate limit is used up", f"Run again in {wait / 60 + 1:.0f} min.")
                time.sleep(wait)
            elif status >= 500 and repeatable and attempt < ATTEMPTS:
                pause(attempt - 1)
            else:
                raise _refusal(status, f"{verb} {url}", message, needs)


class _Problem(msgspec.Struct):
    message: str = ""


def _message(text: str) -> str:
    with suppress(msgspec.DecodeError):
        text = msgspec.json.decode(text, type=_Problem).message
    return " ".join(text.split())[:200]


def _rate_limit_wait(status: int, headers: Headers, message: str) -> float | None:
    if status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(int(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return LONGEST_WAIT if status == 429 or Requester.isRateLimitError(message) else None


def _refusal(status: int, request: str, message: str, needs: str) -> GitHubError:
    if status == NO_ANSWER:
        return GitHubError(status, f"GitHub did not answer {request} ({message})", "Check the network, and run again.")
    # Other refusals, such as a locked conversation or an archived repository, have their own message.
    if status == 403 and needs and not any(word in message.lower() for word in ("locked", "archived", "not permitted")):
        return PermissionMissing(needs)
    remedy = "Run again later." if status >= 500 else "Check the token, and that it may reach this repository."
    return GitHubError(status, f"GitHub answered {status} to {request}: {message}", remedy)


def _decode(text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text or "{}", type=shape)
    except msgspec.DecodeError as error:
        raise GitHubError(502, f"GitHub's reply was not understood: {error}", "Check the API's address.") from None
