"""Long work in Python's own process: progress, Ctrl-C, threads and forks."""

import contextlib
import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import viaduct

ENDLESS = {"sampling.samples": 10**7, "analysis.screening": False, "output.samples": False}


class EnoughError(Exception):
    pass


def start_python(desk, program, **streams):
    # A shell starts a background job with Ctrl-C ignored.
    start = "import signal, viaduct; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{start}\nENDLESS = {ENDLESS}\n{program}"]
    return subprocess.Popen(command, cwd=desk.folder, env=desk.environment, **streams)


def printed_by(desk, program):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    ended = desk.finish(start_python(desk, program, **pipes), 0)
    return ended.stdout + ended.stderr


def test_the_engine_is_loaded_only_when_it_is_needed(desk):
    program = """
def is_loaded(): return "libviaduct_bridge" in open("/proc/self/maps").read()
print(is_loaded(), bool(viaduct.modes("span.toml")), is_loaded())"""
    assert printed_by(desk, program) == "False True True\n"


def test_python_runs_during_the_work_and_a_listener_can_stop_it(desk):
    """The share can only be seen to rise if the engine works without the GIL."""
    shares = []

    def listen(share):
        assert threading.current_thread() is threading.main_thread()
        shares.append(share)
        if len(set(shares)) == 3:
            raise EnoughError

    with pytest.raises(EnoughError):
        viaduct.analyse(desk.folder / "span.toml", ENDLESS, progress=listen)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] < 1
    viaduct.analyse(desk.folder / "span.toml", progress=shares.append)
    assert shares[-1] == 1


def test_ctrl_c_stops_the_work_and_the_next_call_is_sound(desk):
    program = """
from viaduct import _engine
try:
    viaduct.analyse("span.toml", ENDLESS, progress=lambda share: share and print(flush=True))
except KeyboardInterrupt:
    print(len(_engine._running), viaduct.analyse("span.toml").summary["crossings"])"""
    python = start_python(desk, program, stdout=subprocess.PIPE, text=True)
    python.stdout.readline()
    python.send_signal(signal.SIGINT)
    assert desk.finish(python, 0).stdout.split() == ["0", "240"]


def test_python_may_end_while_a_daemon_thread_is_in_the_engine(desk):
    program = """
import threading
begun = threading.Event()
work = lambda: viaduct.analyse("span.toml", ENDLESS, progress=lambda share: share and begun.set())
threading.Thread(target=work, daemon=True).start()
print(begun.wait())"""
    assert printed_by(desk, program) == "True\n"


def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(desk):
    screen, terminal = pty.openpty()
    program = "try: viaduct.analyse('span.toml', ENDLESS)\nexcept KeyboardInterrupt: pass"
    python = start_python(desk, program, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"%" not in shown:
        shown += os.read(screen, 1000)
    python.send_signal(signal.SIGINT)
    desk.finish(python, 0)
    with contextlib.suppress(OSError):  # which is how a terminal ends
        while more := os.read(screen, 1000):
            shown += more
    os.close(screen)
    assert shown.startswith(b"\rviaduct [")
    assert shown.endswith(b"    \r")
    assert b"\n" not in shown


@pytest.mark.parametrize(
    ("module", "progress", "has_bar"),
    [("ipykernel.iostream", True, True), ("ipykernel.iostream", False, False), ("io", True, False)],
)
def test_a_notebook_gets_a_bar_and_a_file_does_not(
    desk, monkeypatch, capsys, module, progress, has_bar
):
    written = []
    methods = {"write": lambda _, text: written.append(text), "flush": lambda _: None}
    monkeypatch.setattr(sys, "stdout", type("Stream", (), {"__module__": module, **methods})())
    monkeypatch.setattr(viaduct._progress, "QUIET_S", 0)
    viaduct.analyse(desk.folder / "span.toml", progress=progress)
    assert ("100 %" in "".join(written)) == has_bar
    assert capsys.readouterr().err == ""


def test_threads_get_their_own_answers_and_errors(desk):
    def peak(damping):
        try:
            results = viaduct.analyse(
                desk.folder / "span.toml", {"bridge.damping_percent": damping}
            )
        except ValueError as error:
            return str(error)
        return results.summary["max_acceleration_ms2"]

    dampings = [1, -1, 2, -2, 3, 4]
    with ThreadPoolExecutor(6) as threads:
        peaks = list(threads.map(peak, dampings))
    assert peaks == list(map(peak, dampings))
    assert peaks[0] > peaks[2] > peaks[4] > peaks[5]


def test_forked_processes_give_their_parents_answer(desk):
    program = """
import multiprocessing
first = viaduct.analyse("span.toml")["samples"]["max_acceleration_ms2"]
with multiprocessing.get_context("fork").Pool(2) as pool:
    for results in pool.map_async(viaduct.analyse, ["span.toml"] * 2).get(60):
        print((results["samples"]["max_acceleration_ms2"] == first).all())"""
    assert printed_by(desk, program).startswith("True\nTrue\n")
