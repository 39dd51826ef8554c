"""Fortran routines of a user's own, built as the manual says."""

import subprocess
from pathlib import Path

import pytest
from test_report import browse

CONFIGS = Path(__file__).parents[2] / "configs"
ROUTINE = """\
subroutine mine(sample, train, axles, positions, loads, speed, peaks, status, time)
  use viaduct
  integer :: sample, train, axles, status
  double precision :: positions(axles), loads(axles), speed, peaks(4), time
  peaks(1) = viaduct_value("Depth_m")*train + sum(loads)/viaduct_value("EI_Nm2")
  peaks(2) = -speed/positions(axles)
  if (sample == 7 .and. train == 2 .and. speed > 80) call trouble
contains
  recursive subroutine trouble
    double precision, pointer, volatile :: nowhere
    {}
  end subroutine
end subroutine
"""


def build(desk, source):
    modules = Path(desk.program).parents[1] / "modules"
    command = ["gfortran", "-shared", "-fPIC", f"-I{modules}", source, "-o", "mine.so"]
    subprocess.run(command, cwd=desk.folder, check=True)


def own(desk, trouble="continue", depth="{distribution='uniform', low=0.001, high=0.002}"):
    (desk.folder / "mine.f90").write_text(ROUTINE.format(trouble))
    build(desk, "mine.f90")
    return f"--set=solver={{library='mine.so', routine='Mine', parameters={{depth_m={depth}}}}}"


def test_a_routine_gets_each_sample_train_and_speed_and_the_report(desk):
    desk.run(own(desk), "--workers=2")
    samples = desk.table("samples.csv")
    trains = {"HSLM-A1": (1, 8500e3, 397.525), "AVE": (2, 8425.6e3, 393.31)}
    crossings = desk.table("crossings.csv")
    assert len(crossings) == 240
    for row in crossings:
        sample = samples[int(row["sample"])]
        number, weight, length = trains[row["train"]]
        expected = float(sample["depth_m"]) * number + weight / float(sample["EI_Nm2"])
        assert float(row["max_displacement_m"]) == pytest.approx(expected, rel=1e-3)
        assert float(row["max_acceleration_ms2"]) == pytest.approx(
            float(row["speed_kmh"]) / 3.6 / length
        )
    assert "Your routine beside the modal method" in browse(desk)["headings"]


def test_a_routine_far_below_the_modal_method_never_passes(desk):
    stiff = ["--set=bridge.mass_kg_per_m=15000", "--set=bridge.EI_Nm2=1e11"]
    options = [*stiff, "--set=limits.acceleration_ms2=3.5", "--set=traffic.speeds_kmh=[90, 300]"]
    desk.run(*options)
    assert desk.summary()["verdict"] == "passes"
    desk.run(*options, own(desk, depth=0.001))
    summary = desk.summary()
    assert summary["verdict"] == "incomplete"
    assert [omission["name"] for omission in summary["not_checked"]] == ["plausibility"]


def test_the_example_matches_the_modal_method_with_its_algebra_here_or_on_a_server(desk):
    build(desk, CONFIGS / "data" / "own_solver.f")
    solver = (
        "--set=solver={library='mine.so', routine='CROSS', parameters={end_fixity_Nm_per_rad=0}}"
    )
    options = [solver, "--set=sampling.samples=2", "--set=traffic.trains=HSLM-A1"]
    desk.run(*options, "--servers=0")
    desk.run(*options, "--servers=1", "--device=cpu", "--offload-threshold=26", out="served")
    served = desk.summary("served")
    assert (served["offloaded_factorisations"], served["offloaded_products"]) == (6, 12)
    key = "max_displacement_m"
    here = desk.column("envelope.csv", key)
    assert desk.column("envelope.csv", key, "served") == pytest.approx(here, rel=1e-6)
    assert desk.column("envelope.csv", "max_plain_displacement_m") == pytest.approx(here, rel=0.005)


@pytest.mark.parametrize("trouble", ["status = 3; time = 1.5", "peaks = sqrt(peaks); time = 1.5"])
def test_a_routine_may_fail_one_crossing(desk, trouble):
    done = desk.run(own(desk, trouble), "--set=limits.waive=['uplift']")
    assert "Mine did not converge for sample 7 under AVE at 300 km/h, at 1.5 s" in done.stdout
    summary = desk.summary()
    assert summary["failures"] == [{"sample": 7, "train": "AVE", "speed_kmh": 300, "time_s": 1.5}]
    assert (summary["verdict"], summary["passed"]) == ("incomplete", False)
    assert summary["exceedance"]["probability"] == 1 / 40


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("stop", "ended the program, by STOP"),
        ("error stop 4", "ended the program, by STOP"),
        ("open(9, file='absent', status='old')", "or a run-time error"),
        ("nowhere => null(); nowhere = 1", "crashed (Segmentation fault)"),
        ("call trouble", "crashed (Segmentation fault)"),
        ("call abort", "crashed (Aborted)"),
    ],
)
def test_a_routine_that_stops_or_crashes_is_named(desk, trouble, words):
    done = desk.run(own(desk, trouble), status=1)
    assert "the routine Mine of" in done.stderr
    assert "mine.so, for sample 7 under AVE at 300 km/h," in done.stderr
    assert words in done.stderr
    assert not (desk.folder / "out").exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("solver.library=absent.so", "absent.so, which does not exist"),
        ("solver.library=mine.f90", "cannot load the library"),
        ("solver.routine=other", 'has no routine "other"'),
        ("solver.parameters={dept_m=1}", '"Depth_m", which the case does not give; did you mean'),
        ("solver.parameters.EI_Nm2=1", "has the name of another key"),
        ("analysis.method=direct", "the case has a [solver]"),
    ],
)
def test_a_wrong_solver_is_bad_input(desk, change, words):
    assert words in desk.run(own(desk), f"--set={change}", status=2).stderr
