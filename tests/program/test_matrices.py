"""Cases of kind "matrix", against NumPy."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest

random = np.random.default_rng(1)


def write_case(desk, operation, name="case", keys="", **arrays):
    lines = ['kind = "matrix"', f'operation = "{operation}"', keys]
    for key, array in arrays.items():
        np.save(desk.folder / f"{name}_{key}.npy", array)
        lines.append(f'{key} = "{name}_{key}.npy"')
    (desk.folder / f"{name}.toml").write_text("\n".join(lines))
    return f"{name}.toml"


def run_case(desk, *arguments, **options):
    return desk.call("run", "case.toml", "--out=out", *arguments, **options)


def result(desk, out="out"):
    file = desk.folder / out / "result.npy"
    return np.load(file) if file.exists() else desk.summary(out)["value"]


@pytest.mark.parametrize("servers", [0, 4])
def test_every_operation_gives_numpys_answer(desk, servers):
    a, b = random.normal(size=(2, 530, 530)) / 23
    wide, x = np.asfortranarray(random.normal(size=(530, 777))), random.normal(size=530)
    s = a + a.T
    values, q = np.linalg.eigh(s)
    cases = {
        "multiply": ("", a, wide, a @ wide),
        "add": ("", a, b.T, a + b.T),
        "subtract": ("stream = true", a, b.T, a - b.T),
        "transpose": ("", wide, None, wide.T),
        "dot": ("", x, a[:1], a[0] @ x),
        "norm1": ("", wide, None, np.linalg.norm(wide, 1)),
        "solve": ("", a, x, np.linalg.solve(a, x)),
        "inverse": ('form = "symmetric"', s, None, np.linalg.inv(s)),
        "polynomial": ("coefficients = [2, 0, -1]", a, None, 2 * np.eye(530) - a @ a),
    }
    for name in "exp", "cos", "sin", "cosh", "sinh":
        cases[f"{name}m"] = ('series = "hermite"', s, None, q * getattr(np, name)(values) @ q.T)
    files = [
        write_case(desk, name, name, keys, a=left, **({} if right is None else {"b": right}))
        for name, (keys, left, right, _) in cases.items()
    ]
    files.append(write_case(desk, "lu", "lu", a=a))
    desk.call("run", *files, "--out=all", f"--servers={servers}", "--device=cpu")

    for name, (*_, expected) in cases.items():
        found = result(desk, f"all/{name}")
        assert np.shape(found) == np.shape(expected), name
        assert np.abs(found - expected).max() < 1e-10 * np.abs(expected).max(), name
    packed, rows = result(desk, "all/lu"), np.arange(530)
    for i, pivot in enumerate(np.load(desk.folder / "all/lu/pivots.npy")):
        rows[[i, pivot]] = rows[[pivot, i]]
    assert np.allclose((np.tril(packed, -1) + np.eye(530)) @ np.triu(packed), a[rows], atol=1e-13)
    summary = desk.summary("all/multiply")
    assert (summary["format"], summary["kind"], summary["workers"]) == (1, "matrix", 0)
    assert [server["device"] for server in summary["servers"]] == ["cpu"] * servers
    assert summary["transport"] == ("peer" if servers else None)


@pytest.mark.parametrize(("ranks", "servers"), [(1, 0), (3, 2)])
def test_under_mpiexec_every_other_rank_is_a_server(desk, ranks, servers):
    a = random.normal(size=(300, 300))
    write_case(desk, "multiply", a=a, b=a)
    desk.environment["VIADUCT_TRANSPORT"] = "mpi"
    run_case(desk, "--device=cpu", ranks=ranks)
    assert len(desk.summary()["servers"]) == servers
    assert desk.summary()["transport"] == ("mpi" if servers else None)
    assert np.allclose(result(desk), a @ a, atol=1e-12)


def test_the_example_runs(desk):
    configs = Path(__file__).parents[2] / "configs"
    shown = desk.call("run", configs / "matrix_exponential.toml", "--out=out").stdout
    assert "4 by 4, in result.npy" in shown
    values, vectors = np.linalg.eig(np.loadtxt(configs / "data" / "system.csv", delimiter=","))
    assert np.allclose(result(desk), vectors * np.exp(values) @ np.linalg.inv(vectors), atol=1e-13)


def test_a_bridge_and_a_matrix_share_a_run(desk):
    write_case(desk, "expm", a=np.zeros((3, 3)))
    desk.call("run", "case.toml", "span.toml", "--out=all", "--servers=1")
    assert np.array_equal(result(desk, "all/case"), np.eye(3))
    assert desk.summary("all/span")["crossings"] == 240


def test_any_real_array_that_numpy_saves_is_read(desk):
    a = np.arange(-5, 7).reshape(3, 4)
    arrays = [a.astype(kind) for kind in ("<f4", ">f4", ">f8", "i1", ">i2", "i4", "i8", "?")]
    arrays += [abs(a).astype("u2"), np.asfortranarray(a), a[0], a[0, 0]]
    arrays += [np.array([[-0.1, 65504, 6e-8], [0, np.inf, 1.5]], kind) for kind in ("<f2", ">f2")]
    files = [write_case(desk, "transpose", f"n{i}", a=array) for i, array in enumerate(arrays)]
    with (desk.folder / "n0_a.npy").open("wb") as file:
        np.lib.format.write_array(file, arrays[0], version=(3, 0))
    mixed = write_case(desk, "add", "mixed", a=a.astype("f4"), b=a / 3)
    desk.call("run", *files, mixed, "--out=all")
    for i, array in enumerate(arrays):
        assert np.array_equal(result(desk, f"all/n{i}"), np.atleast_1d(array).T)
        assert result(desk, f"all/n{i}").dtype == ("f4" if i < 2 else "f8")
    assert np.array_equal(result(desk, "all/mixed"), a + a / 3)


def test_a_case_sets_the_chunks_and_streams_of_its_work(desk):
    a = random.normal(size=(300, 200))
    write_case(desk, "multiply", "case", "chunk_MiB = 0.015625\nstreams = 3", a=a, b=a.T)
    assert "chunks of 0.0156 MiB, on 3 streams" in run_case(desk, "--device=cpu").stdout
    used = [desk.summary()[key] for key in ("streamed", "chunk_MiB", "streams")]
    assert used == [True, 1 / 64, 3]
    assert np.allclose(result(desk), a @ a.T, atol=1e-12)
    assert "were not used" in run_case(desk, "--device=cpu", "--servers=1").stdout
    assert desk.summary()["streams"] is None
    for operation, keys, cause in (
        ("norm1", "chunk_mib = 8388608", "from 0.001 to 256 MiB"),
        ("norm1", "streams = 0", "1 to 64"),
        ("norm1", "streams = 2\nstream = false", "remove stream = false"),
        ("inverse", "streams = 2", "means nothing to inverse"),
    ):
        write_case(desk, operation, "case", keys, a=np.eye(2))
        assert cause in desk.call("check", "case.toml", status=2).stderr


def test_what_does_not_fit_on_the_device_is_streamed_or_refused(desk):
    a = random.normal(size=(1500, 1500))
    desk.have_frail_gpus("small")
    write_case(desk, "multiply", a=a, b=a)
    run_case(desk, "--device=opencl")
    assert desk.summary()["streamed"]
    assert np.allclose(result(desk), a @ a, atol=1e-12)
    write_case(desk, "expm", a=a)
    assert "no room" in run_case(desk, "--device=opencl", "--servers=1", status=2).stderr


@pytest.mark.parametrize(
    ("operation", "arrays", "cause"),
    [
        ("multiply", [np.ones((2, 3)), np.ones((4, 5))], "case.toml:2: the matrices are 2 by 3"),
        ("expm", [np.ones((2, 3))], "needs a square one"),
        ("expm", [np.eye(2), np.eye(2)], "b means nothing to expm"),
        ("solve", [np.eye(2)], "b.npy"),
        ("exmp", [np.eye(2)], 'did you mean "expm"?'),
        ("expm", [np.eye(2) * 1j], "complex"),
        ("expm", [np.ones((2, 2, 2))], "3 dimensions"),
        ("expm", [np.ones((0, 0))], "a side of 0"),
    ],
)
def test_check_finds_what_needs_no_arithmetic(desk, operation, arrays, cause):
    write_case(desk, operation, **dict(zip("ab", arrays, strict=False)))
    assert cause in desk.call("check", "case.toml", status=2).stderr


def test_a_file_that_is_cut_short_or_claims_too_much_is_refused(desk):
    write_case(desk, "expm", a=np.eye(4))
    file = desk.folder / "case_a.npy"
    whole = file.read_bytes()
    for text, cause in [
        (whole[:-1], "cut short after 15"),
        (whole[:30], "cut short within its header"),
        (whole.replace(b"(4, 4), }" + b" " * 16, b"(999999999, 999999999), }"), "cut short"),
        (whole.replace(b"(4, 4)", b"(4; 4)"), "cannot be read"),
        (b"1,2\n3,4\n", "not a .npy file"),
    ]:
        file.write_bytes(text)
        assert cause in run_case(desk, status=2).stderr


def test_a_solution_with_no_correct_digit_is_refused(desk):
    steps = np.arange(60)
    hilbert = 5354228880 / (steps[:12, None] + steps[:12] + 1)
    wilkinson = np.eye(60) - np.tri(60, k=-1)
    wilkinson[:, -1] = 1
    kahan = np.eye(90) - 0.9 * np.tri(90, k=-1)
    for a, form, cause in [
        (hilbert, "general", "condition number is about"),
        (wilkinson, "general", "grow so much"),
        (kahan, "lower", "condition number is about"),
    ]:
        write_case(desk, "solve", keys=f"form = '{form}'", a=a, b=a @ np.full(len(a), 1 / 3))
        assert cause in run_case(desk, status=2).stderr
    write_case(desk, "solve", a=hilbert[:9, :9], b=hilbert[:9, :9].sum(axis=1))
    run_case(desk)
    assert result(desk) == pytest.approx(np.ones(9), abs=1e-3)


@pytest.mark.parametrize(
    ("operation", "a", "cause", "servers"),
    [
        ("inverse", np.arange(1.0, 10).reshape(3, 3), "singular", 0),
        ("sinm", np.array([[1, np.inf], [0, 1]]), "NaN or infinity", 2),
    ],
)
def test_a_matrix_with_no_answer_keeps_the_last_results(desk, operation, a, cause, servers):
    write_case(desk, "inverse", a=np.array([[4.0]]))
    run_case(desk)
    write_case(desk, operation, a=a)
    assert cause in run_case(desk, f"--servers={servers}", status=2).stderr
    assert result(desk) == 0.25


def test_a_case_whose_server_dies_is_done_again(desk):
    a = random.normal(size=(900, 900)) / 40
    write_case(desk, "polynomial", keys=f"coefficients = {[0] * 128 + [1]}", a=a)
    process = desk.start("run", "case.toml", "--out=out", "--servers=2", "--device=cpu")
    desk.read_until(process, "polynomial of")
    os.kill(desk.ranks("server")[0], signal.SIGKILL)
    desk.finish(process, 0)
    expected = np.linalg.matrix_power(a, 128)
    assert np.abs(result(desk) - expected).max() < 1e-12 * np.abs(expected).max()


@pytest.mark.parametrize(("gpus", "transport"), [("5", None), ("5,6", "mpi")])
def test_of_servers_that_share_a_gpu_one_does_its_work(desk, gpus, transport):
    a = random.normal(size=(1100, 1100))
    desk.have_frail_gpus(gpus)
    desk.environment["VIADUCT_TRANSPORT"] = "mpi"
    write_case(desk, "multiply", a=a, b=a)
    run_case(desk, "--device=opencl", "--servers=4")
    assert desk.summary()["transport"] == transport
    assert np.allclose(result(desk), a @ a, atol=1e-12)
