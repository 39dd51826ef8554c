"""Wavelet cases, against PyWavelets."""

from pathlib import Path

import numpy as np
import pytest
import pywt

CONFIGS = Path(__file__).parents[2] / "configs"
# The shape, the levels and the type. The longest is several tiles, even a server's.
SIGNALS = {
    "odd": ((1001,), 5, "f8"),
    "rows": ((300, 37), 3, "f4"),
    "long": ((2, 600_001), 14, "f8"),
    "by_columns": ((3, 70_001), 4, "f8"),
}


def write(desk, name, keys):
    (desk.folder / f"{name}.toml").write_text(f'kind = "wavelet"\n{keys}')
    return f"{name}.toml"


@pytest.mark.parametrize("servers", [0, 2])
def test_the_transform_is_that_of_pywavelets_and_its_inverse_returns_the_signal(desk, servers):
    signals, forward, inverse = {}, [], []
    for name, (shape, levels, kind) in SIGNALS.items():
        signal = np.random.default_rng(1).normal(size=shape).astype(kind)
        signals[name] = np.asfortranarray(signal) if name == "by_columns" else signal
        np.save(desk.folder / f"{name}.npy", signals[name])
        keys = f'signal = "{name}.npy"\nlevels = {levels}\ndetails = true'
        forward.append(write(desk, name, keys))
        keys = f'approximation = "out/{name}/result.npy"\ndetails = "out/{name}/details.npy"\n'
        inverse.append(
            write(desk, f"{name}_back", f"{keys}levels = {levels}\nlength = {shape[-1]}")
        )
    forward.append(write(desk, "plain", 'signal = "long.npy"\nlevels = 13'))
    inverse.append(write(desk, "smooth", 'approximation = "out/odd/result.npy"\nlevels = 5'))
    for cases in (forward, inverse):
        desk.call("run", *cases, "--out=out", f"--servers={servers}")

    def check(file, expected):
        ours = np.load(desk.folder / "out" / file)
        assert (ours.dtype, ours.shape) == (expected.dtype, expected.shape)
        np.testing.assert_allclose(ours, expected, rtol=0, atol=50 * np.finfo(ours.dtype).eps)

    for name, signal in signals.items():
        approximation, *details = pywt.wavedec(signal, "haar", "zero", SIGNALS[name][1])
        check(f"{name}/result.npy", approximation)
        check(f"{name}/details.npy", np.concatenate(details, axis=-1))
        check(f"{name}_back/result.npy", signal)
        assert desk.summary(f"out/{name}")["level_lengths"] == [d.shape[-1] for d in details]
    check("plain/result.npy", pywt.wavedec(signals["long"], "haar", "zero", 13)[0])
    coarse = pywt.wavedec(signals["odd"], "haar", "zero", 5)[0]
    check("smooth/result.npy", pywt.waverec([coarse, *5 * [None]], "haar", "zero"))


def test_a_signal_may_exceed_the_memory_of_the_device(desk):
    desk.have_frail_gpus("small")
    np.save(desk.folder / "long.npy", np.ones(3 << 20))
    desk.call(
        "run", write(desk, "w", 'signal = "long.npy"\nlevels = 20'), "--device=opencl", "--out=out"
    )
    assert np.load(desk.folder / "out" / "result.npy") == pytest.approx([1024] * 3)


def test_the_example_splits_the_energy_of_a_bridges_acceleration(desk):
    desk.run(out="span")
    history = f"--set=signal={desk.folder / 'span' / 'history.csv'}"
    desk.call("run", CONFIGS / "wavelet_history.toml", history, "--out=out")
    energy = sum(
        (np.load(desk.folder / "out" / f"{n}.npy") ** 2).sum() for n in ("result", "details")
    )
    signal = np.array(desk.column("history.csv", "acceleration_ms2", "span"))
    assert energy == pytest.approx(signal @ signal)


@pytest.mark.parametrize(
    ("text", "keys"), [("1.5\n2.5\n3\n", ""), ("Level\n1,5\n2,5\n\n3\n", 'column = "level"')]
)
def test_a_typed_column_is_one_signal(desk, text, keys):
    (desk.folder / "x.csv").write_text(text)
    desk.call("run", write(desk, "w", f'signal = "x.csv"\nlevels = 2\n{keys}'), "--out=out")
    assert np.load(desk.folder / "out" / "result.npy") == pytest.approx([3.5])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            'signal = "x.npy"\nlevels = 5',
            "w.toml:3: levels is 5, but a signal of 9 values has only 4",
        ),
        ('signal = "x.npy"\nlevels = 1\nlength = 9', "length is for the inverse transform"),
        ('approximation = "x.npy"\nlevels = 1\nlength = 9', "1 levels of 9 values need 1 by 5"),
        (
            'approximation = "x.npy"\nlevels = 2\ndetails = "x.npy"',
            "give the levels and the length",
        ),
        ('approximation = "x.npy"\nlevels = 40', "would make over 2^40 values"),
        ('signal = "empty.csv"\nlevels = 1\ncolumn = "x"', "holds no values"),
    ],
)
def test_what_does_not_fit_is_named(desk, keys, words):
    np.save(desk.folder / "x.npy", np.ones(9))
    (desk.folder / "empty.csv").write_text("x\n")
    assert words in desk.call("check", write(desk, "w", keys), status=2).stderr
