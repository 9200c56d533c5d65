"""What a command line is for: to install, build, test, lint or check types. It is judged by its words alone."""

import re
from typing import Literal, NamedTuple

Task = Literal["install", "build", "test", "lint", "types"]

# Programs that run a project's tools, or are one, by the toolchain that they belong to.
_TOOLCHAINS = {
    "python": r"python[\d.]*|pip3?|uvx?|poetry|pdm|hatch|pipenv|pytest|tox|nox|coverage|mypy|pyright|ruff|flake8|pylint"
    r"|black|manage\.py|django-admin",
    "node": r"npm|npx|pnpm|yarn|bunx?|deno|nr|tsc|eslint|jest|vitest",
    "ruby": r"bundle|rake|rails|rspec|rubocop|standardrb",
    "php": r"php|composer|phpunit|pest|phpstan|psalm|pint|phpcs|php-cs-fixer",
    "jvm": r"gradlew?|mvnw?|sbt",
    "go": r"go|golangci-lint|gotestsum|staticcheck",
    "rust": r"cargo",
    "dotnet": r"dotnet",
    "swift": r"swift|swiftlint|swiftformat|xcodebuild",
    "cmake": r"cmake|ctest|meson",
    "other": r"mix|flutter|dart|bazel|pre-commit|prek",
    "script": r"make|just|task|bash|sh|[\w-]+\.sh",
}
_NO_TASK = re.compile(
    r"(?<![a-z])(publish|deploy|upload|docs?|docker|watch|fix|update|report|merge|combine|bench\w*|record|prepare"
    r"|migrate|db|tool|add|require|version|config|pre(?!-commit)|post|seed|xml|html)(?![a-z])"
)
# The first that matches decides, so `test:typecheck` checks types.
_TASKS: dict[Task, re.Pattern[str]] = {
    "types": re.compile(
        r"\b(type ?check\w*|types|typing|mypy|pyright|tsc(heck)?|phpstan|psalm|check static|svelte check)\b"
    ),
    "lint": re.compile(
        r"\b(\w*lint|ruff check|flake8|black|rubocop|standardrb|clippy|vet|staticcheck|phpcs|pint|cs fixer"
        r"|spotless check|detekt|checkstyle|biome|pre commit run|prek run|credo)\b"
    ),
    "test": re.compile(
        r"\b(tests?|pytest|unittest|tox|nox|rspec|phpunit|pest|jest|vitest|ctest|nextest|gotestsum"
        r"|mvnw? (clean )?verify)\b"
    ),
    "build": re.compile(r"^(go|cargo|swift|dotnet|bazel|gradlew?) build\b|\b(build$|assemble|package$)"),
}
_INSTALL = re.compile(
    r"(npm|bun) ci\b|(npm|pnpm|yarn|bun) (install|i)( -[\w=-]+)*$|yarn( --(?!version|help)[\w-]+)*$|uv sync\b"
    r"|dotnet restore\b|(poetry|pdm|pipenv|bundle|composer) install\b"
    r"|(python3? -m |uv )?pip3? install .*(-r |-e |\.\[| \.$)"
)
_INSTALLS_A_TOOL = re.compile(r"\b(install|i|get|dlx)\b")
_OPTION_WITH_VALUE = re.compile(r" --(group|extra|with|filter|source|configuration|project|python)[ =]\S+")


class Purpose(NamedTuple):
    task: Task
    toolchain: str


def purpose_of(command: str) -> Purpose | None:
    """None for a command that does something else, or whose program is unknown."""
    program = command.partition(" ")[0].rpartition("/")[2]
    toolchain = next((name for name, programs in _TOOLCHAINS.items() if re.fullmatch(programs, program)), "")
    if not toolchain:
        return None
    if _INSTALL.match(command):
        return Purpose("install", toolchain)
    words = _telling_words(command)
    if _INSTALLS_A_TOOL.search(words) or _NO_TASK.search(words):
        return None
    return next((Purpose(task, toolchain) for task, pattern in _TASKS.items() if pattern.search(words)), None)


def _telling_words(command: str) -> str:
    """Without options and folders. Gradle's `:app:lintRelease` reads `lint release`."""
    arguments = _OPTION_WITH_VALUE.sub("", command).split()
    names = " ".join(re.sub(r"^:.*:|.*/", "", word) for word in arguments if not word.startswith("-"))
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()
