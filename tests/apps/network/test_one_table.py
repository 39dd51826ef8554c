"""A network that learns from one table, and a study's surrogate that answers for one."""

import csv
import json
import math
import tarfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
TRAIN = 'kind = "network"\n[data]\ntable = "beams.csv"\ntarget = "%s"\nignore = "%s"\n'
APPLY = 'kind = "network"\nmodel = "%s"\n[data]\ntable = "new.csv"\n'
HEADER = ["id", "span_m", "EI_Nm2", "material", "hz", "state"]
MASS = {"steel": 8000, "concrete": 20000}
SHORT = "--set=training.epochs=150"


def frequency(span, stiffness, material):
    return math.pi / 2 / span**2 * math.sqrt(stiffness / MASS[material])


def write(desk, name, rows, separator=","):
    with (desk.folder / name).open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def metadata(path):
    content = path.read_bytes()
    return json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]


@pytest.fixture
def beams(desk):
    draws, rows = np.random.default_rng(1), []
    for i in range(400):
        beam = [draws.uniform(20, 30), draws.uniform(2e10, 6e10), list(MASS)[i % 2]]
        hz = frequency(*beam)
        rows.append([i + 1, *beam, hz, "=stiff" if hz > 4.5 else "soft"])
    write(desk, "beams.csv", [HEADER, *rows])
    (desk.folder / "hz.toml").write_text(TRAIN % ("hz", "state"))
    (desk.folder / "state.toml").write_text(TRAIN % ("state", "hz"))
    (desk.folder / "apply.toml").write_text(APPLY % "out/model.safetensors")
    return rows


def test_numbers_come_back_in_their_units_from_columns_in_any_order(desk, beams):
    done = desk.call("run", "hz.toml", "--out=out", SHORT)
    assert '"id" (it numbers the rows)' in done.stdout
    truth, predicted = (np.array(desk.column("predictions.csv", c)) for c in ("hz", "predicted_hz"))
    score = desk.summary()["scores"]["hz"]
    assert score["rows"] == 80
    assert score["rms_error"] == pytest.approx(np.sqrt(np.mean((truth - predicted) ** 2)))
    assert score["r_squared"] > 0.99

    rows = [["STEEL", "4,0e10", "25,5"], ["steel", "4e10", "60"], ["timber", "4e10", "NA"]]
    write(desk, "new.csv", [["New beams"], [], ["Material", "ei nm2", "span_m"], *rows], ";")
    done = desk.call("run", "apply.toml", "--out=new")
    usual, long, odd = desk.table("predictions.csv", "new")
    assert float(usual["predicted_hz"]) == pytest.approx(frequency(25.5, 4e10, "steel"), rel=0.04)
    assert (usual["table_line"], usual["caution"]) == ("4", "")
    assert "span_m is outside" in long["caution"]
    assert "span_m is empty" in odd["caution"]
    assert "material has a label" in odd["caution"]
    assert "new.csv:5" in done.stdout

    write(desk, "new.csv", [["material", "EI_Nm2", "span_n"], ["steel", 4e10, 25]])
    assert 'no column is named "span_m"' in desk.call("check", "apply.toml", status=2).stderr


def test_only_the_training_rows_set_the_scaling(desk, beams):
    """Each held-out or validation row may be made absurd without a change to the model."""
    once = ["run", "hz.toml", "--set=training.epochs=1"]
    for i, row in enumerate(beams):
        row[3] = "steel" if i >= 20 else f"own {i}"
    write(desk, "beams.csv", [HEADER, *beams[:20]])
    labelled = "--set=data.labels=material"
    desk.call(*once, labelled, "--out=out")
    span, _, material = json.loads(metadata(desk.folder / "out/model.safetensors")["table"])[
        "inputs"
    ]
    trained = [int(label.split()[1]) for label in material["labels"]]
    assert len(trained) == 14
    assert not set(trained) & {
        int(line) - 2 for line in desk.column("predictions.csv", "table_line")
    }
    spans = [beams[i][1] for i in trained]
    assert (span["mean"], span["sd"]) == pytest.approx((np.mean(spans), np.std(spans)))
    for i in set(range(20)) - set(trained):
        beams[i][1] = beams[i][4] = 1e4
    write(desk, "beams.csv", [HEADER, *beams[:20]])
    wild = f"--set=data.as_written={[HEADER[1], HEADER[4]]}"
    desk.call(*once, labelled, wild, "--out=changed")
    assert desk.column("history.csv", "loss", "changed") == desk.column("history.csv", "loss")


@pytest.mark.parametrize(
    "layers", [[], ['--set=layers=[{type="dense",units=1,activation="sigmoid"}]']]
)
def test_labels_come_back_as_text(desk, beams, layers):
    desk.call("run", "state.toml", "--out=out", SHORT, "--set=training.learning_rate=0.01", *layers)
    rows = desk.table("predictions.csv")
    right = np.mean([row["state"] == row["predicted_state"] for row in rows])
    assert desk.summary()["test_accuracy"] == pytest.approx(right)
    assert right > 0.93
    assert {row["predicted_state"] for row in rows} == {"'=stiff", "soft"}
    assert all(
        (float(r["probability_of_soft"]) > 0.5) == (r["predicted_state"] == "soft") for r in rows
    )
    soft = sum(row["state"] == "soft" for row in rows)
    assert soft == pytest.approx(sum(row[5] == "soft" for row in beams) / 5, abs=1)
    assert [row["class"] for row in desk.table("confusion.csv")] == ["'=stiff", "soft"]


def test_bad_input_names_its_place_and_its_remedy(desk, beams):
    def refusal(*changes):
        return desk.call("check", "state.toml", *(f"--set={c}" for c in changes), status=2).stderr

    assert 'no column is named "stat"; did you mean "state"?' in refusal("data.target=stat")
    assert 'units = 2, activation = "softmax"' in refusal('layers=[{type="dense",units=5}]')
    assert "holds labels" in refusal("training.loss=mse")
    assert "does not go with table" in refusal("data.train_x=beams.csv")
    beams[7][1] = "ca. 20"
    write(desk, "beams.csv", [HEADER, *beams])
    assert 'beams.csv:9: "span_m" is "ca. 20", which is not a number' in refusal()
    write(
        desk, "beams.csv", [HEADER, *([row[0], f"{20 + row[0] % 3} m", *row[2:]] for row in beams)]
    )
    assert '"span_m" is "21 m", which is not a number' in refusal()


def test_a_loss_that_explodes_but_stays_finite_has_diverged(desk, beams):
    wild = ["--set=training.learning_rate=30", "--set=training.epochs=5"]
    done = desk.call("run", "hz.toml", "--out=out", *wild, status=1)
    assert "Training diverged" in done.stderr
    assert desk.summary()["ending"] == "diverged"
    assert all(math.isfinite(loss) for loss in desk.column("history.csv", "loss"))
    write(desk, "new.csv", [HEADER, beams[0]])
    assert "its training diverged" in desk.call("run", "apply.toml", "--out=new", status=2).stderr


def test_a_loss_that_explodes_and_recovers_gives_a_warning(desk, beams):
    falling = ["learning_rate=0.3", "schedule=cosine", "epochs=300"]
    done = desk.call("run", "hz.toml", "--out=out", *(f"--set=training.{key}" for key in falling))
    assert max(desk.column("history.csv", "loss")) > 100
    assert "the loss diverged for a time" in done.stdout


def test_a_saved_surrogate_gives_the_utilisation_of_a_simulation_and_no_verdict(desk):
    """With the frequency fixed, the acceleration is proportional to the load over the mass."""
    known = (ROOT / "tests" / "peers" / "known.toml").read_text()
    (desk.folder / "span.toml").write_text(
        known.replace("EI_Nm2 = 2.075e10", "first_frequency_hz = 4")
    )
    desk.run("--set=traffic.load_factor=1", out="unit")
    peak = desk.summary("unit")["max_acceleration_ms2"]
    desk.run(
        "--set=bridge.mass_kg_per_m={distribution='normal',mean=20000,sd=1000}",
        "--set=sampling.method=surrogate",
        "--set=sampling.correlations=[{between=['mass_kg_per_m','load_factor'],coefficient=0.9}]",
        f"--set=limits.acceleration_ms2={1.2 * peak}",
    )
    assert desk.summary()["reliability"]["surrogate_model"]["error"] < 0.02
    (desk.folder / "apply.toml").write_text(APPLY % "out/surrogate.safetensors")
    rows = [[1, 20, 1], [1.2, 21, 1], [5, 20, 1], [1.3, 17, 1]]
    write(desk, "new.csv", [["load_factor", "Mass [t/m]", "damping_percent"], *rows])
    done = desk.call("run", "apply.toml", "--out=new", "--require-pass", status=3)
    found = desk.column("predictions.csv", "predicted_utilisation", "new")
    assert found[:2] == pytest.approx([1 / 1.2, 20 / 21], rel=0.015)
    cautions = [row["caution"] for row in desk.table("predictions.csv", "new")]
    assert cautions[:2] == ["", ""]
    assert "load_factor is outside" in cautions[2]
    assert "no such combination" in cautions[3]
    for words in ("no verdict", "check acceleration", "had not seen", '"damping_percent"'):
        assert words in done.stdout
    write(desk, "new.csv", [["Mass [t/m]"], [20]])
    missing = '"load_factor", which the model needs; add that column'
    assert missing in desk.call("check", "apply.toml", status=2).stderr


def test_models_of_format_2_still_open(desk):
    with tarfile.open(ROOT / "tests" / "stored" / "network-2.tar.xz") as stored:
        stored.extractall(desk.folder)
    for name, column in ("labels", "probability_of_soft"), ("surrogate", "predicted_utilisation"):
        desk.call("run", f"{name}.toml", "--out=out")
        expected = desk.column("predictions.csv", column, name)
        assert desk.column("predictions.csv", column) == pytest.approx(expected, abs=1e-4)
