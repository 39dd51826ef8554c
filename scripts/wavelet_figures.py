#!/usr/bin/env python3
"""Measures the wavelet transforms beside PyWavelets, which is Debian's python3-pywt."""

import argparse
import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pywt  # type: ignore[import-not-found]
from measuring import ROOT, Figure, Run, Runner, show

PRECISIONS = "float32", "float64"


def haar(runner: Runner) -> Iterator[Figure]:
    bench = subprocess.run([runner.program, "bench"], capture_output=True, text=True, check=True)
    table = bench.stdout.split("Haar's")[1].split("\n\n")[0].splitlines()[2:]
    for device, precision, *rates in map(str.split, table):
        copy, *ours = map(float, rates)
        name = f"Haar on {device}, {precision}, resident"
        if device != "cpu":
            shares = ", ".join(f"{100 * rate / copy:.0f}" for rate in ours)
            yield Figure(name, f"{shares} % of {copy:.0f} GB/s", "70 %", min(ours) >= 0.7 * copy)
            continue
        signal = np.ones(1 << 24, np.dtype(precision))
        forward = partial(pywt.wavedec, signal, "haar", "zero", 6)
        inverse = partial(pywt.waverec, forward(), "haar", "zero")
        for way, peer, rate in (("forward", forward, ours[1]), ("inverse", inverse, ours[2])):
            theirs = 2e-9 * signal.nbytes / min(timeit.repeat(peer, number=1, repeat=5))
            measured = f"{rate:.1f} GB/s, PyWavelets {theirs:.1f}"
            yield Figure(f"{name}, {way}", measured, "3 times", rate >= 3 * theirs)


def best_run(runner: Runner, keys: str, device: str = "cpu") -> Run:
    """By the transform's own time, from file to file. The host gets one core, as PyWavelets has."""
    (runner.scratch / "w.toml").write_text(f'kind = "wavelet"\n{keys}')
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)} if device == "cpu" else cores)
    runs = [runner.run("w.toml", f"--device={device}", "--servers=0") for _ in range(3)]
    os.sched_setaffinity(0, cores)
    return min(runs, key=lambda run: run.summary["seconds"])


def beside(name: str, run: Run, peer: Callable[[], None], error: float, allowed: float) -> Figure:
    theirs = min(timeit.repeat(peer, number=1, repeat=3))
    measured = f"{run.summary['seconds']:.2f} s, PyWavelets {theirs:.2f}; apart {error:.0e} "
    return Figure(name, measured, f"apart {allowed:.0e}", error < allowed)


def noise(runner: Runner, length: int, precision: str) -> Any:
    signal = np.random.default_rng(0).normal(size=length).astype(precision)
    np.save(runner.scratch / "x.npy", signal)
    return signal


def peer_daubechies(folder: Path, wavelet: str) -> None:
    approximation, *details = pywt.wavedec(np.load(folder / "x.npy"), wavelet, "zero", 6)
    np.save(folder / "approximation.npy", approximation)
    np.save(folder / "details.npy", np.concatenate(details))


def daubechies(runner: Runner) -> Iterator[Figure]:
    for precision in PRECISIONS:
        noise(runner, 1 << 24, precision)
        for wavelet in ("db2", "db10"):
            keys = f'signal = "x.npy"\nwavelet = "{wavelet}"\nlevels = 6\ndetails = true'
            run = best_run(runner, keys)
            peer = partial(peer_daubechies, runner.scratch, wavelet)
            peer()
            ours, theirs = (np.load(at / "details.npy") for at in (run.folder, runner.scratch))
            allowed = 50 * float(np.finfo(precision).eps)
            name = f"{wavelet} of 2^24 values, {precision}"
            yield beside(name, run, peer, abs(ours - theirs).max(), allowed)


def peer_morlet(folder: Path, scales: Any) -> None:
    found = pywt.cwt(np.load(folder / "x.npy"), scales, "cmor2-1", method="fft")[0]
    np.save(folder / "coefficients.npy", found)


def morlet(runner: Runner) -> Iterator[Figure]:
    """Only mean amplitudes are compared, since PyWavelets' table of the wavelet is coarse."""
    keys = f'signal = "x.npy"\nwavelet = "morlet"\nrate_hz = 200\ncycles = {2 * np.pi}\n'
    keys += "lowest_hz = 3\nhighest_hz = 30\nfrequencies = 48\n"
    for precision in PRECISIONS:
        noise(runner, 1 << 19, precision)
        run = best_run(runner, f"{keys}coefficients = true")
        scales = 200 / np.array(run.summary["frequencies_hz"])
        peer = partial(peer_morlet, runner.scratch, scales)
        peer()
        ours, theirs = (
            abs(np.load(at / "coefficients.npy")).mean(axis=1)
            for at in (run.folder, runner.scratch)
        )
        error = abs(2 / np.sqrt(scales) * theirs / ours - 1).max()
        yield beside(f"Morlet of 2^19 values, 48 frequencies, {precision}", run, peer, error, 0.1)
        yield Figure("  only the amplitudes", f"{best_run(runner, keys).summary['seconds']:.2f} s")


def long_record(runner: Runner) -> Iterator[Figure]:
    """The amplitudes of a day at 200 Hz, with the usual band, on each kind of device there is."""
    noise(runner, 200 * 86_400, "float32")
    keys = 'signal = "x.npy"\nwavelet = "morlet"\nrate_hz = 200'
    has_gpu = Path("/dev/nvidiactl").exists()
    for device in ("cpu", "cuda", "opencl") if has_gpu else ("cpu",):
        seconds = best_run(runner, keys, device).summary["seconds"]
        yield Figure(f"Morlet of a day at 200 Hz, on {device}", f"{seconds:.2f} s")


def main() -> None:
    measures = {part.__name__: part for part in (haar, daubechies, morlet, long_record)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=measures)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    options = parser.parse_args()
    met = True
    for what in options.what:
        with tempfile.TemporaryDirectory() as scratch:
            met &= show(measures[what](Runner(options.program, Path(scratch))))
    sys.exit(not met)


if __name__ == "__main__":
    main()
