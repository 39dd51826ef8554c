"""Showing how far a long call has come."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TextIO

Listener = Callable[[float], object]
Progress = bool | Listener

QUIET_S = 1.0
BAR_WIDTH = 30

# There is one line to draw on, so of several calls at once only one has a bar.
_line = threading.Lock()


def _screen() -> TextIO | None:
    """The stream that a person is watching, if any."""
    # A notebook shows standard error in red.
    if type(sys.stdout).__module__.startswith("ipykernel"):
        return sys.stdout
    return sys.stderr if sys.stderr is not None and sys.stderr.isatty() else None


class Bar:
    """A one-line progress bar, which appears once the work has taken QUIET_S."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._stream: TextIO | None = None
        self._shown = ""

    def __call__(self, share: float) -> None:
        seconds = time.monotonic() - self._start
        if seconds < QUIET_S:
            return
        if self._stream is None:
            stream = _screen()
            if stream is None or not _line.acquire(blocking=False):
                return
            self._stream = stream
        bar = ("#" * int(share * BAR_WIDTH)).ljust(BAR_WIDTH, "-")
        text = f"viaduct [{bar}] {int(100 * share):3} %  {seconds:.0f} s"
        if text != self._shown:
            self._shown = text
            print(f"\r{text}", end="", file=self._stream, flush=True)

    def close(self) -> None:
        if self._stream is not None:
            _line.release()
            print(f"\r{' ' * len(self._shown)}\r", end="", file=self._stream, flush=True)


@contextlib.contextmanager
def listening(progress: Progress) -> Iterator[Listener]:
    """The function to tell of each share, for the argument `progress` of a call."""
    if callable(progress):
        yield progress
    elif progress:
        with contextlib.closing(Bar()) as bar:
            yield bar
    else:
        yield lambda share: None
