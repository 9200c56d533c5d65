"""Read-only tools on one commit, for agent teams and MCP clients. No SDK is imported here."""

from code_context.tools.text import MAX_RANGE_CHARS, ToolError
from code_context.tools.toolbox import CONVENTIONS, METHODS, Tool, Toolbox

__all__ = ["CONVENTIONS", "MAX_RANGE_CHARS", "METHODS", "Tool", "ToolError", "Toolbox"]
