"""The installed tree, after it has been moved to a path with spaces, and the Debian package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ["VIADUCT"]).parents[1]


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    if (BUILD / "mpich").exists():  # what an older tree has there must give way
        (folder / "first/lib/viaduct").mkdir(parents=True)
        (folder / "first/lib/viaduct/mpiexec").write_text("of an older release")
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tree")


def test_the_program_gives_the_builds_results_and_brings_its_own_mpi(desk, tree):
    desk.run(out="built")
    desk.program = tree / "bin/viaduct"
    desk.run("--servers=1", "--sweep-on=servers", "--device=cpu")
    assert desk.files() == desk.files("built")
    desk.call("run", tree / "share/viaduct/configs/network_xor.toml", "--device=cpu")
    desk.mpiexec = tree / "bin/viaduct-mpiexec"
    desk.run(ranks=3)
    assert (desk.summary()["launch"], desk.files()) == ("static", desk.files("built"))

    job = desk.start("run", "span.toml", "--set=sampling.samples=1e9")
    desk.read_until(job, "ready on")
    mapped = "".join(Path(f"/proc/{pid}/maps").read_text() for pid in desk.processes())
    job.terminate()
    desk.finish(job, 75)
    assert str(desk.program) in mapped
    # UCX also takes plugins from where it was first installed, so only our own are sought.
    assert not re.findall(f" {re.escape(str(SOURCE))}/.*/(lib)?(mpi|hydra|viaduct)[^/]*\n", mapped)


def test_the_debian_package_names_its_needs_and_gives_the_builds_results(desk):
    quickly = "-DCPACK_DEBIAN_COMPRESSION_TYPE=none"
    output("cpack", "-GDEB", "--config", BUILD / "CPackConfig.cmake", "-B", desk.folder, quickly)
    [package] = desk.folder.glob("viaduct_*.deb")
    assert "libcholmod" in output("dpkg-deb", "--field", package, "Depends")
    output("dpkg-deb", "--extract", package, desk.folder / "root")
    desk.run(out="built")
    desk.program = desk.folder / "root/usr/bin/viaduct"
    desk.run()
    assert desk.files() == desk.files("built")


@pytest.mark.parametrize(
    ("home", "remedy"), [("", "install mpich libmpich-dev"), ("/nowhere", "Set VIADUCT_MPI_HOME")]
)
def test_a_build_without_a_fit_mpich_names_the_remedy(tmp_path, home, remedy):
    (tmp_path / "mpich.pc").write_text("Name: mpich\nDescription: too old\nVersion: 3.4\n")
    configured = subprocess.run(
        ["cmake", "-G", "Ninja", "-S", SOURCE, "-B", tmp_path / "build", "-DVIADUCT_CUDA=OFF"],
        env=os.environ | {"PKG_CONFIG_PATH": str(tmp_path), "VIADUCT_MPI_HOME": home},
        capture_output=True,
        text=True,
        check=False,
    )
    assert configured.returncode != 0
    assert remedy in " ".join(configured.stderr.split())


def test_cpp_and_fortran_users_find_the_package(desk, tree):
    project = shutil.copytree(Path(__file__).with_name("consumer"), desk.folder / "project")
    shutil.copytree(tree / "share/viaduct/examples", project, dirs_exist_ok=True)
    shutil.copy(SOURCE / "configs/data/own_solver.f", project)
    output("cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={tree}", ".", cwd=project)
    output("cmake", "--build", project)
    assert output(project / "example", "1") == output(BUILD / "bin/matrix_example", "1")
    assert output(project / "kernel_example", "0.1", "3") == output(BUILD / "bin/kernel_example")

    case = SOURCE / "configs/own_solver.toml", "--set=sampling.samples=1"
    desk.call("run", *case, "--out=built")
    desk.program = tree / "bin/viaduct"
    desk.call("run", *case, "--out=out", f"--set=solver.library={project}/libown_solver.so")
    peaks = [desk.column("samples.csv", "max_acceleration_ms2", out) for out in ("out", "built")]
    assert peaks[0] == pytest.approx(peaks[1], rel=1e-6)


def test_python_and_octave_find_the_library(desk, tree):
    desk.environment["PYTHONPATH"] = str(tree / "lib/python3/dist-packages")
    program = "import viaduct as v; print(v.run('span.toml').summary['crossings'], v.norm1([[-3]]))"
    assert (
        output(sys.executable, "-c", program, cwd=desk.folder, env=desk.environment) == "240 3.0\n"
    )
    octave = "octave-cli", "--norc", f"--path={tree}/lib/viaduct/matlab"
    assert output(*octave, "--eval=disp(gather(viaduct.Matrix(3) * viaduct.Matrix(2)))") == "6\n"

    program = "import viaduct; print(viaduct.analyse('span.toml').summary['crossings'])"
    code = "--eval=r = viaduct.analyse('span.toml'); disp(r.summary.crossings)"
    for command in (sys.executable, "-c", program), (*octave, code):
        assert output(*command, cwd=desk.folder, env=desk.environment) == "240\n"


def test_the_man_page_has_every_command_and_option(desk, tree):
    page = (tree / "share/man/man1/viaduct.1").read_text().replace("\\-", "-")
    for command in re.findall(r"(?m)^  ([a-z]+) ", desk.call("--help").stdout):
        section = page.split(f".SS viaduct {command}\n")[1].split("\n.S")[0]
        options = set(re.findall(r"--[a-z-]+", desk.call(command, "--help").stdout))
        assert set(re.findall(r"--[a-z-]+", section)) == options - {"--help"}
    assert "worker\n" not in page


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ba", "batch"),
        ("run a.toml --res", "--resume --restarts"),
        ("run --device c", "cuda cpu"),
        ("batch --scheduler = t", "torque"),
        ("run --launch =", "auto spawn static"),
        ("run --device cpu --o", "--out --offload-threshold"),
        ("run --device = cpu sp", ""),
    ],
)
def test_bash_completes_commands_options_and_choices(tree, typed, offered):
    script = (
        'source "$0"; COMP_WORDS=(viaduct "$@"); COMP_CWORD=$#; _viaduct; echo "${COMPREPLY[*]}"'
    )
    file = tree / "share/bash-completion/completions/viaduct"
    assert output("bash", "-c", script, file, *typed.split()) == offered + "\n"
