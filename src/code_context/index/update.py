"""Lists a commit's files, and parses those that the previous snapshot does not have."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module

from code_context.errors import CodeContextError
from code_context.frameworks.facts import load_catalog
from code_context.git.repository import SUBMODULE_MODE
from code_context.index import screening
from code_context.index.background import importing_meanwhile, in_background
from code_context.index.model import SourceFile
from code_context.index.storage.snapshot import Entry, Snapshot, name_key
from code_context.index.storage.store import digest_of, facts_key, parse_files
from code_context.index.workers import Lost, available_cores, run_batches
from code_context.index.workspace import Workspace
from code_context.languages import dialects, extension
from code_context.languages.facts import Digest
from code_context.languages.language import Dialect, Language
from code_context.output import DEFAULT_FOLDER
from code_context.paths import stem_of
from code_context.text import count

_BATCH_BYTES = 1_000_000
_ONE_WORKER_BYTES = 150_000
_NEEDED_NEXT = ("code_context.index.relink", "code_context.index.bridges.find")


def update(workspace: Workspace, commit: str, exclude: Sequence[str], previous: Snapshot) -> Snapshot:
    repo, settings = workspace.repo, workspace.settings
    listed = [entry for entry in repo.tree(commit) if f"/{DEFAULT_FOLDER}/" not in f"/{entry.path}"]
    if len(listed) > settings.max_files:
        cause = f"The commit has {len(listed):,} files, over the limit of {settings.max_files:,}"
        raise CodeContextError(cause, "Raise CODE_CONTEXT_MAX_FILES if the machine has the memory.")
    repo.fetch_blobs(commit)
    snapshot = Snapshot({}, {}, previous.providers)
    screened = f"screened/{screening.path_inputs(listed, exclude)}"
    reasons = workspace.cache.remember(screened, dict[str, str], lambda: screening.by_path(repo, listed, exclude))
    new = []
    for entry in listed:
        path, reason = entry.path, reasons.get(entry.path, "")
        file = previous.files.get(path)
        same = file is not None and file.blob == entry.blob and file.mode == entry.mode
        if file is None or not same or not _holds(workspace, file, reason):
            new.append(file := SourceFile(path, entry.blob, -1, entry.mode, skipped=reason))
        snapshot.files[path] = file
    parsed = _read(workspace, new)
    changed = {file.path for file in new if file != previous.files.get(file.path)}
    for path in snapshot.files:
        entries = parsed if path in changed else previous.entries
        if path in entries:
            snapshot.entries[path] = entries[path]
    from code_context.index.relink import relink  # `_parse` has had time to import it.

    relink(workspace, previous, snapshot, changed | (previous.files.keys() - snapshot.files.keys()))
    return snapshot


def _holds(workspace: Workspace, file: SourceFile, reason: str) -> bool:
    """Whether what is known of an unchanged file stands. `reason` is why its path is now skipped, if it is.

    A skip for any other reason is looked at again, since a setting or an accident may have caused it.
    """
    if reason:
        return file.skipped == reason
    return file.skipped == (screening.GENERATED if file.says_generated else "") and workspace.store.fits(file)


def _read(workspace: Workspace, files: list[SourceFile]) -> dict[str, Entry]:
    """Fill in new files, and return the entries of those that are parsed."""
    store = workspace.store
    blobs = [file for file in files if file.mode != SUBMODULE_MODE]
    wanted = []
    for file, size in zip(blobs, workspace.repo.sizes([file.blob for file in blobs]), strict=True):
        file.size = size
        if file.skipped:
            if file.skipped == screening.GENERATED and 0 <= size <= screening.MAX_GENERATED_BYTES:
                wanted.append(file)
        elif size < 0:
            file.skipped = "missing from this clone"
        elif not store.fits(file):
            file.skipped = f"over {workspace.settings.max_file_bytes:,} bytes"
        elif extension(file.path) in dialects() or not extension(file.path) or size in screening.LFS_POINTER_SIZES:
            wanted.append(file)
    known = store.load(wanted)
    failures = _parse(
        workspace, list({facts_key(file): file for file in wanted if facts_key(file) not in known}.values())
    )
    entries = {}
    for file in wanted:
        key = facts_key(file)
        digest = Digest(failures[key]) if key in failures else digest_of(known[key])
        file.skipped = file.skipped or digest.skipped
        if digest.extension:
            entries[file.path] = _describe(file, digest)
    return entries


def _describe(file: SourceFile, digest: Digest) -> Entry:
    """A generated file counts as a user of other files, and as nothing else."""
    file.read_as, file.says_generated, file.lines = digest.extension, digest.says_generated, digest.lines
    provides = "\n".join(digest.provides)
    if file.skipped:
        return Entry(b"", provides)
    file.language, file.doc = dialects()[digest.extension][1].name, digest.doc
    file.incomplete, file.has_error, file.has_tests = digest.incomplete, digest.has_error, digest.has_tests
    file.symbols, file.functions = digest.symbols, digest.functions
    file.complexity, file.max_complexity = digest.complexity, digest.max_complexity
    # A component is its file's default export, and goes by the file's name.
    names = (*digest.names, stem_of(file.path)) if "default" in digest.names else digest.names
    return Entry(array("I", map(name_key, names)).tobytes(), provides)


def _parse(workspace: Workspace, files: list[SourceFile]) -> dict[str, str]:
    """Parse into the store. Returns the reason for each file on which the parser failed, by `facts_key`."""
    if not files:
        return {}
    settings, failures = workspace.settings, {}
    workers = settings.workers or available_cores()
    work = partial(parse_files, workspace.repo)
    is_small = sum(file.size for file in files) <= _ONE_WORKER_BYTES
    batches = [files] if is_small else list(_batches(files, workers))
    used = [dialects()[suffix] for suffix in {extension(file.path) for file in files} & dialects().keys()]
    modules = (*_NEEDED_NEXT, *workspace.needed_later)
    with importing_meanwhile(modules):
        _load_grammars(used)

    def prepare_the_rest() -> None:
        for module in modules:
            import_module(module)
        for language, _ in used:
            workspace.store.prelude(language.prelude_owner)
        load_catalog()

    with workspace.progress.stage(f"Parsing {count(len(files), 'file')}"):
        for results in run_batches(work, batches, workers, settings.parse_seconds, prepare_the_rest):
            workspace.store.save({facts_key(file): each for file, each in results if not isinstance(each, Lost)})
            for file, lost in results:
                if isinstance(lost, Lost):
                    timed_out = f"the parser took over {settings.parse_seconds:g} s"
                    failures[facts_key(file)] = timed_out if lost.timed_out else "the parser failed"
    return failures


def _load_grammars(used: Iterable[tuple[Language, Dialect]]) -> None:
    """Once, for every worker to inherit. While tree-sitter compiles a query, other threads can run."""
    from code_context.languages.reader.parse import prepared

    distinct = {(language, dialect.grammar): (language, dialect) for language, dialect in used}
    with ExitStack() as threads:
        loading = [threads.enter_context(in_background(partial(prepared, *each))) for each in distinct.values()]
    for result in loading:
        result()


def _batches(files: list[SourceFile], workers: int) -> Iterator[list[SourceFile]]:
    """Ever smaller ones, so that the workers finish together."""
    remaining = sum(file.size for file in files)
    batch: list[SourceFile] = []
    size = 0
    for file in files:
        batch.append(file)
        size += file.size
        if size >= max(min(_BATCH_BYTES, remaining // (2 * workers)), 40_000):
            yield batch
            batch, size, remaining = [], 0, remaining - size
    if batch:
        yield batch
