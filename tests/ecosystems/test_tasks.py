import pytest

from code_context.ecosystems.tasks import purpose_of
from code_context.ecosystems.workflows import read_steps

WORKFLOW = """\
on: [pull_request]
jobs:
  api:
    defaults: {run: {working-directory: api}}
    steps:
      - run: |
          set -o pipefail && pytest \\
            -q 2>&1 | tee log
          php${{ matrix.php }} vendor/bin/phpunit
          cd ../web; CI=1 npm test
      - run: mypy .
        working-directory: ./tools
      - uses: some/action@v1
        with: {script: npm test}
"""


@pytest.mark.parametrize(
    ("command", "task"),
    [
        ("pip install -r requirements.txt", "install"),
        ("pip install pytest", None),
        ("yarn --immutable", "install"),
        ("yarn --version", None),
        ("uv run --group test mypy src", "types"),
        ("pnpm test:typecheck", "types"),
        ("pnpm run lint:fix", None),
        ("composer build-licenses", None),
        ("swift build --build-tests", "build"),
        ("./gradlew testDebug :lint:test", "test"),
        ("./gradlew :build-logic:check", None),
        ("bin/rails db:test:prepare", None),
        ("bash scripts/run-tests.sh", "test"),
        ("cargo clippy --tests", "lint"),
        ("echo test", None),
    ],
)
def test_what_a_command_is_for(command, task):
    purpose = purpose_of(command)
    assert (purpose and purpose.task) == task


def test_steps_have_their_folder_and_line():
    steps = read_steps(".github/workflows/ci.yml", WORKFLOW)
    assert [(step.command, step.folder, step.line) for step in steps] == [
        ("set -o pipefail", "api", 7),
        ("pytest -q", "api", 7),
        ("CI=1 npm test", "web", 10),
        ("mypy .", "tools", 11),
    ]


def test_gitlab_lists_its_commands():
    steps = read_steps(".gitlab-ci.yml", "test:\n  script:\n    - bundle install\n    - bundle exec rspec\n")
    assert [(step.command, step.line) for step in steps] == [("bundle install", 3), ("bundle exec rspec", 4)]


@pytest.mark.parametrize("text", [WORKFLOW.replace("pull_request", "schedule"), "jobs: [", "[" * 50_000, "words"])
def test_a_workflow_that_checks_no_change_or_is_malformed_gives_nothing(text):
    assert read_steps(".github/workflows/ci.yml", text) == []
