"""Asking libviaduct_bridge.so, which analyses bridges in this process."""

import atexit
import ctypes
import functools
import os
import threading
from ctypes import POINTER, c_char, c_char_p, c_float, c_int32, c_int64, c_void_p
from typing import ClassVar

from ._calls import PREFIX, Fields
from ._progress import Progress, listening

POLL_S = 0.1
FAILED, BAD_INPUT, OUT_OF_MEMORY, STOPPED = 1, 2, 3, 4


class Watch(ctypes.Structure):
    """The engine's viaduct_watch: we write `stop`, and it writes `share`."""

    _fields_: ClassVar[Fields] = [("stop", c_int32), ("share", c_float)]


Take = ctypes.CFUNCTYPE(None, c_char_p, c_void_p, c_int64)


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(PREFIX / "lib" / "libviaduct_bridge.so"))
    library.viaduct_ask.argtypes = [c_char_p, POINTER(Watch), Take]
    return library


class Call(threading.Thread):
    """One request, on a thread of its own, because Python handles no signal inside a C function."""

    def __init__(self, request: bytes) -> None:
        super().__init__(name="viaduct", daemon=True)
        self._ask = _library().viaduct_ask
        self._request = request
        self.watch = Watch()
        self.files: dict[str, bytes] = {}
        self.status = FAILED
        self.lacks_memory = False
        # Thread.join will not do: once it is interrupted, it takes the thread for ended.
        self.ended = threading.Event()

    def _take(self, name: bytes, address: int | None, size: int) -> None:
        try:
            self.files[name.decode()] = (c_char * size).from_address(address or 0).raw
        except MemoryError:  # ctypes would print it and go on
            self.lacks_memory = True

    def run(self) -> None:
        _running.add(self)
        try:
            self.status = self._ask(self._request, self.watch, Take(self._take))
        finally:
            _running.discard(self)
            self.ended.set()

    def stop(self) -> None:
        self.watch.stop = 1
        if self.ident is not None:
            self.ended.wait()


_running: set[Call] = set()
os.register_at_fork(after_in_child=_running.clear)


@atexit.register
def _stop_all() -> None:
    """A daemon thread may still be in the engine, whose static objects are about to go."""
    for call in _running.copy():
        call.stop()


def ask(request: bytes, progress: Progress = False) -> dict[str, bytes]:
    """The files of the answer, by name. Any exception meanwhile first stops the engine."""
    call = Call(request)
    with listening(progress) as tell:
        try:
            call.start()
            while not call.ended.wait(POLL_S):
                tell(call.watch.share)
        except BaseException:
            call.stop()
            raise
        if call.status == STOPPED:  # by _stop_all; this ends a thread without a traceback
            raise SystemExit
        if call.lacks_memory:
            raise MemoryError("the results do not fit in memory")
        if call.status != 0:
            kinds = {BAD_INPUT: ValueError, OUT_OF_MEMORY: MemoryError}
            raise kinds.get(call.status, RuntimeError)(call.files["error"].decode(errors="replace"))
        tell(1.0)
    return call.files
