"""Decides, for each area, between an earlier page, a model's and the index's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from code_context.agents.assignment import Brief
from code_context.bundles.evidence import Evidence
from code_context.bundles.manifest import Record, Study, concern_id, digest
from code_context.bundles.model import Bundle, Concern, Origin, bundle_path
from code_context.bundles.page_cache import PageCache
from code_context.bundles.reuse import MovedPage, PageMover, blobs_under
from code_context.claims.confirmation import Verdicts, unmarked
from code_context.index.areas.model import Area
from code_context.index.other_cores import fill_cache
from code_context.pipeline.focus import touched_only_in_tests
from code_context.pipeline.subject import Subject
from code_context.report.bundle_page import FEW_HANDLERS, call_diagram, framed, index_body, team_body, unframed
from code_context.report.purpose import purpose_phrase
from code_context.report.sanitize import Sanitized, sanitize

_PAGES_WORTH_WORKERS = 4


@dataclass(frozen=True)
class Page:
    text: str
    record: Record


@dataclass(frozen=True)
class PageDraft:
    """An area in focus, before any model has worked on it."""

    area: Area
    evidence: Evidence
    earlier: MovedPage | None
    previous: Sanitized | None  # What still holds of a page that a model wrote.
    concerns: list[Concern] = field(default_factory=list)  # Of an earlier run on this change.
    lost_concerns: bool = False  # That run had more, which cannot be carried over.
    is_incidental: bool = False  # The change edits only its tests, and code elsewhere. Its page is not worth a team.

    @property
    def study(self) -> Study | None:
        """What a model has already been asked about this very evidence."""
        earlier = self.earlier
        if not earlier or earlier.changed:
            return None
        if earlier.record.author == "model" and not self.previous:  # Nothing of its page holds any more.
            return None
        return earlier.record.study

    @property
    def verdicts(self) -> Verdicts:
        return (self.earlier.record.verdicts if self.earlier else None) or {}

    @property
    def awaits_verdicts(self) -> bool:
        """The verifier was cut short, or a cited line has changed. A page of the first release is left alone."""
        if not (self.earlier and self.previous) or self.earlier.record.verdicts is None:
            return False
        return None in self.previous.verdicts.values()

    def brief(self, revise: bool, is_change: bool = False) -> Brief:
        page = index_body(self.evidence, FEW_HANDLERS)
        brief = Brief(self.area.id, self.area.name, page, team_body(self.evidence, is_change))
        if revise and self.earlier and self.previous:
            return replace(
                brief, previous=self.previous.text, changed_paths=self.earlier.changed, verdicts=self.verdicts
            )
        return brief


def labelled(title: str, clean: Sanitized) -> str:
    """A model's page, under a label that says how much of it was confirmed."""
    given = set(clean.verdicts.values())
    if "supported" not in given:  # The label says so, in place of a mark on every sentence.
        return framed(title, "unconfirmed", unmarked(clean.text))
    return framed(title, "confirmed" if len(given) == 1 else "partly confirmed", clean.text)


class PageWriter:
    def __init__(self, subject: Subject, focus: Sequence[Area]) -> None:
        self._subject = subject
        self._index = subject.index
        self._public = subject.request.public
        self._focus = {area.id: area for area in focus}
        self._incidental = set() if subject.request.focus else touched_only_in_tests(subject.change)
        records = subject.baseline.manifest.bundles
        worth_carrying = (area for area, record in records.items() if record.study or area not in self._focus)
        self.page_cache = PageCache(subject.index)
        self.mover = PageMover(subject.index, subject.baseline, worth_carrying)

    def drafts(self) -> list[PageDraft]:
        self._work_ahead()
        return [self._draft(area, self.mover.bundle(area)) for area in self._focus.values()]

    def _work_ahead(self) -> None:
        """Gathers and scores the index's pages on several cores. They are most of a run that has no model."""

        def score_page(area: Area) -> None:
            self.page_cache.score(index_body(self.page_cache.evidence(area, with_findings=not self._public)), area)

        new = [area for area in self._focus.values() if not self.page_cache.has_evidence(area)]
        if len(new) >= _PAGES_WORTH_WORKERS:
            *others, smallest = sorted(new, key=lambda area: -len(area.files))
            score_page(smallest)  # It works out what all pages share, for the workers to inherit.
            fill_cache(self._index.workspace, score_page, others)

    def _draft(self, area: Area, earlier: MovedPage | None) -> PageDraft:
        evidence = self.page_cache.evidence(area, with_findings=not self._public)
        is_incidental = area.id in self._incidental
        if not earlier:
            return PageDraft(area, evidence, None, None, is_incidental=is_incidental)
        previous = None
        if earlier.record.author == "model":
            previous = self.checked(earlier.text, evidence, earlier.record.verdicts or {})
        ids = earlier.record.concerns if self._subject.change and not earlier.changed else ()
        concerns = list(filter(None, map(self._subject.carried_concern, ids)))
        lost_concerns = len(concerns) < len(ids)
        return PageDraft(area, evidence, earlier, previous, concerns, lost_concerns, is_incidental)

    def checked(self, text: str, evidence: Evidence, verdicts: Verdicts) -> Sanitized | None:
        """None if no cited claim is left: the index's page is then the better one."""
        clean = sanitize(unframed(text), self._index, call_diagram(evidence), public=self._public, verdicts=verdicts)
        return clean if clean.citations else None

    def with_verdicts(self, draft: PageDraft, given: Verdicts) -> PageDraft:
        if not (given and draft.previous and draft.awaits_verdicts):
            return draft
        return replace(draft, previous=self.checked(draft.previous.text, draft.evidence, {**draft.verdicts, **given}))

    def finish(
        self, draft: PageDraft, written: Sanitized | None, study: Study | None, concerns: Sequence[Concern] = ()
    ) -> tuple[Bundle, Page]:
        area, study = draft.area, study or draft.study
        clean = written or (draft.previous if draft.study or draft.is_incidental else None)
        body = clean.text if clean else index_body(draft.evidence)
        marks = self.page_cache.score(body, area)
        if marks.failures:  # A docstring that the page quotes can name what is not there.
            body = sanitize(body, self._index).text
            marks = self.page_cache.score(body, area)
        record = Record("index", "", {}, study, concerns=tuple(map(concern_id, concerns)))
        purpose = purpose_phrase(draft.evidence.outline)
        if not clean:
            page = self._page(area, framed(area.name, "index", body), record)
            return Bundle(area.id, area.name, page.text, "index", marks, purpose=purpose), page
        if draft.earlier and not (written or draft.study):  # It is kept as a page outside the focus is.
            record = msgspec.structs.replace(record, study=draft.earlier.record.study, outdated=draft.earlier.changed)
        origin: Origin = "model" if written else "reused"
        page = self._models_page(
            area, msgspec.structs.replace(clean, text=body), record, reused=None if written else draft
        )
        return Bundle(area.id, area.name, page.text, origin, marks, clean.removed, purpose), page

    def other_pages(self) -> dict[str, Page]:
        """A focused run keeps the pages of the other areas, and keeps them true."""
        others = (area for area in self._index.areas.areas if area.id not in self._focus)
        return {area.id: page for area in others if (page := self._kept(area))}

    def _kept(self, area: Area) -> Page | None:
        earlier = self.mover.bundle(area)
        if not earlier and self._subject.output.read(bundle_path(area.id)) is None:
            return None
        if earlier and earlier.exact and self._was_checked(area, earlier.record):
            record = earlier.record
            if record.author == "model" or not earlier.changed:
                record = msgspec.structs.replace(record, outdated=earlier.changed, concerns=())
                return self._page(area, earlier.text, record)
        draft = self._draft(area, earlier)
        if earlier and draft.previous:
            record = Record("model", "", {}, earlier.record.study, earlier.changed)
            return self._models_page(area, draft.previous, record, reused=draft)
        return self.finish(draft, None, None)[1]

    def _models_page(self, area: Area, clean: Sanitized, record: Record, reused: PageDraft | None) -> Page:
        text = labelled(area.name, clean)
        is_of_first_release = reused and reused.earlier and reused.earlier.record.verdicts is None
        verdicts = None if is_of_first_release else {key: verdict for key, verdict in clean.verdicts.items() if verdict}
        return self._page(area, text, msgspec.structs.replace(record, author="model", verdicts=verdicts))

    def _page(self, area: Area, text: str, record: Record) -> Page:
        """Completes the record with what follows from the text."""
        record = msgspec.structs.replace(record, digest=digest(text), blobs=blobs_under(text, self._index, area))
        self._index.workspace.cache.put(self._checked_key(area, record), True)
        return Page(text, record)

    def _was_checked(self, area: Area, record: Record) -> bool:
        return bool(self._index.workspace.cache.get(self._checked_key(area, record), bool))

    def _checked_key(self, area: Area, record: Record) -> str:
        """The cache, which no commit can write, remembers which page held against which blobs."""
        return f"page/{digest(area.name, record.digest, record.blobs, (self._public,))}"
