"""Read-only tools on one commit, for agent teams and MCP clients. No SDK is imported here."""

from code_context.tools.toolbox import Tool, Toolbox

__all__ = ["Tool", "Toolbox"]
