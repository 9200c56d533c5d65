"""The command line. A command's module is imported only when that command runs."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper

import click

from code_context.errors import CodeContextError, UsageError
from code_context.redaction import safe_line

COMMANDS = {
    "analyze": "Write CONTEXT.md and the bundles; with --base, the pull request comment too.",
    "impact": "Show what a change touches, breaks and reaches.",
    "locate": "Show the files that a task or bug report most likely needs changed.",
    "index": "Build the index and write heuristic_summary.json.",
    "graph": "Show the code graph and its areas.",
    "score": "Verify the citations of a Markdown file and score it.",
    "pull": "Download the latest bundles from GitHub.",
    "init": "Write a GitHub workflow for this repository.",
    "mcp": "Serve the bundles and the index to coding agents.",
    "serve": "Run the GitHub App.",
    "action": "Run as a GitHub Action, from INPUT_* and GITHUB_* variables.",
}
_INTERRUPTED = 130  # What a shell reports after Ctrl-C.


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120},
)
@click.version_option(package_name="code-context", message="%(version)s")
@click.pass_context
def _program(context: click.Context) -> None:
    """Cited context for a repository and for each change to it. REPO is a path, and the current folder by default."""
    if not context.invoked_subcommand:
        print(context.get_help())


def main() -> None:
    # The index is millions of small objects with few cycles; the default threshold rescans them all the time.
    gc.set_threshold(200_000, 20, 100)
    # Importing NumPy would start a spinning thread for each core, for matrix products that we never ask for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Paths and names may not fit the locale.
    try:
        _program(prog_name="code-context", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "code-context"
        _fail(UsageError(" ".join(error.format_message().split()), f"See `{command} --help`."))
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except CodeContextError as error:
        _fail(error)
    except BrokenPipeError:  # As after `| head`. Python would complain of what it cannot flush as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        gc.freeze()  # Else the interpreter walks the whole index once more as it exits.


def _fail(error: CodeContextError) -> None:
    print(f"error: {safe_line(str(error))}", file=sys.stderr)
    sys.exit(error.exit_status)
