"""One `git cat-file` that answers every question about objects. Starting git costs more than most answers do."""

import subprocess
import tempfile
import weakref
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import IO, Literal, NamedTuple, cast

# With `--buffer`, git reads every question before it answers one, so neither side can fill a pipe and wait forever.
READER_ARGUMENTS = ("cat-file", "--batch-command=%(objecttype) %(objectsize)", "--buffer")
Question = Literal["info", "contents"]
_NO_OBJECT = "0" * 40


class GitObject(NamedTuple):
    type: bytes
    size: int
    content: bytes  # Empty if only its `info` was asked for.


class ReaderEnded(Exception):
    """Its argument is what git said."""


class ObjectReader:
    """For one thread at a time. The process ends with this object, or with a question that fails."""

    def __init__(self, start: Callable[[IO[bytes], ExitStack], subprocess.Popen[bytes]]) -> None:
        """`start` runs git with `READER_ARGUMENTS`, with its errors in a file: nothing would empty a pipe.

        What it puts on the stack lasts as long as the process.
        """
        resources = ExitStack()
        self._errors = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._process = process = start(self._errors, resources)
        self._questions, self._answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._stop = weakref.finalize(self, _stop, process, resources)

    def is_running(self) -> bool:
        return self._process.poll() is None

    def ask(self, question: Question, names: Iterable[str]) -> list[GitObject | None]:
        """None for an object that the clone lacks."""
        one_line_names = (_NO_OBJECT if "\n" in name else name for name in names)
        lines = [f"{question} {name}\n" for name in one_line_names]
        try:
            self._questions.write("".join([*lines, "flush\n"]).encode())
            self._questions.flush()
            return [self._answer(question) for _ in lines]
        except (EOFError, BrokenPipeError):
            self._errors.seek(0)
            said = self._errors.read()
            self._stop()
            raise ReaderEnded(said) from None
        except BaseException:  # The next question would get the rest of these answers.
            self._stop()
            raise

    def _answer(self, question: Question) -> GitObject | None:
        header = self._answers.readline()
        if not header.endswith(b"\n"):
            raise EOFError
        kind, _, size = header[:-1].rpartition(b" ")
        if not size.isdigit():
            return None
        if question == "info":
            return GitObject(kind, int(size), b"")
        content = self._answers.read(int(size))
        if not self._answers.read(1):
            raise EOFError
        return GitObject(kind, int(size), content)


def _stop(process: subprocess.Popen[bytes], resources: ExitStack) -> None:
    """Closing its input would not do: a forked worker may hold that open."""
    with resources, suppress(BrokenPipeError), process:
        process.kill()
