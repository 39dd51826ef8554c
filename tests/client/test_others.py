"""The C++ class and the MATLAB gateway, which runs in Octave."""

import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import viaduct


@pytest.mark.parametrize("servers", [0, 2])
def test_the_cpp_example_gives_the_closed_form(desk, servers):
    example = Path(desk.program).with_name("matrix_example")
    printed = subprocess.check_output([example, str(servers)], env=desk.environment, text=True)
    found = [float(line.split()[1]) for line in printed.splitlines()]
    omega, decay = math.sqrt(3.99), math.exp(-0.3)
    x = decay * (math.cos(3 * omega) + 0.1 / omega * math.sin(3 * omega))
    v = -decay * 4 / omega * math.sin(3 * omega)
    assert found == pytest.approx([x, v, -(v + 0.2 * (x - 1)) / 12], rel=1e-10)


def require_peaks_of_sines(printed):
    rows = [[float(word) for word in line.split()] for line in printed.splitlines()[1:]]
    assert len(rows) == 15
    for record, peak, rms in rows:
        assert [peak, rms] == pytest.approx([record + 1, (record + 1) / math.sqrt(2)], rel=1e-10)


@pytest.mark.parametrize("settings", [[], ["0.001", "1"], ["0.1", "5"]])
def test_the_example_of_a_users_kernel_gives_the_closed_form(desk, settings):
    example = Path(desk.program).with_name("kernel_example")
    require_peaks_of_sines(subprocess.check_output([example, *settings], text=True))


def test_the_example_of_a_users_kernel_runs_on_a_gpu(desk):
    try:
        viaduct.Devices("cuda").close()
    except ValueError:
        pytest.skip("needs an NVIDIA GPU")
    if not shutil.which("nvcc"):
        pytest.skip("needs nvcc")
    client, lib = Path(__file__).parents[2] / "client", Path(desk.program).parents[1] / "lib"
    command = ["nvcc", "-std=c++20", "-x", "cu", client / "kernel_example.cpp", f"-I{client}"]
    linking = [f"-L{lib}", "-lviaduct", "-Xlinker", f"-rpath={lib}", "-o", desk.folder / "example"]
    subprocess.run([*command, *linking], check=True)
    require_peaks_of_sines(subprocess.check_output([desk.folder / "example", "1", "4"], text=True))


@pytest.mark.parametrize("servers", [0, 2])
def test_the_gateway_and_its_class_agree_with_octave(desk, servers):
    paths = Path(desk.program).parents[1] / "matlab", Path(__file__).parent
    command = ["octave-cli", "--norc", *(f"--path={path}" for path in paths)]
    octave = subprocess.run(
        [*command, f"--eval=check_gateway({servers})"],
        env=desk.environment,
        capture_output=True,
        text=True,
    )
    assert (octave.returncode, octave.stdout) == (0, "checked\n"), octave.stderr


def test_the_library_works_beside_matlabs_own_libraries(desk):
    """It needs no libstdc++ of its caller's. MATLAB's MPI and BLAS are stand-ins that abort."""
    library = Path(desk.program).parents[1] / "lib" / "libviaduct.so"
    needs = subprocess.check_output(["objdump", "--private-headers", library], text=True)
    assert "GLIBCXX" not in needs
    assert "libfmt" not in needs
    own = desk.folder / "glnxa64"
    own.mkdir()
    (own / "mx.c").write_text("void abort(void); void dgetrf_(void) { abort(); }")
    for name in "libmx.so", "libmpi.so.12":
        command = ["gcc", "-shared", f"-Wl,-soname,{name}", "mx.c", "-o", name]
        subprocess.run(command, cwd=own, check=True)
    desk.environment["LD_LIBRARY_PATH"] = str(own)
    program = """
import ctypes, viaduct
ctypes.CDLL("libmx.so", ctypes.RTLD_GLOBAL)
print(viaduct.inverse([[4.0]]), viaduct.run("span.toml").summary["crossings"])"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=desk.folder, env=desk.environment, text=True
    )
    assert printed == "[[0.25]] 240\n"
