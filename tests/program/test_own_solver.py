"""Fortran routines of a user's own, built as the manual says."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from test_report import browse

CONFIGS = Path(__file__).parents[2] / "configs"
PEAKS = "max_displacement_m", "max_acceleration_ms2"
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


def test_a_key_that_the_routine_does_not_read_is_not_checked(desk):
    def unread(*changes):
        desk.call("run", "span.toml", "--out=out", *(f"--set={change}" for change in changes))
        return [doubt["reason"].split(",")[0] for doubt in desk.summary()["not_checked"]]

    (desk.folder / "span.toml").write_text(
        "bridge = { spans_m = 16, mass_kg_per_m = 8000, EI_Nm2 = 2.2e10, damping_percent = 1 }\n"
        "traffic = { trains = 'ICE3', speeds_kmh = [200, 206] }\n"
        "[solver]\nlibrary = 'mine.so'\nroutine = 'CROSS'\nparameters.end_fixity_Nm_per_rad = 0\n"
    )
    example = CONFIGS / "data" / "own_solver.f"
    build(desk, example)
    unread("bridge.mass_kg_per_m=12000")
    whole = desk.column("crossings.csv", PEAKS[1])
    added = "bridge.added_mass_kg_per_m=4000"
    assert unread(added) == []
    assert desk.column("crossings.csv", PEAKS[1]) == pytest.approx(whole)
    scenario = "scenarios=[{{name='other', set={{bridge.{}}}}}]".format
    (reason,) = unread(scenario("support_stiffness_N_per_m=1e10"))
    assert reason.endswith("support_stiffness_N_per_m")

    (desk.folder / "bare.f").write_text(example.read_text().replace("total_mass", "mass"))
    build(desk, "bare.f")
    assert unread(added) == ["CROSS does not read added_mass_kg_per_m"]
    cracked = "bridge.segments=[{from_m=6, to_m=10, EI_Nm2=1.8e10}]"
    assert unread(cracked) == ["CROSS does not read segment_1_EI_Nm2"]
    (reason,) = unread(scenario("masses=[{x_m=8, mass_kg=9000}]"))
    assert reason.endswith("mass_1_mass_kg")
    assert unread() == []


def test_a_routine_gets_the_frequency_of_each_mass_case(desk):
    (desk.folder / "hz.f90").write_text(
        ROUTINE.format("continue").replace(
            'viaduct_value("Depth_m")*train',
            'viaduct_value("first_frequency_hz") + 0*viaduct_value("total_mass_kg_per_m")',
        )
    )
    build(desk, "hz.f90")
    (desk.folder / "span.toml").write_text(
        "traffic = { trains = 'ICE3', speeds_kmh = 200 }\n"
        "solver = { library = 'mine.so', routine = 'mine' }\n"
        "[bridge]\nspans_m = 16\nmass_kg_per_m = 8000\nfirst_frequency_hz = 8\n"
        "damping_percent = 1\nballast_depth_m = 0.5\nballast_width_m = 5\n"
    )
    desk.run()
    seen = desk.column("scenarios.csv", "max_displacement_m")
    assert seen == pytest.approx(desk.column("scenarios.csv", "first_frequency_hz"), rel=1e-3)


def test_the_routine_of_a_line_must_read_what_its_register_gives(desk):
    build(desk, CONFIGS / "data" / "own_solver.f")
    (desk.folder / "rows.csv").write_text(
        "name,spans_m,mass_kg_per_m,EI_Nm2,damping_percent,support_stiffness_N_per_m\n"
        "rigid,16,12000,2.2e10,1,\nsprung,16,12000,2.2e10,1,1e11\n"
    )
    (desk.folder / "line.toml").write_text(
        "line.bridges = 'rows.csv'\n"
        "traffic = { trains = 'ICE3', speeds_kmh = [200, 206], sleeper_spacing_m = 0.6 }\n"
        "[solver]\nlibrary = 'mine.so'\nroutine = 'CROSS'\nparameters.end_fixity_Nm_per_rad = 0\n"
    )
    desk.call("run", "line.toml", "--out=out")
    verdicts = {row["name"]: row["verdict"] for row in desk.table("ranking.csv")}
    assert verdicts == {"rigid": "passes", "sprung": "incomplete"}
    desk.call("run", "line.toml", "--out=out", "--bridge=sprung")
    assert "does not read support_stiffness" in desk.summary()["not_checked"][0]["reason"]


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
        ("read (*, *) time", "or a run-time error"),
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


PORTED = """\
subroutine mine(sample, train, axles, positions, loads, speed, peaks, status, time)
  use viaduct
  implicit none
  integer :: sample, train, axles, status, unit, i
  double precision :: positions(axles), loads(axles), speed, peaks(4), time
  double precision :: a(2, 3), b(3), c(3, 3), big(40, 40), room(50, 40), read_in
  external dgemm
  peaks = 1
  {}
contains
  pure double precision function corner(x)
    double precision, intent(in) :: x(:, :)
    double precision :: square(size(x, 1), size(x, 1))
    square = matmul(x, x)*viaduct_value("damping_percent")
    corner = square(1, size(x, 1))
  end function
end subroutine
"""
DATA = """
[solver]
library = "mine.so"
routine = "mine"
[solver.parameters]
a = [[1, 2, 3], [4, 5, 6]]
b = [10, { distribution = "uniform", low = 20, high = 21 }, 30]
c = { array = "c.csv" }
notes = "notes.dat"
"""


def ported(desk, statements, *options, **keywords):
    (desk.folder / "mine.f90").write_text(PORTED.format(statements))
    build(desk, "mine.f90")
    (desk.folder / "c.csv").write_text("1;2;3\n4;5;6\n7;8,5;9\n")
    (desk.folder / "notes.dat").write_text("2.5D0\n")
    with (desk.folder / "span.toml").open("a") as case:
        case.write(DATA)
    return desk.run("--set=sampling.samples=2", *options, **keywords)


def test_a_routine_gets_arrays_and_files_that_it_cannot_change(desk):
    ported(
        desk,
        """
        call viaduct_array("A", a); call viaduct_array("b", b); call viaduct_array("c", c)
        open (newunit=unit, file=viaduct_file("notes"), status="old")
        read (unit, *) read_in
        write (unit, *, iostat=i) "overwritten"
        close (unit, iostat=i)
        peaks(1) = sum(matmul(a, b))
        peaks(2) = c(3, 2)*read_in + 100*viaduct_size("a", 2) + 1000*viaduct_size("c")""",
    )
    for sample in desk.table("samples.csv"):
        drawn = float(sample["b_2"])
        assert 20 < drawn < 21
        assert float(sample["max_displacement_m"]) == pytest.approx(320 + 7 * drawn)
        assert float(sample["max_acceleration_ms2"]) == 9321.25
    assert desk.summary()["inputs"]["solver"]["parameters"]["c"] == {
        "file": "c.csv",
        "shape": [3, 3],
    }


@pytest.mark.parametrize(("threshold", "sent"), [(40, 24), (41, 0)])
def test_dgemm_and_the_matmul_of_a_pure_caller_are_offloaded(desk, threshold, sent):
    done = ported(
        desk,
        """
        big = reshape([(sin(1d0*i), i=1, 1600)], [40, 40])
        room = 1
        call dgemm("T", "n", 40, 40, 40, 2d0, big, 40, big, 40, 3d0, room, 50)
        peaks(1) = room(2, 40) + room(41, 1)
        peaks(2) = corner(big)""",
        *("--servers=1", "--device=cpu", f"--offload-threshold={threshold}"),
    )
    big = np.sin(np.arange(1, 1601)).reshape(40, 40).T
    expected = [abs(2 * (big.T @ big)[1, 39] + 4), abs((big @ big)[0, 39])]
    found = [float(desk.table("samples.csv")[0][key]) for key in PEAKS]
    assert found == pytest.approx(expected, rel=1e-6)
    assert desk.summary()["offloaded_products"] == sent
    assert ("24 products" if sent else "1 server had nothing to do") in done.stdout


@pytest.mark.parametrize(
    ("statement", "status", "words"),
    [
        ("peaks(1) = sum(matmul(c, a))", 1, "MATMUL shapes that do not agree, 3 by 3 times 2 by 3"),
        ("call dgemm('N', 'N', 3, 3, 3, 1d0, c, 3, a, 2, 0d0, big, 40)", 1, "3 by 3, but LDB is 2"),
        ("call viaduct_array('a', c)", 2, 'an array of 3 by 3 for "a", which is 2 by 3'),
        ("call viaduct_array('notes', b)", 2, 'give its numbers as { array = "notes.dat" }'),
        ("peaks(1) = viaduct_value('b')", 2, "which is an array; use viaduct_array"),
        ("open (9, file=viaduct_file('nots')); read (9, *) i", 2, 'did you mean "notes"'),
    ],
)
def test_a_wrong_shape_or_name_is_named(desk, statement, status, words):
    assert words in ported(desk, statement, status=status).stderr
    assert words in desk.call("check", "span.toml", status=status).stderr


def test_the_example_of_offloading_runs_under_mpiexec(desk):
    case = "run", CONFIGS / "offload.toml", "--set=traffic.trains=ICE3"
    desk.call(*case, "--out=local", "--set=analysis.method=modal")
    options = "--out=out", "--workers=2", "--servers=1", "--offload-threshold=32"
    shown = desk.call(*case, *options, ranks=1 if desk.can_spawn else 4).stdout
    assert f"offloaded     {desk.summary()['offloaded_products']:,} products" in shown
    assert desk.summary()["offloaded_products"] > 1000
    for key in PEAKS:
        local = desk.column("envelope.csv", key, "local")
        assert desk.column("envelope.csv", key) == pytest.approx(local, rel=0.02)
