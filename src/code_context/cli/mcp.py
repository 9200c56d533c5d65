"""`code-context mcp`"""

from pathlib import Path

from code_context.cli.common import open_workspace
from code_context.mcp_server.checkout import Checkout
from code_context.mcp_server.server import build_server
from code_context.output import OutputFolder


def mcp(repo: Path = Path(), /, *, base: str = "HEAD", output_dir: Path | None = None) -> None:
    """Serve the bundles and the index to a coding agent, on standard input and output.

    Parameters
    ----------
    repo
        The repository.
    base
        The branch that read_diff compares the work tree with.
    output_dir
        Where the bundles are, if not in .code-context.
    """
    workspace = open_workspace(repo, quiet=True)
    workspace.repo.commit(base)  # A wrong name fails now, where a person sees it.
    output = OutputFolder.of(workspace.repo.root, output_dir)
    build_server(Checkout(workspace, output, base), output).run()
