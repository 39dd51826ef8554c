#!/usr/bin/env python3
"""Identification from simulated records: its errors, its intervals, its speed, and pyOMA2's.

scripts/records_figures.py [accuracy|refusals|hour|pyoma]... [--draws N]
"""

import argparse
import csv
import importlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ROOT, Figure, Runner, show
from simulated_records import Array, Deck, Mode, ambient, coaches, noisy, passage, write_record

RATE_HZ = 250
SPAN = Deck(20, 12_000, [Mode(6.2, 1.5), Mode(24.1, 2.0, 2)], [(10, 0), (5, 0), (14, 0)])
CLOSE = Deck(
    24,
    14_000,
    [Mode(6.0, 1.2), Mode(6.3, 1.6, twists=True), Mode(23.5, 1.8, 2)],
    [(12, 1), (12, -1), (6, 1), (6, -1)],
)
LIGHT = Deck(14, 4000, [Mode(9.0, 1.0), Mode(35.0, 1.5, 2)], [(7, 0), (3.5, 0)])


@dataclass
class Trial:
    name: str
    deck: Deck
    speeds_kmh: tuple[float, ...] = (170, 215, 260)  # none: half an hour of ambient vibration
    sprung_hz: float = 0
    noise: float = 0.02  # as a share of a passage's peak

    def clean_passages(self) -> list[Array]:
        train = coaches(6, 25, 170, self.sprung_hz)
        return [passage(self.deck, train, speed, RATE_HZ, 12) for speed in self.speeds_kmh]

    def records(self, passages: list[Array], draw: np.random.Generator) -> list[Array]:
        if not passages:
            values = ambient(self.deck, 1800 * RATE_HZ, RATE_HZ, draw)
            return [1e-3 * (values + 0.3 * draw.normal(size=values.shape))]
        return [
            noisy(self.deck, own, RATE_HZ, self.noise * float(np.abs(own).max()), draw)
            for own in passages
        ]


TRIALS = [
    Trial("a simple span", SPAN),
    Trial("one passage, one sensor", replace(SPAN, sensors=[(8, 0)]), (280,)),
    Trial("modes 5 % apart", CLOSE),
    Trial("the same with one sensor", replace(CLOSE, sensors=[(10, 1)])),
    Trial("a light deck under heavy vehicles", LIGHT, sprung_hz=5),
    Trial("5 % of noise", SPAN, noise=0.05),
    Trial("ambient vibration", SPAN, ()),
    Trial("ambient, modes 5 % apart", CLOSE, ()),
]


def identified(runner: Runner, records: list[Array]) -> list[dict[str, float]]:
    """None if the records are refused."""
    for number, values in enumerate(records):
        np.save(runner.scratch / f"{number}.npy", values)
    files = [f"{number}.npy" for number in range(len(records))]
    case = runner.scratch / "records.toml"
    case.write_text(f"kind = 'records'\nfiles = {files}\nrate_hz = {RATE_HZ}\nunit = 'm/s2'\n")
    out = runner.scratch / "out"
    done = subprocess.run([runner.program, "run", case, "--out", out], capture_output=True)
    if b"show no mode" in done.stderr:
        return []
    done.check_returncode()
    with (out / "identified.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [{key: float(row[key]) for key in list(row)[:5]} for row in rows]


def accuracy(runner: Runner, draws: int) -> Iterator[Figure]:
    for trial in TRIALS:
        passages, draw = trial.clean_passages(), np.random.default_rng(1)
        errors, scores, false = [], [], 0
        for _ in range(draws):
            for row in identified(runner, trial.records(passages, draw)):
                found = np.array([row["frequency_hz"], row["damping_percent"]])
                true = min(trial.deck.modes, key=lambda mode: abs(mode.hz - found[0]))
                error = found - [true.hz, true.damping_percent]
                if abs(error[0]) > 0.02 * true.hz:
                    false += 1
                    continue
                errors.append(100 * error / [true.hz, true.damping_percent])
                scores.append(error / [row["frequency_sd_hz"], row["damping_sd_percent"]])
        hz, damping = np.abs(errors).max(axis=0)
        covered = 100 * float(np.mean(np.abs(scores) < 1.96))
        yield Figure(trial.name, f"{len(errors)} of {draws * len(trial.deck.modes)} modes found")
        yield Figure("  false modes", str(false), "0", false == 0)
        yield Figure("  the largest error of a frequency", f"{hz:.2f} %", "0.5 %", hz < 0.5)
        yield Figure("  the largest error of a damping", f"{damping:.0f} %", "15 %", damping < 15)
        yield Figure(
            "  95 % intervals that hold the truth", f"{covered:.0f} %", "90 %", covered > 90
        )


def refusals(runner: Runner, draws: int) -> Iterator[Figure]:
    draw = np.random.default_rng(2)
    clean = passage(SPAN, coaches(6, 25, 170), 215, RATE_HZ, 12)
    leaving = int((2 + 165 / (215 / 3.6)) * RATE_HZ)
    peak = float(np.abs(clean).max())
    kinds: dict[str, Callable[[], Array]] = {
        "white noise": lambda: 1e-3 * draw.normal(size=(900 * RATE_HZ, 3)),
        "noise and a machine's hum": lambda: (
            (
                1e-3
                * (draw.normal(size=(900 * RATE_HZ, 2)).T + np.sin(np.arange(900 * RATE_HZ) * 0.6))
            ).T
        ),
        "a record that ends under the train": lambda: noisy(
            SPAN, clean[: leaving - int(draw.integers(0, RATE_HZ))], RATE_HZ, 0.02 * peak, draw
        ),
        "a passage drowned in noise": lambda: clean + 0.7 * peak * draw.normal(size=clean.shape),
    }
    for name, make in kinds.items():
        numbers = sum(bool(identified(runner, [make()])) for _ in range(draws))
        yield Figure(f"{name}: records with a result", f"{numbers} of {draws}", "0", numbers == 0)


def hour(runner: Runner, _draws: int) -> Iterator[Figure]:
    """With a train every five minutes."""
    deck = replace(CLOSE, sensors=[(24 * (1 + i // 2) / 9, (-1) ** i) for i in range(16)])
    draw = np.random.default_rng(3)
    values = noisy(deck, np.zeros((3_600_000, 16)), 1000, 0.004, draw)
    for number, speed in enumerate(np.linspace(160, 270, 12)):
        own = passage(deck, coaches(8, 25, 170), speed, 1000, 30)
        values[300_000 * number + 100_000 :][: len(own)] += own
    np.save(runner.scratch / "hour.npy", values.astype(np.float32))
    write_record(runner.scratch / "hour.csv", values, 1000)
    for keys in "files = 'hour.csv'", "files = 'hour.npy'\nrate_hz = 1000\nunit = 'm/s2'":
        (runner.scratch / "hour.toml").write_text(f"kind = 'records'\n{keys}\n")
        run = runner.median_run("hour.toml")
        name = f"an hour of 16 channels at 1 kHz, as {keys.split()[2]}"
        yield Figure(name, f"{run.seconds:.1f} s", "10 s", run.seconds < 10)
        used = run.megabytes["master"]
        yield Figure("  its memory", f"{used:.0f} MB", "500 MB", used < 500)
        found = run.column("identified.csv", "frequency_hz")
        is_right = len(found) == len(deck.modes) and np.allclose(
            found, [mode.hz for mode in deck.modes], rtol=0.005
        )
        yield Figure("  its modes", ", ".join(f"{hz:.3f}" for hz in found), "0.5 %", is_right)


def pyoma(runner: Runner, _draws: int) -> Iterator[Figure]:
    """pyOMA2 is told the true frequencies and a good order. viaduct is told nothing."""
    algorithms: Any = importlib.import_module("pyoma2.algorithms")
    setups: Any = importlib.import_module("pyoma2.setup")
    for trial in (trial for trial in TRIALS if not trial.speeds_kmh):
        (values,) = trial.records([], np.random.default_rng(4))
        start = time.perf_counter()
        ours = identified(runner, [values])
        middle = time.perf_counter()
        setup = setups.SingleSetup(values, fs=RATE_HZ)
        method = algorithms.SSI(name="ssi", method="cov", br=60, ordmax=30)
        setup.add_algorithms(method)
        setup.run_by_name("ssi")
        setup.mpe("ssi", sel_freq=[mode.hz for mode in trial.deck.modes], order_in=20)
        times = f"{middle - start:.1f} s; pyOMA2 {time.perf_counter() - middle:.1f} s"
        yield Figure(trial.name, times)
        for mode, row, hz, ratio in zip(
            trial.deck.modes, ours, method.result.Fn, method.result.Xi, strict=True
        ):
            yield Figure(
                f"  {mode.hz} Hz, {mode.damping_percent} %; pyOMA2 {hz:.4f} Hz, {ratio:.3%}",
                f"{row['frequency_hz']:.4f} Hz, {row['damping_percent']:.3f} %",
            )


PARTS = {part.__name__: part for part in (accuracy, refusals, hour, pyoma)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--draws", type=int, default=40)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(options.program, Path(scratch))
        met = [show(PARTS[part](runner, options.draws)) for part in options.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
