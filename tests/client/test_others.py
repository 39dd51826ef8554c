"""The C++ class and the MATLAB gateway, which runs in Octave."""

import math
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("servers", [0, 2])
def test_the_cpp_example_gives_the_closed_form(desk, servers):
    example = Path(desk.program).with_name("matrix_example")
    printed = subprocess.check_output([example, str(servers)], env=desk.environment, text=True)
    found = [float(line.split()[1]) for line in printed.splitlines()]
    omega, decay = math.sqrt(3.99), math.exp(-0.3)
    x = decay * (math.cos(3 * omega) + 0.1 / omega * math.sin(3 * omega))
    v = -decay * 4 / omega * math.sin(3 * omega)
    assert found == pytest.approx([x, v, -(v + 0.2 * (x - 1)) / 12], rel=1e-10)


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
