#!/usr/bin/env python3
"""Finds the fatigue damage of some passages without viaduct, and sets viaduct's beside it.

    pip install fatpack scipy
    scripts/compare_fatpack.py [--write]

The stress is the exact static one, plus the dynamic part of three sine modes from SciPy, over a
minute of free vibration. fatpack counts its cycles and adds their damage. --write stores those
answers in tests/peers/fatpack.json, where the tests find them.
"""

import argparse
import csv
import importlib
import io
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

fatpack: Any = importlib.import_module("fatpack")
signal: Any = importlib.import_module("scipy.signal")

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "bin" / "viaduct"
MODES, FREE_SECONDS, TIME_STEP = 3, 60, 1e-4


class Passage(NamedTuple):
    span_m: float
    mass_kg_per_m: float
    first_frequency_hz: float
    damping_percent: float
    train: str
    speed_kmh: float
    x_m: float
    section_modulus_m3: float
    curve: str
    category_MPa: float
    partial_factor: float


PASSAGES = [
    Passage(30, 12000, 3.6, 0.5, "HSLM-A1", 233.28, 15, 0.36, "steel", 71, 1.35),  # at resonance
    Passage(30, 12000, 3.6, 0.5, "ICE3", 250, 15, 0.1, "steel", 71, 1.35),
    Passage(20, 8000, 4, 0.5, "Talgo350", 189.2, 7.3, 0.08, "steel", 56, 1.15),  # between sections
    Passage(8, 7000, 14, 2, "fatigue-6", 100, 4, 0.025, "steel", 80, 1),
    Passage(5, 6000, 22, 2.4, "fatigue-3", 250, 1.37, 0.01, "steel", 90, 1.35),
    Passage(15, 15000, 5, 1.85, "HSLM-A10", 243, 7.5, 0.05, "straight_bars", 162.5, 1.15),
    Passage(12, 14000, 9, 1.5, "fatigue-11", 120, 6, 0.05, "welded_bars", 58.5, 1.15),
]


def call(*arguments: str) -> str:
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=True)
    return done.stdout


def stress_history(own: Passage, train: str) -> Any:
    """In MPa, for the worse of the train's two directions to be picked from."""
    span, x, speed = own.span_m, own.x_m, own.speed_kmh / 3.6
    axles = [(float(a), 1000 * float(b)) for a, b in list(csv.reader(io.StringIO(train)))[1:]]
    times = np.arange(0, (axles[-1][0] + span) / speed + FREE_SECONDS, TIME_STEP)
    moments, forces = np.zeros_like(times), np.zeros((MODES, len(times)))
    for behind, load in axles:
        on = np.flatnonzero(abs(speed * times - behind - span / 2) <= span / 2)
        at = speed * times[on] - behind
        moments[on] += load * np.minimum(at * (span - x), x * (span - at)) / span
        forces[:, on] += load * np.sin(np.outer(range(1, MODES + 1), np.pi * at / span))
    for n, force in enumerate(forces, start=1):
        omega, zeta = 2 * np.pi * own.first_frequency_hz * n * n, own.damping_percent / 100
        system = [omega**2], [1, 2 * zeta * omega, omega**2]
        top, bottom, _ = signal.cont2discrete(system, TIME_STEP, "foh")
        beyond_static = signal.lfilter(top[0], bottom, force) - force
        moments += 2 * span / (n * np.pi) ** 2 * math.sin(n * np.pi * x / span) * beyond_static
    return (1 + 0.56 * math.exp(-span * span / 100) / 4) * moments / own.section_modulus_m3 / 1e6


def curve_of(own: Passage) -> Any:
    if own.curve == "steel":
        return fatpack.TriLinearEnduranceCurve(own.category_MPa)
    curve = fatpack.BiLinearEnduranceCurve(own.category_MPa)
    curve.m1, curve.m2, curve.Nc = (5, 9, 1e6) if own.curve == "straight_bars" else (3, 5, 1e7)
    curve.Nd = curve.Nc
    return curve


def peer_damage(own: Passage) -> float:
    train = call("trains", own.train)
    damages = []
    for x in own.x_m, own.span_m - own.x_m:
        ranges = fatpack.find_rainflow_ranges(stress_history(own._replace(x_m=x), train), k=20_000)
        damages.append(float(curve_of(own).find_miner_sum(own.partial_factor * ranges)))
    return max(damages)


def case_of(own: Passage) -> str:
    return f"""\
[bridge]
spans_m = [{own.span_m}]
mass_kg_per_m = {own.mass_kg_per_m}
first_frequency_hz = {own.first_frequency_hz}
damping_percent = {own.damping_percent}
[traffic]
trains = ["{own.train}"]
speeds_kmh = [{own.speed_kmh}]
[analysis]
modes = {MODES}
[fatigue]
traffic = [{{ train = "{own.train}", speed_kmh = {own.speed_kmh}, per_day = 10 }}]
[[fatigue.details]]
x_m = {own.x_m}
section_modulus_m3 = {own.section_modulus_m3}
curve = "{own.curve}"
category_MPa = {own.category_MPa}
partial_factor = {own.partial_factor}
"""


def own_damage(case: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "case.toml").write_text(case)
        call("run", f"{folder}/case.toml", f"--out={folder}/out")
        with (Path(folder) / "out" / "fatigue.csv").open(newline="") as file:
            return float(next(csv.DictReader(file))["damage_per_passage"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    writes = parser.parse_args().write
    answers = []
    for own in PASSAGES:
        theirs, ours = peer_damage(own), own_damage(case_of(own))
        print(
            f"{own.train:11} {own.span_m:3} m {own.curve:14} {theirs:.4e} {ours / theirs - 1:+.2%}"
        )
        answers.append({"case": case_of(own), "damage_per_passage": float(f"{theirs:.5g}")})
    if writes:
        (ROOT / "tests/peers/fatpack.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    main()
