"""Training a network from the command line: its results, its endings, and its servers."""

import signal
import tarfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
PREDICT = 'kind = "network"\nmodel = "out/model.safetensors"\n[data]\ntest_x = "test_x.npy"\n'


def test_the_results_agree_with_each_other(task, desk):
    done = task.run("training.epochs=8", "training.validation=0.2")
    summary, predictions, labels = desk.summary(), task.predictions(), task.y[:50]
    guesses = predictions.argmax(1)
    assert summary["test_accuracy"] == pytest.approx((guesses == labels).mean())
    assert summary["test_accuracy"] > 0.9
    assert summary["test_loss"] == pytest.approx(
        -np.log(predictions[range(50), labels]).mean(), rel=1e-5
    )
    counts = np.loadtxt(task.folder / "out" / "confusion.csv", delimiter=",", skiprows=1)[:, 1:]
    assert (counts == np.bincount(4 * labels + guesses, minlength=16).reshape(4, 4)).all()
    assert desk.column("history.csv", "validation_loss")[-1] == pytest.approx(
        summary["validation_loss"]
    )
    assert summary["inputs"]["data"]["validation_examples"] == 26
    timed = {(row["layer"], row["operation"]) for row in desk.table("timings.csv")}
    assert timed >= {("conv1", "forward"), ("dense1", "input gradient"), ("optimizer", "update")}
    assert "epoch 8 of 8" in done.stderr
    assert "out/report.html" in done.stdout

    (task.folder / "predict.toml").write_text(PREDICT)
    task.run(case="predict.toml", out="again")
    np.testing.assert_allclose(task.predictions("again"), predictions, atol=1e-6)
    assert desk.summary("again")["test_loss"] is None
    task.save(small=task.x[:, :, :5])
    assert "of 3 × 6 × 6, but these are 3 × 5 × 6" in task.refusal(
        "data.test_x=small.npy", case="predict.toml"
    )


def test_the_seed_alone_decides_and_a_last_row_joins_the_batch_before(task, desk):
    task.run()
    task.run(out="again")
    task.run("training.seed=2", out="other")
    assert task.model() == task.model("again") != task.model("other")
    assert desk.summary()["steps"] == 3 * 8
    assert "batch_norm1 has no spread to normalise" in task.refusal("training.batch=1")


def test_two_servers_take_the_steps_of_one_with_shuffling_and_dropout(task, desk):
    # The gradient is large enough to travel in parts.
    case = task.folder / "net.toml"
    wide = '{ type = "dense", units = 400, activation = "tanh" }'
    case.write_text(case.read_text().replace('{ type = "dense", units = 8 }', f"{wide}, {wide}"))
    plain = ["training.optimizer=sgd", "training.momentum=0.5", "training.validation=0.1"]
    for servers in (1, 2):
        task.run(*plain, options=[f"--servers={servers}"], out=f"on_{servers}")
    np.testing.assert_allclose(task.predictions("on_2"), task.predictions("on_1"), atol=1e-5)
    for key in ("loss", "validation_loss"):
        expected = desk.column("history.csv", key, "on_1")
        assert desk.column("history.csv", key, "on_2") == pytest.approx(expected, rel=1e-4)


def test_stalled_validation_ends_training_and_the_best_model_is_kept(task, desk):
    task.save(y=np.random.default_rng(2).permutation(task.y))
    task.run("training.epochs=100", "training.validation=0.3", "training.patience=3")
    summary, losses = desk.summary(), desk.column("history.csv", "validation_loss")
    best = 1 + np.argmin(losses)
    assert (summary["ending"], summary["model_epoch"], len(losses)) == ("patience", best, best + 3)
    task.run(f"training.epochs={best}", "training.validation=0.3", out="short")
    assert task.model() == task.model("short")


def test_a_loss_that_becomes_nan_keeps_the_last_good_model(task, desk):
    task.save(x=np.full((4, 1), 3.0), y=np.ones(4))
    line = [
        'layers=[{type="dense", units=1}]',
        "data.test_x=x.npy",
        "data.test_y=y.npy",
        "training.optimizer=sgd",
        "training.learning_rate=100",
    ]
    done = task.run(*line, "training.epochs=100", status=1)
    good = desk.summary()["model_epoch"]
    assert desk.summary()["ending"] == "diverged"
    assert f"NaN or infinite in epoch {good + 1}; lower the learning_rate" in done.stderr
    again = [f"--set={change}" for change in (*line, "training.epochs=100")]
    desk.call("run", "net.toml", "--out=out", "--resume", *again, status=1)
    task.run(*line, f"training.epochs={good}", out="short", status=1)
    assert good > 1
    assert task.model() == task.model("short")


def test_a_stopped_run_resumes_to_the_same_bytes(task, desk):
    long = ["run", "net.toml", "--set=training.epochs=400", "--set=training.schedule=cosine"]
    desk.call(*long, "--out=whole")
    process = desk.start(*long, "--out=out")
    desk.read_until(process, "epoch 1 of")
    process.send_signal(signal.SIGTERM)
    desk.finish(process, 75)
    desk.call(*long, "--out=out", "--resume")
    assert 0 < desk.summary()["resumed_steps"] < desk.summary()["steps"]
    assert task.model() == task.model("whole")
    assert desk.column("history.csv", "loss") == desk.column("history.csv", "loss", "whole")


def test_a_model_and_a_checkpoint_of_format_1_still_open(desk):
    with tarfile.open(ROOT / "tests" / "stored" / "network-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    desk.call("run", "predict.toml", "--out=predicted")
    desk.call("run", "net.toml", "--out=stopped", "--resume", "--servers=2")
    assert desk.summary("stopped")["resumed_steps"] > 0
    expected = np.load(desk.folder / "out" / "predictions.npy")
    for out in ("predicted", "stopped"):
        np.testing.assert_allclose(
            np.load(desk.folder / out / "predictions.npy"), expected, atol=1e-4
        )


def test_xor_is_learnt_to_its_tolerance(desk):
    desk.call("run", ROOT / "configs" / "network_xor.toml", "--out=out")
    *_, before, last = desk.column("history.csv", "loss")
    assert (desk.summary()["ending"], desk.summary()["test_accuracy"]) == ("tolerance", 1)
    assert last <= 1e-4 < before
    np.testing.assert_allclose(
        np.load(desk.folder / "out" / "predictions.npy").T, [[0, 1, 1, 0]], atol=0.02
    )


def test_the_example_of_a_table_learns_its_formula(desk):
    desk.call("run", ROOT / "configs" / "network_table.toml", "--out=out")
    assert desk.summary()["scores"]["first_frequency_hz"]["r_squared"] > 0.99


def test_the_other_examples_run_on_cifar_records(desk):
    records = np.random.default_rng(1).integers(10, size=(20, 3073), dtype=np.uint8)
    records.tofile(desk.folder / "batch.bin")
    cases = [ROOT / "configs" / "network_mlp.toml", *ROOT.glob("configs/network_vgg*.toml")]
    data = f"--set=data={{train_x='{desk.folder}/batch.bin'}}"
    desk.call("run", *cases, data, "--set=training.epochs=1", "--out=out")
    assert len(cases) == 6
    assert all(desk.summary(f"out/{case.stem}")["train_loss"] < 10 for case in cases)
    assert desk.summary("out/network_vgg3")["parameters"] == 550_570
