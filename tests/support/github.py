"""A loopback GitHub: REST, git over HTTP, and the artifact service, for any number of repositories.

    with FakeGitHub(folder) as github:
        hosted = github.add_repository("octo/shop", source=path_of_a_repository)
        pull = hosted.open_pull("feature")       # after pushing that branch to hosted.path
        token = github.token()                   # acts as github-actions[bot]

Every REST request is checked against GitHub's OpenAPI description; what fails is listed in `violations`.
"""

import base64
import itertools
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from support import github_artifacts, github_rest
from support.github_hosted import Hosted
from support.github_openapi import violations
from support.github_rest import Grant, Refused, Reply

ALL_PERMISSIONS = {"contents": "write", "pull-requests": "write", "checks": "write", "actions": "read"}
READ_ONLY = dict.fromkeys(ALL_PERMISSIONS, "read")


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    raw: bytes
    status: int = 0
    reply_bytes: int = 0

    @property
    def body(self):
        return json.loads(self.raw) if self.raw else None

    @property
    def is_rest(self):
        return not re.match(r"/twirp/|/blob/|/graphql|/[^/]+/[^/]+\.git/", self.path)


@dataclass
class Fault:
    method: str
    pattern: str
    status: int | None = None
    times: int = 1
    stored: bool = False  # The request takes effect, and only its answer is lost.
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    before: object = None  # Called first, outside the lock: it may stall the request or change the world.


class FakeGitHub:
    app_id = "4242"
    app_slug = "code-context"

    def __init__(self, folder, check_schemas=True):
        self.folder = Path(folder)
        self.check_schemas = check_schemas
        self.repositories = {}
        self.grants = {}
        self.requests = []
        self.violations = []
        self.faults = []
        self.uploads = {}
        self.deliveries = []  # The attempts to reach the App's webhook, newest first.
        self.redeliveries = []  # The guids that the App has asked for again.
        self.app_public_key = None
        self.ids = itertools.count(1000)
        self.lock = threading.RLock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_repository(self, name, source, installation=1):
        self.repositories[name] = Hosted(self, name, source, installation)
        return self.repositories[name]

    def token(self, login="github-actions[bot]", permissions=None, repositories=None):
        token = f"{'ghs' if login.endswith('[bot]') else 'ghp'}_secret{next(self.ids)}{'x' * 30}"
        self.grants[token] = Grant(login, ALL_PERMISSIONS if permissions is None else permissions, repositories)
        return token

    def register_app(self):
        """Returns the App's private key, in PEM form."""
        from cryptography.hazmat.primitives import serialization as forms
        from cryptography.hazmat.primitives.asymmetric import rsa

        key = rsa.generate_private_key(65537, 2048)
        self.app_public_key = key.public_key()
        return key.private_bytes(
            forms.Encoding.PEM, forms.PrivateFormat.TraditionalOpenSSL, forms.NoEncryption()
        ).decode()

    def fail(self, method, pattern, status=None, **details):
        self.faults.append(Fault(method, pattern, status, **details))

    def sent(self, method, pattern=""):
        return [each for each in self.requests if each.method == method and re.search(pattern, each.path)]

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            due = (
                f for f in self.faults if f.times and f.method == request.method and re.search(f.pattern, request.path)
            )
            if fault := next(due, None):
                fault.times -= 1
            if request.is_rest and self.check_schemas:
                self.violations += violations(request)
        if fault and fault.before:
            fault.before()
        if not fault or not fault.status:
            return self._route(request)
        if fault.stored:
            self._route(request)
        return Reply(fault.status, {"message": fault.message}, fault.headers)

    def _route(self, request):
        try:
            if found := re.fullmatch(r"/([^/]+/[^/]+)\.git(/.*)", request.path):
                return self._git(request, *found.groups())
            with self.lock:
                service = request.path.startswith(("/twirp/", "/blob/"))
                return (github_artifacts if service else github_rest).answer(self, request)
        except Refused as refusal:
            return Reply(refusal.status, {"message": refusal.message})

    def _git(self, request, name, rest):
        sent = request.headers.get("authorization", "")
        if "," in sent:
            raise Refused(400, "Duplicate header: Authorization")
        grant = self.grants.get(base64.b64decode(sent.partition(" ")[2]).decode().partition(":")[2])
        if not grant:
            raise Refused(401, "Bad credentials")
        grant.require(
            name, "contents", "write" if "receive-pack" in rest + request.query.get("service", "") else "read"
        )
        variables = {
            "GIT_PROJECT_ROOT": str(self.repositories[name].path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": rest,
            "REMOTE_USER": grant.login,
            "REQUEST_METHOD": request.method,
            "QUERY_STRING": "&".join(f"{key}={value}" for key, value in request.query.items()),
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
            "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=request.raw, env=os.environ | variables, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return Reply(int(headers.pop("Status", "200")[:3]), content, headers)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Tests kill clients on purpose.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        url = urlsplit(self.path)
        headers = {name.lower(): ",".join(self.headers.get_all(name)) for name in self.headers}
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, self._content())
        reply = self.server.github.answer(request)
        request.status = reply.status
        with self.server.github.lock:
            content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        request.reply_bytes = len(content)
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            **reply.headers,
            "Content-Length": len(content),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def _content(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while not chunks or chunks[-1]:
            chunks.append(self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2])
        return b"".join(chunks)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = _serve

    def log_message(self, *_):
        pass
