"""`/context` in a comment. Only the start of the comment counts, so a quotation or a code block starts nothing."""

import re

from code_context.events.jobs import Command

LONGEST_ARGUMENT = 2_000
USAGE = "`/context`, `/context focus <words or path>`, `/context full` or `/context ask <question>`"
# Four spaces of indentation would make the line a code block.
_COMMAND = re.compile(r"\ufeff?(?:[ \t]*\r?\n)* {0,3}/context(?:[ \t]+(?P<verb>\S+))?(?P<rest>\s.*)?", re.I | re.S)


def parse_command(body: str) -> Command | None:
    found = _COMMAND.fullmatch(body)
    if not found:
        return None
    verb, rest = (found["verb"] or "rerun").lower(), found["rest"] or ""
    if verb == "rerun":
        return Command("rerun")
    if verb == "full":
        return Command("full")
    # A question may run over several lines; a focus may not.
    argument = " ".join((rest if verb == "ask" else rest.partition("\n")[0]).split())
    if not 0 < len(argument) <= LONGEST_ARGUMENT:
        return None
    if verb == "focus":
        return Command("focus", argument.strip("`") or argument)
    return Command("ask", argument) if verb == "ask" else None
