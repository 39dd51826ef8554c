"""A table of bridges as one job."""

import pytest

TABLE = """\
name,spans_m,mass_kg_per_m,EI_Nm2,first_frequency_hz,damping_percent,type
stiff,30,25000,6e11,,,prestressed
reference,20,20000,2.075057841e10,,1.0,
three spans,20+28.5+20,20000,,5.5,1.5,
"""
GERMAN = """\
\ufeffStrecke 12;;;;;;;
;;;;;;;
Type;NAME;Spans [m];Mass [kg per m];EI [Nm2];First frequency [Hz];Damping percent;Baujahr
Prestressed;stiff;30;25000;6E+11;;;1998
;;;;;;;
;reference;20;20000;2,075057841E+10;;1,0;2004
;three spans;20 / 28,5 / 20;20000;;5,5;1,5;2011
""".replace("\n", "\r\n")
TRAFFIC = ["--set=traffic.trains=HSLM-A1", "--set=traffic.speeds_kmh=[200, 259.2]"]


def run_line(desk, table, *arguments, out="out", case="bridges.csv", **options):
    (desk.folder / "bridges.csv").write_text(table, newline="")
    return desk.call("run", case, "--out", out, *TRAFFIC, *arguments, **options)


def test_bridges_are_ranked_with_the_results_of_their_own_cases(desk):
    done = run_line(desk, TABLE)
    ranking = desk.table("ranking.csv")
    assert [row["name"] for row in ranking] == ["reference", "three spans", "stiff"]
    assert [row["passed"] for row in ranking] == ["false", "true", "true"]
    assert float(ranking[0]["max_acceleration_ms2"]) == pytest.approx(20.1216, rel=0.01)
    first, *others = (float(row["highest_passing_speed_kmh"]) for row in ranking)
    assert 200 < first < 259.2 == min(others)
    assert "2 pass, 1 fail" in done.stdout
    assert desk.summary()["crossings"] == 6

    (desk.folder / "own.toml").write_text(
        "[bridge]\nspans_m = [20, 28.5, 20]\nmass_kg_per_m = 20000\n"
        "first_frequency_hz = 5.5\ndamping_percent = 1.5\n"
    )
    desk.call("run", "own.toml", "--out=own", *TRAFFIC)
    checks = desk.summary("own")["checks"]
    for check in (check for check in checks if check["required"]):
        screened = float(ranking[1][check["name"] + "_utilisation"])
        # Far from its limit, only screening seeks a load effect between the speeds.
        assert 0.995 * check["utilisation"] <= screened <= 1.02 * check["utilisation"]


def test_another_locale_or_crew_gives_the_same_bytes(desk):
    run_line(desk, TABLE, "--workers=1", out="clean")
    done = run_line(desk, GERMAN, "--workers=3", "--sweep-on=servers", "--device=cpu")
    assert desk.files() == desk.files("clean")
    assert '"Baujahr"' in done.stdout


def test_the_case_fills_in_what_a_row_leaves_out(desk):
    (desk.folder / "line.toml").write_text(
        "[line]\nbridges = 'bridges.csv'\n[bridge]\ntype = 'reinforced'\nE_Pa = 35e9\n"
        "density_kg_per_m3 = { distribution = 'normal', mean = 2500, sd = 50 }\n"
        "[sampling]\nsamples = 20\n"
    )
    table = (
        "name,model,shape,spans_m,width_m,height_m,thickness_m,poisson,damping_percent\n"
        "beam,,rectangle,15,2,1.2,,,2\n"
        "slab,plate,,15,2,,1.2,0,2\n"
    )
    run_line(desk, table, "--set=analysis.modes=1", "--set=bridge.GA_N=rigid", case="line.toml")
    beam, slab = desk.column("ranking.csv", "max_acceleration_ms2")
    assert slab == pytest.approx(beam, rel=0.005)
    assert desk.summary()["crossings"] == 80


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("25000", "-25000", "bridges.csv:2: mass_kg_per_m is -25000"),
        ("25000", "25 t", 'bridges.csv:2: "mass_kg_per_m" is "25 t"'),
        ("stiff,30", "stiff,", "needs spans_m"),
        ("25000", "25000,1", "bridges.csv:2: this row has 8 cells"),
        ("6e11", "600", "bridges.csv:2: EI_Nm2 is 600, but must be at least"),
        ("25000", "n/a", 'is "n/a", which is not a number'),
        ("prestressed", "timber", 'bridges.csv:2: bridge.type is "timber"'),
    ],
)
def test_a_faulty_row_is_named_and_neither_passes_nor_loses_the_others(desk, old, new, words):
    done = run_line(desk, TABLE.replace(old, new), "--require-pass", status=3)
    assert words in done.stdout
    faulty, *others = desk.table("ranking.csv")
    assert [faulty[key] for key in ("name", "passed", "verdict")] == [
        "stiff",
        "false",
        "incomplete",
    ]
    assert words in faulty["not_checked"]
    assert [row["verdict"] for row in others] == ["fails", "passes"]
    assert desk.table("permitted_speeds.csv")[0]["permitted_line_speed_kmh"] == ""
    assert desk.summary()["permitted_line_speed_kmh"] is None
    assert words in desk.call("check", "bridges.csv", status=2).stderr


@pytest.mark.parametrize(
    ("table", "change", "words"),
    [
        (TABLE.replace("EI_Nm2", "EII_Nm2"), "kind=bridge", 'did you mean "EI_Nm2"?'),
        (TABLE, "traffic.maintenance=good", 'traffic.maintenance is "good"'),
    ],
)
def test_a_fault_of_every_row_stops_the_run(desk, table, change, words):
    assert words in run_line(desk, table, "--set", change, status=2).stderr
    assert not (desk.folder / "out").exists()


def test_check_shows_each_row_as_it_was_read_and_its_doubts(desk):
    table = TABLE.replace("mass_kg_per_m", "Mass [kg/m]").replace(",1.0,", ",0.01,")
    (desk.folder / "bridges.csv").write_text(table + "stiff,30,25000,6e11,,2,\n")
    words = desk.call("check", "bridges.csv").stdout
    assert '"reference": 20 m in 1 span, 20000 kg/m, EI 2.075e+10 N·m², 4 Hz' in words
    assert "bridges.csv:3: the damping is only 0.01 %" in words
    assert '"stiff" is also the name at bridges.csv:2' in words
    run_line(desk, table)
    assert "the damping is only" in desk.table("ranking.csv")[0]["warning"]


def test_two_tables_in_one_file_are_refused(desk):
    table = "name,spans_m,mass_kg_per_m\nfirst,20,20000\n" + TABLE
    assert "bridges.csv:3: this is a second header" in run_line(desk, table, status=2).stderr
