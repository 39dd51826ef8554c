"""Modes from simulated records, and two sets of records beside each other."""

import functools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from test_report import HOSTILE, browse, curves

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
from simulated_records import Deck, Mode, ambient, coaches, noisy, passage, write_record

RATE = 200
SPAN = Deck(20, 12_000, [Mode(6.2, 1.5), Mode(24.8, 2.0, 2)], [(10, 0), (5, 0), (14, 0)])
DECKS = {
    "span": SPAN,
    "close": Deck(
        24, 14_000, [Mode(6.0, 1.2), Mode(6.3, 1.6, twists=True)], [(12, 1), (12, -1), (6, 1)]
    ),
    "light": Deck(14, 4000, [Mode(9.0, 1.0)], [(7, 0)]),
    "repaired": replace(SPAN, modes=[Mode(6.5, 1.5), Mode(26, 2.0, 2)]),
    "damped": replace(SPAN, modes=[Mode(6.2, 3.0), Mode(24.8, 3.0, 2)]),
    "rising": replace(SPAN, mass_kg_per_m=4000, damping_rise=0.4),
    "falling": replace(SPAN, mass_kg_per_m=6000, damping_rise=-0.15),
}


@functools.cache
def clean(name, speed):
    return passage(DECKS[name], coaches(4, 25, 170, 5 * (name == "light")), speed, RATE, 10)


def write_passages(desk, name, noise=0.01, seed=1, speeds=(170, 215, 280)):
    draw = np.random.default_rng(seed)
    files = [f"{name}_{seed}_{speed}.csv" for speed in speeds]
    for file, speed in zip(files, speeds, strict=True):
        values = clean(name, speed)
        record = noisy(DECKS[name], values, RATE, noise * np.abs(values).max(), draw)
        write_record(desk.folder / file, record, RATE)
    return files


def identify(desk, files, keys="", **options):
    (desk.folder / "records.toml").write_text(f"kind = 'records'\nfiles = {files}\n{keys}")
    return desk.call("run", "records.toml", "--out=out", **options)


def assert_modes(desk, deck):
    rows = desk.table("identified.csv")
    assert len(rows) == len(deck.modes)
    for row, mode in zip(rows, deck.modes, strict=True):
        for key, sd, true, share in [
            ("frequency_hz", "frequency_sd_hz", mode.hz, 0.005),
            ("damping_percent", "damping_sd_percent", mode.damping_percent, 0.15),
        ]:
            assert abs(float(row[key]) - true) < min(share * true, 3 * float(row[sd]))
    shapes = np.reshape(desk.column("identified_shapes.csv", "shape"), (len(rows), -1))
    for found, true in zip(shapes, deck.at_sensors(), strict=True):
        assert found == pytest.approx(true / true[np.abs(found).argmax()], abs=0.1)


@pytest.mark.parametrize("name", ["span", "close", "light"])
def test_free_decays_give_the_modes_also_if_they_are_close_or_the_train_is_heavy(desk, name):
    identify(desk, write_passages(desk, name))
    assert_modes(desk, DECKS[name])
    leaving = [2 + (95 + DECKS[name].span_m) / (speed / 3.6) for speed in (170, 215, 280)]
    assert all(np.array(desk.column("passages.csv", "free_from_s")) > leaving)


@pytest.mark.parametrize("name", ["span", "close"])
def test_ambient_vibration_gives_the_modes_and_not_a_machines_hum(desk, name):
    draw = np.random.default_rng(1)
    values = ambient(DECKS[name], 1800 * RATE, RATE, draw)
    hum = 0.3 * np.sin(2 * np.pi * 16.7 / RATE * np.arange(len(values)))
    np.save(
        desk.folder / "a.npy", 1e-3 * (values + 0.2 * draw.normal(size=values.shape) + hum[:, None])
    )
    identify(desk, ["a.npy"], f"rate_hz = {RATE}\nunit = 'm/s2'\n")
    assert_modes(desk, DECKS[name])
    assert {row["source"] for row in desk.table("identified.csv")} == {"ambient"}


def test_the_edge_of_a_loggers_filter_is_no_mode(desk):
    noise = np.fft.rfft(np.random.default_rng(1).normal(size=(3600 * RATE, 2)), axis=0)
    gain = 1 / (1 + (np.fft.rfftfreq(3600 * RATE, 1 / RATE) / 35) ** 24)
    np.save(desk.folder / "a.npy", 1e-3 * np.fft.irfft(gain[:, None] * noise, axis=0))
    done = identify(desk, ["a.npy"], f"rate_hz = {RATE}\nunit = 'm/s2'\n", status=2)
    assert "nothing stands out" in done.stderr


def test_a_long_record_with_clipping_a_gap_and_a_dead_channel_still_gives_the_modes(desk):
    values = np.zeros((150 * RATE, 3))
    for start, speed in [(10, 170), (60, 215), (110, 280)]:
        values[start * RATE :][: len(clean("span", speed))] += clean("span", speed)
    values = noisy(SPAN, values, RATE, 0.003, np.random.default_rng(1))
    values[:, 0] = np.clip(values[:, 0], -0.7 * values[:, 0].max(), 0.7 * values[:, 0].max())
    values[45 * RATE : 47 * RATE] = np.nan
    write_record(desk.folder / "day.csv", np.column_stack([values, np.zeros(len(values))]), RATE)
    identify(desk, ["day.csv"])
    assert_modes(desk, SPAN)
    assert {row["fault"] for row in desk.table("faults.csv")} == {"clipping", "gap", "dead"}
    assert "true" in [row["peak_is_lower_bound"] for row in desk.table("passages.csv")]


def test_the_example_gives_the_modes_and_speeds_that_were_simulated(desk):
    desk.call("run", Path(__file__).parents[2] / "configs" / "records.toml", "--out=out")
    assert desk.column("identified.csv", "frequency_hz") == pytest.approx([8.1, 31.6], rel=0.005)
    assert desk.column("identified.csv", "damping_percent") == pytest.approx([1.9, 2.3], rel=0.15)
    assert desk.column("passages.csv", "speed_kmh") == pytest.approx([118, 143, 158], rel=0.01)


def test_a_damping_that_rises_with_the_amplitude_is_not_taken_beyond_what_was_seen(desk):
    identify(desk, write_passages(desk, "rising", 0.003))
    first = desk.table("identified.csv")[0]
    assert first["damping_trend"] == "rises"
    at_most = 1.5 * (1 + 0.4 * float(first["largest_amplitude_ms2"]))
    assert 1.6 < float(first["safe_damping_percent"]) < at_most
    for row in desk.table("damping.csv"):
        if row["mode"] == "1":
            true = 1.5 * (1 + 0.4 * float(row["amplitude_ms2"]))
            error = 0.03 * true + 3 * float(row["damping_sd_percent"])
            assert float(row["damping_percent"]) == pytest.approx(true, abs=error)


def test_a_damping_that_falls_goes_on_falling_up_to_the_limit(desk):
    identify(desk, write_passages(desk, "falling", 0.003))
    first = desk.table("identified.csv")[0]
    assert first["damping_trend"] == "falls"
    assert float(first["safe_damping_percent"]) < 1.5 * (
        1 - 0.15 * float(first["largest_amplitude_ms2"])
    )


def test_friction_that_stops_a_decay_gives_one_mode_and_the_damping_at_the_limit(desk):
    times = np.arange(12 * RATE) / RATE
    omega, rate, slip = 2 * np.pi * 8, 2 * np.pi * 8 * 0.01, 0.3
    draw = np.random.default_rng(1)
    files = []
    for start in 0.6, 1.2, 2:
        envelope = np.maximum(0, (start + slip / rate) * np.exp(-rate * times) - slip / rate)
        values = envelope * np.sin(omega * times) + 0.002 * draw.normal(size=len(times))
        write_record(desk.folder / f"{start}.csv", values[:, None], RATE)
        files.append(f"{start}.csv")
    identify(desk, files)
    (mode,) = desk.table("identified.csv")
    true = 100 * (rate + slip / 3.5) / omega
    assert 0.85 * true < float(mode["safe_damping_percent"]) < true


def test_records_of_summer_and_winter_give_each_mode_once_with_its_scatter(desk):
    identify(desk, write_passages(desk, "span") + write_passages(desk, "repaired"))
    assert desk.column("identified.csv", "frequency_hz") == pytest.approx([6.35, 25.4], rel=0.01)
    assert desk.column("identified.csv", "frequency_scatter_hz")[0] > 0.1


@pytest.mark.parametrize("kind", ["noise", "short noise", "under the train", "drowned"])
def test_a_record_that_cannot_tell_is_refused_with_no_table(desk, kind):
    draw = np.random.default_rng(1)
    whole = clean("span", 215)
    values = {
        "noise": 0.01 * draw.normal(size=(400 * RATE, 2)),
        "short noise": 0.01 * draw.normal(size=(10 * RATE, 2)),
        "under the train": noisy(SPAN, whole[: int(3.8 * RATE)], RATE, 0.002, draw),
        "drowned": whole + 0.7 * np.abs(whole).max() * draw.normal(size=whole.shape),
    }[kind]
    write_record(desk.folder / "a.csv", values, RATE)
    assert "the records show no mode" in identify(desk, ["a.csv"], status=2).stderr
    assert not (desk.folder / "out" / "identified.csv").exists()


def test_a_repair_changes_the_frequencies_and_other_noise_changes_nothing(desk):
    earlier = f"earlier_files = {write_passages(desk, 'span')}\n"
    done = identify(desk, write_passages(desk, "span", seed=2), earlier)
    assert "nothing by more than its scatter" in done.stdout
    assert desk.summary()["changed"] is False
    identify(desk, write_passages(desk, "repaired"), earlier)
    changed = [row for row in desk.table("changes.csv") if row["changed"] == "true"]
    assert [(row["mode"], row["quantity"]) for row in changed] == [
        ("1", "frequency_hz"),
        ("2", "frequency_hz"),
    ]
    assert float(changed[0]["present"]) / float(changed[0]["earlier"]) == pytest.approx(
        6.5 / 6.2, rel=0.002
    )
    assert "Beside the earlier records" in browse(desk)["headings"]


def test_the_report_draws_the_spectrum_and_keeps_a_sensors_name_as_text(desk):
    values = noisy(SPAN, clean("span", 280), RATE, 0.002, np.random.default_rng(1))
    write_record(desk.folder / "a.csv", values, RATE, HOSTILE, "=b", "c")
    identify(desk, ["a.csv"], "unit = 'm/s2'\n")
    seen = browse(desk)
    assert (seen["title"], seen["images"]) == ("records", 0)
    spectrum = dict(curves(seen, "spectra"))["free decays"]
    assert 50 * np.argmax(spectrum) / len(spectrum) == pytest.approx(6.2, abs=0.1)
    assert {chart["place"] for chart in seen["charts"]} >= {
        "dampings",
        "measured-shapes",
        "scalogram",
    }
    assert desk.table("identified_shapes.csv")[1]["sensor"] == "'=b"
