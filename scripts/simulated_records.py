"""Accelerations of a simple span under trains and ambient forces, found without viaduct.

Each mode is stepped exactly, with its force held over a short step. Each axle may carry a sprung
mass, whose suspension couples it to the deck. Damping and frequency may change with the amplitude.
Run as a script, it writes the tutorial's records.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
STEPS_A_SECOND = 2000


@dataclass
class Mode:
    hz: float
    damping_percent: float
    half_waves: int = 1
    twists: bool = False


@dataclass
class Deck:
    span_m: float
    mass_kg_per_m: float
    modes: list[Mode]
    sensors: list[tuple[float, float]]  # x in m, and the share of the way from the centre line out
    track: float = 0.5  # the same share
    damping_rise: float = 0  # the share by which 1 m/s² of a mode's amplitude raises its damping
    softening: float = 0  # and lowers its frequency

    def shapes(self, x: Array, across: Array | float) -> Array:
        """At unit modal mass, with a row for each mode."""
        on_deck = (x >= 0) & (x <= self.span_m)
        rows = [
            np.sin(mode.half_waves * np.pi * x / self.span_m)
            * (np.sqrt(3) * across if mode.twists else 1)
            for mode in self.modes
        ]
        return np.asarray(np.array(rows) * on_deck * np.sqrt(2 / self.mass_kg_per_m / self.span_m))

    def at_sensors(self) -> Array:
        return self.shapes(*np.array(self.sensors).T)


@dataclass
class Train:
    positions_m: Array
    loads_kn: Array
    sprung_hz: float = 0  # of the whole load of each axle on its suspension; 0 for constant loads


def coaches(count: int, length_m: float, load_kn: float, sprung_hz: float = 0) -> Train:
    """Each has two bogies of two axles."""
    own = np.array([0, 2.5, length_m - 7.5, length_m - 5])
    positions = (length_m * np.arange(count)[:, None] + own).ravel()
    return Train(positions, np.full(len(positions), load_kn), sprung_hz)


def passage(deck: Deck, train: Train, speed_kmh: float, rate_hz: int, after_s: float) -> Array:
    """A row for each reading, from 2 s before the train."""
    step, speed = 1 / STEPS_A_SECOND, speed_kmh / 3.6
    seconds = 2 + (train.positions_m[-1] + deck.span_m) / speed + after_s
    times = np.arange(-2, seconds - 2, step)
    first_omega = 2 * np.pi * np.array([mode.hz for mode in deck.modes])
    first_zeta = np.array([mode.damping_percent for mode in deck.modes]) / 100
    largest = np.abs(deck.shapes(np.linspace(0, deck.span_m, 201), 1.0)).max(axis=1)
    weights, sprung = 1e3 * train.loads_kn, 2 * np.pi * train.sprung_hz
    q, v = np.zeros((2, len(deck.modes)))
    body, body_speed = np.zeros((2, len(weights)))
    accelerations = np.zeros((len(times), len(deck.modes)))
    for row, time in enumerate(times):
        force, dynamic = np.zeros(len(deck.modes)), np.zeros(len(deck.modes))
        if 0 <= speed * time <= train.positions_m[-1] + deck.span_m:
            under = deck.shapes(speed * time - train.positions_m, deck.track)
            pull = sprung**2 * (body - q @ under) + 0.3 * sprung * (body_speed - v @ under)
            body_speed -= step * pull
            body += step * body_speed
            force = under @ (weights * (1 + pull / 9.81))
            dynamic = force / first_omega**2
        amplitude = largest * first_omega * np.hypot(first_omega * (q - dynamic), v)
        omega = first_omega * (1 - deck.softening * amplitude)
        zeta = first_zeta * (1 + deck.damping_rise * amplitude)
        accelerations[row] = force - 2 * zeta * omega * v - omega**2 * q
        pole = omega * (-zeta + 1j * np.sqrt(1 - zeta**2))
        state = v - pole.conj() * q
        state = (state + force / pole) * np.exp(pole * step) - force / pole
        q, v = state.imag / pole.imag, (pole * state).imag / pole.imag
    return np.asarray(accelerations[:: STEPS_A_SECOND // rate_hz] @ deck.at_sensors())


def ambient(deck: Deck, rows: int, rate_hz: int, draw: np.random.Generator) -> Array:
    """Each mode has white forces of its own. The liveliest sensor has a deviation of 1."""
    ratio = np.fft.rfftfreq(rows, 1 / rate_hz)[:, None] / [mode.hz for mode in deck.modes]
    zeta = np.array([mode.damping_percent for mode in deck.modes]) / 100
    gain = -(ratio**2) / (1 - ratio**2 + 2j * zeta * ratio)
    forces = np.fft.rfft(draw.normal(size=(rows, len(deck.modes))), axis=0)
    values = np.fft.irfft(gain * forces, rows, axis=0) @ deck.at_sensors()
    return np.asarray(values / values.std(axis=0).max())


def noisy(
    deck: Deck, values: Array, rate_hz: int, noise: float, draw: np.random.Generator
) -> Array:
    """With the sensors' own noise in m/s², and a fifth as much ambient vibration."""
    background = ambient(deck, len(values), rate_hz, draw)
    return values + noise * (draw.normal(size=values.shape) + background / 5)


def write_record(file: Path, values: Array, rate_hz: int, *names: str, title: str = "") -> None:
    names = names or tuple(f"sensor_{number + 1}_ms2" for number in range(values.shape[1]))
    np.savetxt(
        file,
        np.column_stack([np.arange(len(values)) / rate_hz, values]),
        fmt=["%.3f", *["%.4f"] * len(names)],
        delimiter=",",
        header=title + ",".join(["time_s", *names]),
        comments="",
    )


def write_tutorial_records() -> None:
    """An ICE 3 on the bridge of configs/ageing_span.toml, as that bridge is taken to be."""
    deck = Deck(16, 25_800, [Mode(8.1, 1.9), Mode(31.6, 2.3, 2)], [(8, 0), (4, 0)])
    positions = (24.775 * np.arange(8)[:, None] + [0, 2.5, 17.375, 19.875]).ravel()
    train = Train(positions, np.repeat([152.1, 135.9, 152.1], [12, 8, 12]))
    draw = np.random.default_rng(1)
    for number, speed_kmh in enumerate([118, 143, 158], 1):
        write_record(
            Path(__file__).parents[1] / "configs" / "data" / f"passage_{number}.csv",
            noisy(deck, passage(deck, train, speed_kmh, 200, 7), 200, 0.002, draw),
            200,
            *["midspan_ms2", "quarter_ms2"],
            title="# Simulated for the tutorial. No real bridge was measured.\n",
        )


if __name__ == "__main__":
    write_tutorial_records()
