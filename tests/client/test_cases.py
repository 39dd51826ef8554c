"""Running cases through the program, from Python."""

import signal
import subprocess
import sys
import tarfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import viaduct


def test_a_run_gives_the_tables_of_the_command(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    results = viaduct.run("span.toml", workers=1)
    desk.run()
    assert results.folder == desk.folder / "results/span"
    assert {f"{name}.csv" for name in results} == set(desk.files())
    samples = results["samples"]
    assert samples["sample"].dtype == int
    assert samples["EI_Nm2"].tolist() == desk.column("samples.csv", "EI_Nm2")
    assert samples["train"].tolist() == [row["train"] for row in desk.table("samples.csv")]
    assert results.summary["fingerprint"] == desk.summary()["fingerprint"]
    with pytest.raises(KeyError, match="envelope"):
        results["envelop"]


def test_changes_are_python_values_and_names_stay_text(desk):
    trains = [desk.folder / "007.csv", desk.folder / '=a "b".csv']
    for train in trains:
        train.write_text("position_m,load_kN\n0,100\n")
    changes = {
        "traffic.trains": trains,
        "traffic.speeds_kmh": np.array([200.5, 300]),
        "bridge.damping_percent": {"distribution": "uniform", "low": 2, "high": np.float32(3)},
        "sampling.samples": 3,
        "output.crossings": True,
    }
    results = viaduct.run(desk.folder / "span.toml", changes, out=desk.folder / "out")
    crossings = results["crossings"]
    assert crossings["train"][:4].tolist() == ["007", "007", '=a "b"', '=a "b"']
    assert crossings["speed_kmh"].tolist() == [200.5, 300] * 6
    assert all(2 <= value <= 3 for value in results["samples"]["damping_percent"])


def test_each_result_keeps_its_own_tables_also_among_threads(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    with ThreadPoolExecutor(3) as threads:
        changes = [{"sampling.samples": count} for count in (2, 3, 4)]
        results = list(threads.map(lambda own: viaduct.run("span.toml", own), changes))
    assert [len(own["samples"]["sample"]) for own in results] == [2, 3, 4]


def test_bad_input_raises_the_programs_message(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    with pytest.raises(ValueError, match=r'did you mean "damping_percent"\?$'):
        viaduct.run(desk.folder / "span.toml", {"bridge.dampng_percent": 1})
    with pytest.raises(TypeError, match="1j"):
        viaduct.run(desk.folder / "span.toml", {"bridge.damping_percent": 1j})


def test_a_dict_with_arrays_is_saved_as_a_case_that_gives_the_same_results(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    (desk.folder / "axle.csv").write_text("position_m,load_kN\n0,100\n")
    case = tomllib.loads((desk.folder / "span.toml").read_text())
    pair = {"name": "pair", "position_m": np.array([0, 3.1]), "load_kN": [170, 170]}
    case["traffic"]["trains"] = ["axle.csv", pair]
    changes = {"sampling.samples": 3}
    results = viaduct.run(case, changes)
    assert results.folder == desk.folder / "results/case"
    assert results["envelope"]["train"].tolist() == ["axle"] * 3 + ["pair"] * 3
    np.testing.assert_equal(dict(results), dict(viaduct.analyse(case, changes)))
    desk.call("run", results.folder / "case/case.toml", "--out=out")
    assert desk.files() == desk.files("results/case")


def test_none_removes_a_key_of_a_file_and_the_verdict_is_printed(desk):
    changes = {"bridge.EI_Nm2": None, "bridge.first_frequency_hz": 7}
    results = viaduct.run(desk.folder / "span.toml", changes, out=desk.folder / "out")
    assert results["samples"]["first_frequency_hz"] == pytest.approx(7)
    assert f"verdict       {results.summary['verdict']}" in str(results)
    assert not (results.folder / "case").exists()


def test_an_interrupt_stops_the_run_before_it_is_raised(desk):
    program = (
        "import signal, viaduct; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "viaduct.run('span.toml', {'sampling.samples': 1e9}, out='out')"
    )
    python = subprocess.Popen(
        [sys.executable, "-c", program], cwd=desk.folder, env=desk.environment
    )
    desk.wait_until(desk.checkpoint().exists)
    python.send_signal(signal.SIGINT)
    assert python.wait(30) == -signal.SIGINT
    assert desk.checkpoint().exists()
    assert not desk.ranks("run")


def test_results_of_format_1_still_open_and_feed_a_new_run(desk):
    with tarfile.open(Path(__file__).parents[1] / "stored" / "results-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    old = viaduct.Results(desk.folder / "old")
    changes = {"sampling.samples": 3, "sampling.file": old.folder / "samples.csv"}
    new = viaduct.run(desk.folder / "old.toml", changes, out=desk.folder / "new")
    assert old.summary.keys() <= new.summary.keys()
    assert len(old) >= 8
    for name, table in old.items():
        assert table.keys() <= new[name].keys()
    for column in "EI_Nm2", "max_acceleration_ms2":
        assert new["samples"][column] == pytest.approx(old["samples"][column], rel=0.01)


def test_a_lines_results_and_the_record_of_their_folder_still_open(desk):
    with tarfile.open(Path(__file__).parents[1] / "stored" / "line-results-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    (desk.folder / "line/mine.csv").write_text("a\n1\n")
    old = viaduct.Results(desk.folder / "line")
    new = viaduct.analyse(desk.folder / "line.toml")
    assert old.summary.keys() <= new.summary.keys()
    assert {"ranking", "permitted_speeds", "fatigue_life"} <= old.keys() <= new.keys()
    for name, table in old.items():
        assert table.keys() <= new[name].keys()
    speeds = [own["permitted_speeds"]["permitted_line_speed_kmh"] for own in (old, new)]
    assert speeds[0] == pytest.approx(speeds[1], rel=0.01, nan_ok=True)
