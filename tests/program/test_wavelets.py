"""Wavelet cases, against PyWavelets."""

import inspect
from pathlib import Path

import numpy as np
import pytest
import pywt
from test_report import browse

CONFIGS = Path(__file__).parents[2] / "configs"
# The shape, the levels and the type. The longest is several tiles, even a server's.
SIGNALS = {
    "odd": ((1001,), 5, "f8"),
    "rows": ((300, 37), 3, "f4"),
    "long": ((2, 600_001), 14, "f8"),
    "by_columns": ((3, 70_001), 4, "f8"),
}
MORLET = 'signal = "x.npy"\nwavelet = "morlet"\nrate_hz = 100\n'


def write(desk, name, keys):
    (desk.folder / f"{name}.toml").write_text(f'kind = "wavelet"\n{keys}')
    return f"{name}.toml"


def load(desk, file):
    return np.load(desk.folder / "out" / file)


@pytest.mark.filterwarnings("ignore:Level value")
@pytest.mark.parametrize(("wavelet", "servers"), [("haar", 0), ("haar", 2), ("db4", 0), ("db9", 2)])
def test_the_transform_is_that_of_pywavelets_and_its_inverse_returns_the_signal(
    desk, wavelet, servers
):
    options = [] if wavelet == "haar" else [f"--set=wavelet={wavelet}"]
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
        desk.call("run", *cases, "--out=out", f"--servers={servers}", *options)

    def check(file, expected):
        ours = load(desk, file)
        assert (ours.dtype, ours.shape) == (expected.dtype, expected.shape)
        np.testing.assert_allclose(ours, expected, rtol=0, atol=50 * np.finfo(ours.dtype).eps)

    for name, signal in signals.items():
        approximation, *details = pywt.wavedec(signal, wavelet, "zero", SIGNALS[name][1])
        check(f"{name}/result.npy", approximation)
        check(f"{name}/details.npy", np.concatenate(details, axis=-1))
        check(f"{name}_back/result.npy", signal)
        assert desk.summary(f"out/{name}")["level_lengths"] == [d.shape[-1] for d in details]
    check("plain/result.npy", pywt.wavedec(signals["long"], wavelet, "zero", 13)[0])
    coarse = pywt.wavedec(signals["odd"], wavelet, "zero", 5)[0]
    check("smooth/result.npy", pywt.waverec([coarse, *5 * [None]], wavelet, "zero"))


def test_every_filter_is_that_of_pywavelets(desk):
    signal = np.random.default_rng(2).normal(size=500)
    np.save(desk.folder / "x.npy", signal)
    names = [f"db{moments}" for moments in range(2, 21)]
    keys = 'signal = "x.npy"\nlevels = 3\ndetails = true\nwavelet = '
    desk.call("run", *(write(desk, name, f'{keys}"{name}"') for name in names), "--out=out")
    for name in names:
        expected = np.concatenate(pywt.wavedec(signal, name, "zero", 3)[1:])
        np.testing.assert_allclose(load(desk, f"{name}/details.npy"), expected, rtol=0, atol=1e-14)
    keys = 'approximation = "out/db6/result.npy"\ndetails = "out/db6/details.npy"\nlevels = 3'
    desk.call("run", write(desk, "back", f'{keys}\nwavelet = "db6"'), "--out=back")
    assert np.load(desk.folder / "back" / "result.npy")[:500] == pytest.approx(signal)


def test_morlets_coefficients_are_those_of_pywavelets(desk):
    signal = np.random.default_rng(3).normal(size=4000)
    np.save(desk.folder / "x.npy", signal)
    # PyWavelets tabulates 16 periods at 1,024 points, so this scale takes each point once.
    keys = f'signal = "x.npy"\nwavelet = "morlet"\nrate_hz = {1023 / 16}\ncycles = {2 * np.pi}'
    keys += "\nlowest_hz = 1\nhighest_hz = 1\ncoefficients = true"
    desk.call("run", write(desk, "w", keys), "--out=out")
    table = {"precision": 10} if "precision" in inspect.signature(pywt.cwt).parameters else {}
    theirs = 2 / np.sqrt(1023 / 16) * pywt.cwt(signal, [1023 / 16], "cmor2-1", **table)[0][0]
    ours = load(desk, "coefficients.npy")[0]
    # Its coefficients lie half a sample late, so ours are moved there.
    between = np.convolve(ours, np.array([-1, 9, 9, -1]) / 16, "valid")
    assert abs(between - theirs[2:-1]).max() < 1e-4 * abs(ours).max()


def test_morlets_results_are_the_same_bytes_on_any_number_of_servers(desk):
    signals = np.random.default_rng(4).normal(size=(2, 600_001)).astype("f4")
    np.save(desk.folder / "x.npy", np.asfortranarray(signals))
    keys = 'signal = "x.npy"\nwavelet = "morlet"\nrate_hz = 200\nfrequencies = 4\n'
    case = write(desk, "w", keys + "coefficients = true")
    for servers in (0, 2):
        desk.call("run", case, f"--out=out/{servers}", f"--servers={servers}")
    for file in ("result.npy", "coefficients.npy"):
        assert np.array_equal(load(desk, f"0/{file}"), load(desk, f"2/{file}"))
    amplitudes, coefficients = load(desk, "0/result.npy"), load(desk, "0/coefficients.npy")
    assert (amplitudes.shape, amplitudes.dtype) == ((2, 4, 1172), "f4")
    assert (coefficients.shape, coefficients.dtype) == ((2, 4, 600_001), "c8")
    assert amplitudes.max(axis=2) == pytest.approx(abs(coefficients).max(axis=2), rel=0.02)
    assert (desk.folder / "out" / "0" / "report.html").stat().st_size < 500_000


def write_burst(desk, keys):
    """A sine of 12 Hz, whose amplitude swells to 2.5 at 130 s."""
    time = 100 + np.arange(10_000) / 256
    values = 2.5 * np.exp(-(((time - 130) / 3) ** 2)) * np.sin(2 * np.pi * 12 * time)
    rows = "".join(f"{t:.3f},{value}\n" for t, value in zip(time, values, strict=True))
    (desk.folder / "x.csv").write_text(f"time_s,acceleration_ms2\n{rows}")
    return write(desk, "w", f'signal = "x.csv"\ncolumn = "acceleration_ms2"\n{keys}')


def test_a_sine_reads_its_amplitude_frequency_and_time_with_no_key_but_the_wavelet(desk):
    desk.call("run", write_burst(desk, 'wavelet = "morlet"'), "--out=out")
    largest = desk.summary()["largest"]
    assert largest["amplitude"] == pytest.approx(2.5, rel=0.02)  # it lies between two frequencies
    assert largest["frequency_hz"] == pytest.approx(12, rel=0.03)
    assert largest["time_s"] == pytest.approx(130, abs=0.05)
    seen = browse(desk)
    assert "m/s²" in seen["text"]
    assert [chart["place"] for chart in seen["charts"]] == ["scalogram"] * 2


def test_levels_are_given_in_hertz_with_their_shares_of_the_energy(desk):
    desk.call("run", write_burst(desk, 'wavelet = "db10"\nlevels = 5'), "--out=out")
    signal = np.loadtxt(desk.folder / "x.csv", delimiter=",", skiprows=1)[:, 1].copy()
    energies = [band @ band for band in pywt.wavedec(signal, "db10", "zero", 5)]
    bands = desk.summary()["bands"]
    assert [band["to_hz"] for band in bands] == pytest.approx([4, 8, 16, 32, 64, 128], rel=1e-4)
    assert [band["energy_share"] for band in bands] == pytest.approx(energies / (signal @ signal))
    assert not (desk.folder / "out" / "details.npy").exists()
    assert "Level 4\t8.00\t16.0" in browse(desk)["text"]


def test_uneven_times_stop_only_the_transform_that_needs_them(desk):
    (desk.folder / "x.csv").write_text("time_s,a\n0,1\n1,2\n2,3\n5,4\n6,5\n7,6\n8,7\n")
    keys = 'signal = "x.csv"\ncolumn = "a"\n'
    words = "x.csv:5: the times do not rise in equal steps near 5 s; correct the times, or give"
    assert words in desk.call("run", write(desk, "w", f"{keys}levels = 1"), "--out=out").stdout
    morlet = write(desk, "w", f'{keys}wavelet = "morlet"')
    assert words in desk.call("check", morlet, status=2).stderr


def test_morlets_transform_refuses_a_value_that_is_no_number(desk):
    np.save(desk.folder / "x.npy", [0, 1, np.nan])
    done = desk.call("run", write(desk, "w", MORLET), "--out=out", status=2)
    assert "x.npy: value 3 of signal 1 is nan" in done.stderr


def test_a_signal_may_exceed_the_memory_of_the_device(desk):
    desk.have_frail_gpus("small")
    np.save(desk.folder / "long.npy", np.ones(3 << 20))
    desk.call(
        "run", write(desk, "w", 'signal = "long.npy"\nlevels = 20'), "--device=opencl", "--out=out"
    )
    assert np.load(desk.folder / "out" / "result.npy") == pytest.approx([1024] * 3)
    daubechies = write(desk, "db", 'signal = "long.npy"\nwavelet = "db3"\nlevels = 10')
    np.save(desk.folder / "x.npy", np.cos(np.arange(3 << 20) * 2 * np.pi / 100))
    morlet = write(desk, "morlet", f"{MORLET}lowest_hz = 1\nhighest_hz = 1")
    desk.call("run", daubechies, morlet, "--device=opencl", "--out=out/more")
    assert load(desk, "more/db/result.npy")[4:-4] == pytest.approx(32)
    assert load(desk, "more/morlet/result.npy") == pytest.approx(1)


def test_the_examples_split_a_bridges_acceleration_and_find_its_resonance(desk):
    desk.run(out="span")
    history = f"--set=signal={desk.folder / 'span' / 'history.csv'}"
    desk.call("run", CONFIGS / "wavelet_history.toml", history, "--out=out")
    energy = sum(
        (np.load(desk.folder / "out" / f"{n}.npy") ** 2).sum() for n in ("result", "details")
    )
    signal = np.array(desk.column("history.csv", "acceleration_ms2", "span"))
    assert energy == pytest.approx(signal @ signal)
    desk.call("run", CONFIGS / "wavelet_morlet.toml", history, "--out=morlet")
    assert desk.summary("morlet")["largest"]["frequency_hz"] == pytest.approx(4, rel=0.03)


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
        ('signal = "x.npy"\nwavelet = "morlett"', 'did you mean "morlet"'),
        ('signal = "x.npy"\nwavelet = "morlet"', "w.toml:2: signal has no column time_s"),
        ('signal = "x.npy"\nlevels = 1\ncycles = 6', 'cycles is for wavelet = "morlet"'),
        (f"{MORLET}levels = 2", "levels is for the discrete wavelets"),
        (f"{MORLET}highest_hz = 51", "w.toml:5: highest_hz is 51, above half the rate of 100 Hz"),
        (f"{MORLET}lowest_hz = 0", "6 cycles need 0.00146 or more"),
        (f"{MORLET}lowest_hz = 40", "above highest_hz, which is 33.3333"),
        (f"{MORLET}cycles = 1", "cycles must be 4 or more"),
    ],
)
def test_what_does_not_fit_is_named(desk, keys, words):
    np.save(desk.folder / "x.npy", np.ones(9))
    (desk.folder / "empty.csv").write_text("x\n")
    assert words in desk.call("check", write(desk, "w", keys), status=2).stderr
