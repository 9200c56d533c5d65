"""Files that usually change with the changed ones, and did not."""

from code_context.impact.change import Change
from code_context.impact.model import Companion

_MOST = 20
_WARN_SHARE = 0.8
_WARN_COMMITS = 5


def companions(change: Change) -> list[Companion]:
    pairs = [pair for file in change.files.values() for pair in change.base.history.co_changes(file.old_path)]
    found: dict[str, Companion] = {}
    for pair in sorted(pairs, key=lambda pair: -pair.together / (pair.commits + 1)):
        if pair.partner not in change.files and pair.partner in change.head.graph.files:
            warn = pair.together >= max(_WARN_COMMITS, _WARN_SHARE * pair.commits)
            reason = f"{pair.together} of the last {pair.commits} changes to `{pair.path}`"
            found.setdefault(pair.partner, Companion(pair.partner, reason, warn))
    return list(found.values())[:_MOST]
