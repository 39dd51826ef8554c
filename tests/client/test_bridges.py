"""Bridges in Python's own process: the numbers, and the ways to give a case."""

import copy
import io
import math
import pickle
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import viaduct

ROOT = Path(__file__).parents[2]
SPAN_M, MASS, EI = 20, 2e4, 2e10
DECK = {"spans_m": [SPAN_M], "mass_kg_per_m": MASS, "EI_Nm2": EI, "damping_percent": 1}
CASE = {"bridge": DECK, "traffic": {"trains": ["ICE3"], "speeds_kmh": [200, 250]}}
FIRST_HZ = math.pi / (2 * SPAN_M**2) * math.sqrt(EI / MASS)
AXLES = {"position_m": [0, 2.5, 17.1, 19.6], "load_kN": [170, 160, 150.5, 140]}
HOW_IT_RAN = {"launch", "workers", "servers", "seconds", "ranks", "checkpoints", "inputs"}


def assert_same_tables(one, other):
    assert list(one) == list(other)
    np.testing.assert_equal(dict(one), dict(other))


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        ("span.toml", {"bridge.mass_kg_per_m": MASS, "bridge.EI_Nm2": EI}),
        ("span.toml", {}),
        ("span.toml", {"bridge.ballast_depth_m": 0.5, "bridge.ballast_width_m": 4}),
        (ROOT / "configs/line.toml", {}),
        (ROOT / "configs/records.toml", {}),
    ],
    ids=["deterministic", "random", "scenarios", "line", "records"],
)
def test_analyse_gives_the_programs_numbers_and_verdict(desk, monkeypatch, case, changes):
    monkeypatch.chdir(desk.folder)
    results = viaduct.analyse(case, changes)
    assert [path.name for path in desk.folder.iterdir()] == ["span.toml"]
    assert results.folder is None

    options = [f"--set={key}={value}" for key, value in changes.items()]
    printed = desk.call("run", case, "--out=out", *options).stdout
    np.testing.assert_equal(dict(results), dict(viaduct.Results(desk.folder / "out")))
    for key, value in desk.summary().items():
        assert key in HOW_IT_RAN or results.summary[key] == value, key
    lines = [own for own in printed.splitlines() if not re.match("  (results|report) ", own)]
    assert str(results).splitlines()[1:] == lines[1:]


def test_tables_are_what_pandas_reads_from_the_files(desk):
    for case in desk.folder / "span.toml", ROOT / "configs/line.toml":
        results = viaduct.analyse(case)
        desk.call("run", case, "--out=out")
        for name, table in results.items():
            read = pd.read_csv(desk.folder / f"out/{name}.csv", float_precision="round_trip")
            for key, column in table.items():
                if column.dtype.kind == "U":
                    expected = read[key].fillna("").astype(str).str.lower()
                    assert np.char.lower(column).tolist() == expected.tolist()
                else:
                    pd.testing.assert_series_equal(pd.DataFrame(table)[key], read[key], rtol=0)
            assert results[name] is table


def test_a_dict_is_its_file_on_any_number_of_threads(desk):
    case = tomllib.loads((desk.folder / "span.toml").read_text())
    assert_same_tables(
        viaduct.analyse(case, threads=1), viaduct.analyse(desk.folder / "span.toml", threads=3)
    )


def test_modes_are_those_of_a_simple_beam():
    modes = viaduct.modes({"bridge": DECK})
    # Thirty cubic elements leave the third frequency about 1e-5 too high.
    assert modes["frequency_hz"] == pytest.approx(FIRST_HZ * modes["mode"] ** 2, rel=1e-4)
    assert modes["modal_mass_kg"] == pytest.approx(MASS * SPAN_M / 2, rel=1e-3)
    assert modes.summary["first_frequency_hz"] == pytest.approx(FIRST_HZ, rel=1e-5)
    sine = np.sin(np.pi * modes.shapes["x_m"] / SPAN_M)
    assert modes.shapes["mode_1"] == pytest.approx(sine, abs=1e-4)
    assert modes.shapes_2 is None
    assert pd.DataFrame(modes).shape == (3, len(modes))


def test_a_history_is_the_closed_form_of_a_moving_force():
    """q'' + 2ζωq' + ω²q = (2P/mL) sin Ωt, with Ω = πv/L, while the force is on the span."""
    axle = {"position_m": 0, "load_kN": 100}
    crossing = viaduct.history(
        {"bridge": DECK, "analysis": {"modes": 1}}, train=axle, speed_kmh=180, x_m=10
    )
    omega, drive, zeta = 2 * np.pi * FIRST_HZ, np.pi * 50 / SPAN_M, 0.01
    steady = 2e5 / (MASS * SPAN_M) / (omega**2 - drive**2 + 2j * zeta * omega * drive)
    root = omega * complex(-zeta, math.sqrt(1 - zeta**2))
    free = complex(-steady.imag, (drive * steady.real - steady.imag * root.real) / root.imag)

    def from_rest(t):
        moving = (steady * np.exp(1j * drive * t)).imag + (free * np.exp(root * t)).real
        return np.where(t > 0, moving, 0)

    # A second sine, which starts when the force leaves, cancels the first.
    exact = from_rest(crossing["time_s"]) + from_rest(crossing["time_s"] - SPAN_M / 50)
    # The manual promises 0.2 % in displacement.
    assert crossing["displacement_m"] == pytest.approx(exact, abs=0.002 * exact.max())
    assert crossing.summary["x_m"]["displacement_m"] == 10


def test_the_history_and_modes_of_a_sample_are_the_programs(desk):
    case = desk.folder / "span.toml"
    options = "--train=AVE", "--speed-kmh=260.2", "--sample=7", "--x-m=5"
    printed = pd.read_csv(io.StringIO(desk.call("history", case, *options).stdout))
    crossing = viaduct.history(case, train="AVE", speed_kmh=260.2, sample=7, x_m=5)
    # The program prints single precision.
    pd.testing.assert_frame_equal(pd.DataFrame(crossing), printed, rtol=2e-7, atol=0)
    frequency = viaduct.analyse(case)["samples"]["first_frequency_hz"][7]
    assert viaduct.modes(case, sample=7)["frequency_hz"][0] == pytest.approx(frequency, rel=1e-6)


def test_a_scenario_picks_its_deck():
    case = CASE | {"scenarios": [{"name": "stiff", "set": {"bridge.EI_Nm2": 4 * EI}}]}
    stiff = viaduct.modes(case, scenario="stiff")
    assert stiff["frequency_hz"][0] == pytest.approx(2 * FIRST_HZ, rel=1e-5)
    crossing = {"train": "ICE3", "speed_kmh": 250}
    assert_same_tables(
        viaduct.history(case, scenario="stiff", **crossing),
        viaduct.history(CASE, {"bridge.EI_Nm2": 4 * EI}, **crossing),
    )


@pytest.mark.parametrize(
    "form",
    [
        dict,
        lambda columns: {key: np.array(own) for key, own in columns.items()},
        lambda columns: {key: pd.Series(own) for key, own in columns.items()},
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).convert_dtypes().set_index(next(iter(columns))),
        lambda columns: pd.DataFrame(columns).to_records(index=False),
    ],
    ids=["lists", "arrays", "series", "frame", "indexed frame", "structured array"],
)
def test_arrays_give_what_their_files_give(tmp_path, form):
    samples = {"EI_Nm2": [2e10 / 3, 2e10, 3.1e10], "damping_percent": [1, 0.1 + 0.2, 2]}
    train, sampled = tmp_path / "train.csv", tmp_path / "samples.csv"
    pd.DataFrame(AXLES).to_csv(train, index=False)
    pd.DataFrame(samples).to_csv(sampled, index=False)
    of_files = viaduct.analyse(CASE, {"traffic.trains": [train], "sampling.file": sampled})
    of_arrays = viaduct.analyse(
        CASE, {"traffic": {"trains": [form(AXLES)]}, "sampling": {"file": form(samples)}}
    )
    assert of_arrays["samples"]["EI_Nm2"].tolist() == samples["EI_Nm2"]
    for key in "max_displacement_m", "max_acceleration_ms2":
        assert of_arrays["crossings"][key].tolist() == of_files["crossings"][key].tolist()
    assert_same_tables(
        viaduct.history(CASE, train=form(AXLES), speed_kmh=200),
        viaduct.history(CASE, train=train, speed_kmh=200),
    )


def test_a_frame_with_gaps_is_a_line():
    register = ROOT / "configs/data/bridges.csv"
    of_file = viaduct.analyse(ROOT / "configs/line.toml")["ranking"]
    frame = pd.read_csv(register, comment="#")
    assert frame.isna().any(axis=None)
    for bridges in frame, frame.convert_dtypes():
        of_frame = viaduct.analyse(ROOT / "configs/line.toml", {"line.bridges": bridges})["ranking"]
        for key in "name", "utilisation":
            assert of_frame[key].tolist() == of_file[key].tolist()


def test_modes_and_samples_feed_another_case(desk):
    modes = viaduct.modes(CASE)
    stacked = np.column_stack([modes.shapes[f"mode_{n}"] for n in modes["mode"]])
    peaks = viaduct.analyse(CASE)["crossings"]["max_acceleration_ms2"]
    for shapes in modes.shapes, {"x_m": modes.shapes["x_m"], "mode": stacked}:
        deck = {"model": "modes", "spans_m": [SPAN_M], "frequencies": modes, "shapes": shapes}
        again = viaduct.analyse(CASE | {"bridge": deck})["crossings"]["max_acceleration_ms2"]
        # The table's rows are interpolated, within the 1 % that the manual promises.
        assert again == pytest.approx(peaks, rel=0.01)

    first = viaduct.analyse(desk.folder / "span.toml")
    changes = {"sampling.file": first["samples"], "sampling.seed": 9}
    second = viaduct.analyse(desk.folder / "span.toml", changes)
    assert_same_tables(second["crossings"], first["crossings"])


def test_none_removes_a_key_and_the_callers_case_stays():
    before = copy.deepcopy(CASE)
    for changes in (
        {"bridge.EI_Nm2": None, "bridge.first_frequency_hz": 7},
        {"bridge": {"EI_Nm2": None, "first_frequency_hz": 7}},
    ):
        assert viaduct.modes(CASE, changes)["frequency_hz"][0] == pytest.approx(7)
    assert before == CASE
    with pytest.raises(ValueError, match="GJ_Nm2"):
        viaduct.modes(CASE, {"bridge.GJ_Nm2": None})
    for keys in {"bridge.EI_Nm2": None}, {"bridge": {"EI_Nm2": None}}:
        with pytest.raises(ValueError, match="a scenario cannot remove a key"):
            viaduct.modes(CASE, {"scenarios": [{"name": "other", "set": keys}]})


def test_a_nested_change_keeps_other_keys_but_replaces_a_distribution_or_a_range(desk):
    case = tomllib.loads((desk.folder / "span.toml").read_text())
    case["traffic"]["speeds_kmh"] = {"from": 100, "to": 200, "count": 2}
    changes = {
        "bridge": {
            "mass_kg_per_m": {"cov": 0.1},
            "EI_Nm2": {"distribution": "uniform", "low": 2e10, "high": 3e10},
        },
        "traffic": {"speeds_kmh": {"from": 200, "to": 220, "step": 10}},
    }
    inputs = viaduct.analyse(case, changes).summary["inputs"]
    assert inputs["bridge"]["mass_kg_per_m"]["sd"] == 2000
    assert inputs["bridge"]["EI_Nm2"]["distribution"] == "uniform"
    assert inputs["bridge"]["spans_m"] == [20]
    assert inputs["traffic"]["speeds_kmh"] == [200, 210, 220]


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"bridge.dampng_percent": 1}, ValueError, 'did you mean "damping_percent"'),
        ({"bridge.EI_Nm2": math.nan}, ValueError, "EI_Nm2"),
        ({"traffic.speeds_kmh": np.array([200, math.inf])}, ValueError, "speeds_kmh"),
        ({"traffic.trains": [AXLES | {"load_kN": [1, 2]}]}, ValueError, "load_kN"),
        ({"traffic.trains": [AXLES | {"load_kN": [170, math.nan, 1, 1]}]}, ValueError, "load"),
        ({"bridge.EI_Nm2": 1j}, TypeError, "cannot hold"),
        (["bridge.EI_Nm2=1"], TypeError, "must be a dict"),
    ],
)
def test_bad_input_is_named(changes, error, words):
    with pytest.raises(error, match=words):
        viaduct.analyse(CASE, changes)


def test_results_modes_and_histories_survive_pickling():
    crossing = viaduct.history(CASE, train="ICE3", speed_kmh=250)
    for original in viaduct.analyse(CASE), viaduct.modes(CASE), crossing:
        restored = pickle.loads(pickle.dumps(original))
        assert_same_tables(restored, original)
        assert (str(restored), restored.summary) == (str(original), original.summary)
        assert restored._repr_html_() == original._repr_html_()


def test_the_scipy_example_ends_at_a_section_that_just_passes(tmp_path):
    example = [sys.executable, ROOT / "configs/optimise_section.py"]
    printed = subprocess.check_output(example, cwd=tmp_path, text=True)
    percent = re.search(r"verdict +passes: .* at (\d+) %", printed)[1]
    assert 97 <= int(percent) <= 100


def test_the_manuals_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text()):
        exec(block, names)
    assert names["results"].summary["inputs"]["bridge"]["model"] == "modes"
