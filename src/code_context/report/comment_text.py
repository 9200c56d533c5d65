"""The comment's inline pieces: permalinks, names and reasons. Each is redacted, bounded and escaped."""

from urllib.parse import quote

from msgspec import Struct

from code_context.impact.model import Location
from code_context.redaction import redact
from code_context.report import markdown

_MAX_NAME = 120
_MAX_SENTENCE = 400
_MAX_LINKED_PATH = 1000  # A few longer ones could push the broken uses out of the comment.


class Links(Struct, frozen=True):
    repository_url: str = ""  # Such as https://github.com/owner/name. Without it, locations are not links.
    artifact_url: str = ""

    def to(self, place: Location, label: str = "") -> str:
        shown = name(label or (f"{place.path}:{place.line}" if place.line else place.path))
        path = quote(place.path)
        if not self.repository_url or len(path) > _MAX_LINKED_PATH:
            return shown
        # Without `plain`, GitHub renders a document and ignores the line.
        query = "?plain=1" if place.path.lower().endswith((".md", ".rst")) else ""
        line = f"{query}#L{place.line}" if place.line else ""
        return markdown.link(shown, f"{self.repository_url.rstrip('/')}/blob/{place.commit}/{path}{line}")


def name(raw: str) -> str:
    return markdown.code(redact(raw if len(raw) <= _MAX_NAME else "…" + raw[1 - _MAX_NAME :]))


def plain(raw: str) -> str:
    return markdown.text(redact(raw[:_MAX_NAME]))


def prose(raw: str) -> str:
    """Plain text in which backticks mark names. An odd backtick can spoil the look, and nothing else."""
    clean = redact(raw)
    parts = (clean if len(clean) <= _MAX_SENTENCE else clean[:_MAX_SENTENCE] + "…").replace("``", "").split("`")
    return "".join(markdown.code(part) if n % 2 else markdown.text(part) for n, part in enumerate(parts) if part)


def capped_bullets(items: list[str], total: int) -> str:
    return markdown.bullets([*items, *([f"and {total - len(items):,} more"] if total > len(items) else [])])
