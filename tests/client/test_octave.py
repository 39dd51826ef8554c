"""Bridges from Octave, by the functions that MATLAB also uses."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def octave(desk, code, functions=None):
    """What it prints. It must leave no temporary file."""
    scratch = desk.folder / 'scratch\'s "folder"'
    scratch.mkdir()
    paths = functions or Path(desk.program).parents[1] / "matlab", HERE
    ended = subprocess.run(
        ["octave-cli", "--norc", *(f"--path={path}" for path in paths), f"--eval={code}"],
        cwd=desk.folder,
        env=desk.environment | {"TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stderr
    assert "warning" not in ended.stderr
    assert not any(scratch.iterdir())
    return ended.stdout


@pytest.mark.parametrize(
    "part", re.findall(r"(?m)^function (\w+)\(\)", (HERE / "check_bridges.m").read_text())
)
def test_in_octave(desk, part):
    assert octave(desk, f"check_bridges('{part}')") == "checked\n"


def test_the_manuals_example_runs(desk):
    [block] = re.findall(
        r"(?s)```matlab\n.*?\n(.*?)```", (HERE / "../../docs/python.md").read_text()
    )
    printed = octave(desk, f"{block}\ndisp(r.modes.frequency_hz(1))")
    assert "verdict" in printed
    assert float(printed.split()[-1]) == pytest.approx(7)


def test_the_program_gets_no_library_of_matlabs_and_its_crash_is_an_error(desk):
    desk.write_program("viaduct", 'echo "$LD_LIBRARY_PATH" > seen; mktemp >&2; exit 2')
    functions = desk.folder / "matlab"
    shutil.copytree(Path(desk.program).parents[1] / "matlab/+viaduct", functions / "+viaduct")
    desk.environment["LD_LIBRARY_PATH"] = "/one:/MATLAB/bin/glnxa64:/t w'o"
    code = "try, viaduct.analyse('span.toml'); catch e, disp([e.identifier ' ' e.message]); end"
    assert octave(desk, code, functions) == "viaduct:failed viaduct ended with status 2\n"
    assert (desk.folder / "seen").read_text() == "/one:/t w'o\n"
