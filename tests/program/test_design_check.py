"""Scenarios, mass cases, a national annex and the workbook, as a user meets them."""

import math
import signal

import openpyxl
import pytest

DECK = """\
[bridge]
spans_m = [18, 22]
mass_kg_per_m = 14000
EI_Nm2 = 4e10
damping_percent = 1.5
[traffic]
trains = ["HSLM-A2", "ICE2"]
line_speed_kmh = 250
"""
SCENARIOS = """\
[[scenarios]]
name = "light"
set = { "bridge.mass_kg_per_m" = 11000 }
[[scenarios]]
name = "cracked"
set = { bridge.EI_Nm2 = [1.6e10, 2e10], "limits.lm71_alpha" = 1.21 }
"""
CHANGES = {
    "as given": [],
    "light": ["--set=bridge.mass_kg_per_m=11000"],
    "cracked": ["--set=bridge.EI_Nm2=[1.6e10, 2e10]", "--set=limits.lm71_alpha=1.21"],
}
BALLAST = ["--set=bridge.ballast_depth_m=0.5", "--set=bridge.ballast_width_m=5"]


def write(desk, text, name="span.toml"):
    (desk.folder / name).write_text(text)


def checks_of(summary):
    return {check["name"]: check for check in summary["checks"]}


def test_scenarios_give_the_worst_of_their_own_runs(desk):
    write(desk, DECK)
    for name, changes in CHANGES.items():
        desk.run(*changes, out=name)
    alone = {name: desk.summary(name) for name in CHANGES}
    write(desk, DECK + SCENARIOS)
    text = desk.run().stdout
    summary = desk.summary()

    rows = desk.table("scenarios.csv")
    assert [row["scenario"] for row in rows] == ["light", "cracked"]
    for row in rows:
        own = alone[row["scenario"]]
        assert row["verdict"] == own["verdict"]
        assert float(row["max_acceleration_ms2"]) == own["max_acceleration_ms2"]
        assert float(row["first_frequency_hz"]) == own["factors"]["first_frequency_hz"]
    assert {own["verdict"] for own in alone.values()} == {"passes", "fails"}
    assert summary["verdict"] == "fails"
    assert f'in the scenario "{summary["governing_scenario"]}"' in text
    for key, worst in (("max_acceleration_ms2", max), ("permitted_line_speed_kmh", min)):
        assert summary[key] == worst(own[key] for own in alone.values())
    for name, check in checks_of(summary).items():
        used = {scenario: checks_of(own)[name]["utilisation"] for scenario, own in alone.items()}
        assert check["utilisation"] == max(used.values()) == used[check["scenario"]]

    peaks = [desk.column("envelope.csv", "max_acceleration_ms2", name) for name in CHANGES]
    assert desk.column("envelope.csv", "max_acceleration_ms2") == list(map(max, *peaks))
    assert desk.files()["crossings.csv"] == desk.files("as given")["crossings.csv"]

    def pier(out):
        rows = desk.table("design_values.csv", out)
        return next(row for row in rows if (row["effect"], row["x_m"]) == ("reaction_N", "18"))

    for end, worst in (("min", min), ("max", max)):
        totals = {name: float(pier(name)[f"total_{end}"]) for name in CHANGES}
        assert float(pier("out")[f"total_{end}"]) == worst(totals.values())
        assert pier("out")[f"scenario_{end}"] == worst(totals, key=totals.get)

    crossing = ["history", "span.toml", "--train=ICE2", "--speed-kmh=200"]
    chosen = desk.call(*crossing, "--scenario=light").stdout
    assert chosen == desk.call(*crossing, *CHANGES["light"]).stdout


def test_the_deck_as_given_counts_beside_scenarios_that_are_all_milder(desk):
    write(desk, DECK + '[[scenarios]]\nname = "stiff"\nset = { "bridge.EI_Nm2" = 9e10 }\n')
    desk.run("--set=bridge.EI_Nm2=1.5e10", "--require-pass", status=3)
    verdicts = [(row["scenario"], row["verdict"]) for row in desk.table("scenarios.csv")]
    assert verdicts == [("as given", "fails"), ("stiff", "passes")]


@pytest.mark.parametrize("stiffness", ["EI_Nm2 = 4e10", "first_frequency_hz = 5.5"])
def test_ballast_is_also_light_and_heavy_and_the_tables_stay_those_of_the_deck(desk, stiffness):
    write(desk, DECK.replace("EI_Nm2 = 4e10", stiffness))
    desk.run(*BALLAST)
    desk.run(*BALLAST, "--set=analysis.mass_cases=false", out="given")
    assert "mass_cases = false" in " ".join(desk.summary("given")["narrowed"])
    tables = desk.files("given")
    del tables["design_values.csv"]
    assert tables.items() <= desk.files().items()

    hz = desk.summary()["factors"]["first_frequency_hz"]
    masses = {"light": 14000 + 0.35 * 5 * 1700, "heavy": 14000 + 0.65 * 5 * 2000}
    found = {row["scenario"]: row["first_frequency_hz"] for row in desk.table("scenarios.csv")}
    for name, mass in masses.items():
        assert float(found[name]) == pytest.approx(hz * ((14000 + 0.5 * 5 * 1700) / mass) ** 0.5)


def test_a_deck_with_one_mass_and_no_ballast_says_that_it_has_no_mass_cases(desk):
    write(desk, DECK)
    for changes, is_said in (
        ([], True),
        (BALLAST, False),
        (["--set=limits.acceleration_ms2=5"], False),
    ):
        desk.run(*changes)
        assert ("one mass stands for" in " ".join(desk.summary()["assumed"])) == is_said


def test_random_ballast_has_no_mass_cases(desk):
    write(desk, DECK)
    depth = "--set=bridge.ballast_depth_m={distribution='uniform', low=0.4, high=0.6}"
    desk.run(*BALLAST, depth, "--set=sampling.samples=3")
    assert "scenarios.csv" not in desk.files()
    assert "mass cases" not in omissions(desk)


WIDE = "bridge.ballast_depth_m={distribution='normal', mean=0.5, cov=0.1}"
STIFFNESS = "bridge.EI_Nm2={distribution='lognormal', mean=4e10, cov=0.1}"


@pytest.mark.parametrize(
    "changes",
    [
        [WIDE.replace("cov=0.1", "cov=0.01")],
        [WIDE.replace("cov=0.1", "cov=0.2, high=0.505")],
        ["sampling.file=rows.csv"],
        ["bridge.ballast_density_kg_per_m3={distribution='normal', mean=1800, cov=0.01}"],
        [WIDE, "bridge.segments=[{from_m=1, to_m=15, ballast_depth_m=0.5}]"],
        [WIDE, "measured.first_frequency_hz={value=5.51, sd=0.01}"],
        [
            WIDE,
            STIFFNESS,
            "sampling.correlations=[{between=['EI_Nm2', 'ballast_depth_m'], coefficient=0.9}]",
        ],
    ],
)
def test_ballast_that_does_not_move_the_resonances_both_ways_gets_the_mass_cases(desk, changes):
    write(desk, DECK)
    (desk.folder / "rows.csv").write_text("ballast_depth_m\n0.3\n0.5\n")
    desk.run(*BALLAST, *(f"--set={change}" for change in changes), "--set=sampling.samples=2")
    assert scenario_names(desk) == ["light", "heavy"]
    assert "mass cases" not in omissions(desk)


def test_random_ballast_under_a_given_frequency_gets_the_mass_cases(desk):
    write(desk, DECK.replace("EI_Nm2 = 4e10", "first_frequency_hz = 7"))
    desk.run(*BALLAST, f"--set={WIDE}", "--set=sampling.samples=2")
    light, heavy = desk.column("scenarios.csv", "first_frequency_hz")[-2:]
    assert light > 7.2 > 6.8 > heavy


@pytest.mark.parametrize("is_random", [False, True])
def test_a_cracked_deck_needs_both_masses_too(desk, is_random):
    scenario = '[[scenarios]]\nname = "{0}"\nset = {{ bridge.ballast_depth_m = {0} }}\n'
    masses = "" if is_random else scenario.format(0.35) + scenario.format(0.77)
    changes = [*BALLAST, *([f"--set={WIDE}", "--set=sampling.samples=2"] if is_random else [])]
    write(desk, DECK + masses + scenario.format("0.5, bridge.EI_Nm2 = 3.9e10"))
    desk.run(*changes)
    (doubt,) = (own for own in desk.summary()["not_checked"] if own["name"] == "mass cases")
    assert "changes more than the mass" in doubt["reason"]


def omissions(desk, out="out"):
    return [omission["name"] for omission in desk.summary(out)["not_checked"]]


def scenario_names(desk):
    return [row["scenario"] for row in desk.table("scenarios.csv") if row["scenario"] != "as given"]


def test_what_leaves_the_ballasts_depth_alone_does_not_stand_for_the_mass_cases(desk):
    write(desk, DECK)
    spread = "{distribution='normal', mean=%g, cov=0.01}"
    few = "--set=sampling.samples=3"
    desk.run(*BALLAST, few, "--set=bridge.ballast_width_m=" + spread % 5)
    assert scenario_names(desk) == ["light", "heavy"]

    write(desk, DECK + '[[scenarios]]\nname = "cracked"\nset = { bridge.EI_Nm2 = 3.9e10 }\n')
    desk.run(*BALLAST)
    assert (desk.summary()["verdict"], omissions(desk)) == ("incomplete", ["mass cases"])
    desk.run(*BALLAST, "--set=analysis.mass_cases=true")
    assert not omissions(desk)
    rows = {row["scenario"]: row for row in desk.table("scenarios.csv")}
    hz = {name: float(row["first_frequency_hz"]) for name, row in rows.items()}
    assert hz["cracked and heavy"] == pytest.approx(hz["heavy"] * (3.9 / 4) ** 0.5, rel=1e-5)
    assert hz["cracked and light"] > hz["cracked"] > hz["cracked and heavy"]


@pytest.mark.parametrize(
    ("depths", "lacking"),
    [
        ([0.65], ["mass cases"]),
        ([0.35], ["mass cases"]),
        ([0.35, 0.65], ["mass cases"]),
        ([0.35, 0.77], []),
    ],
)
def test_scenarios_stand_for_the_mass_cases_only_if_lighter_and_heavier(desk, depths, lacking):
    scenario = '[[scenarios]]\nname = "at {0}"\nset = {{ bridge.ballast_depth_m = {0} }}\n'
    write(desk, DECK + "".join(map(scenario.format, depths)))
    desk.run(*BALLAST)
    assert omissions(desk) == lacking


def test_a_heavier_scenario_that_is_also_damped_does_not_stand_for_the_heavy_case(desk):
    scenario = '[[scenarios]]\nname = "{0}"\nset = {{ bridge.ballast_depth_m = {0} }}\n'
    damped = scenario.format("0.77, bridge.damping_percent = 1.4")
    write(desk, DECK + scenario.format(0.35) + damped)
    desk.run(*BALLAST)
    assert omissions(desk) == ["mass cases"]


@pytest.mark.parametrize(("power", "lacking"), [(0.5, []), (0, ["mass cases"])])
def test_a_heavy_scenario_stands_for_the_mass_case_only_at_its_true_frequency(desk, power, lacking):
    def scenario(depth):
        hz = 7 * ((14000 + 0.5 * 5 * 1700) / (14000 + depth * 5 * 1700)) ** power
        keys = f"bridge.ballast_depth_m = {depth}, bridge.first_frequency_hz = {hz:.2f}"
        return f'[[scenarios]]\nname = "{depth}"\nset = {{ {keys} }}\n'

    deck = DECK.replace("EI_Nm2 = 4e10", "first_frequency_hz = 7")
    write(desk, deck + scenario(0.35) + scenario(0.77))
    desk.run(*BALLAST)
    assert omissions(desk) == lacking


def test_a_heavier_scenario_cannot_keep_the_first_frequency(desk):
    deck = DECK.replace("EI_Nm2 = 4e10", "first_frequency_hz = 7")
    heavy = '[[scenarios]]\nname = "heavy"\nset = { bridge.mass_kg_per_m = 16000%s }\n'
    write(desk, deck + heavy % "")
    desk.run()
    assert omissions(desk) == ["plausibility"]
    write(desk, deck + heavy % ", bridge.first_frequency_hz = 6.55")
    desk.run()
    assert not omissions(desk)


@pytest.mark.parametrize(("skew", "is_doubted"), [(0, False), (35, True)])
def test_a_scenario_keeps_the_frequency_only_if_it_keeps_the_stiffness(desk, skew, is_doubted):
    keys = (
        f"first_frequency_hz = 7\nskew_deg = {skew}\nGJ_Nm2 = 4e10\npolar_inertia_kgm2_per_m = 2e4"
    )
    cracked = '[[scenarios]]\nname = "cracked"\nset = { bridge.GJ_Nm2 = 1e10 }\n'
    write(desk, DECK.replace("EI_Nm2 = 4e10", keys) + cracked)
    desk.run()
    assert ("plausibility" in omissions(desk)) == is_doubted
    assert ("keeps first_frequency_hz" in desk.call("check", "span.toml").stdout) == is_doubted


@pytest.mark.parametrize(("trains", "permitted"), [("EN15528-D4", 250), ("ICE2", 100)])
def test_only_other_trains_keep_a_speed_of_their_own(desk, trains, permitted):
    keys = f'traffic.trains = "{trains}", traffic.line_speed_kmh = 100'
    write(desk, f'{DECK}[[scenarios]]\nname = "slow"\nset = {{ {keys} }}\n')
    desk.run()
    assert desk.summary()["permitted_line_speed_kmh"] == permitted


@pytest.mark.parametrize(
    "change",
    ["limits.acceleration_ms2=5", "bridge.ballast_depth_m=5.5", "bridge.ballast_width_m=45"],
)
def test_ballast_that_no_bridge_has_is_implausible(desk, change):
    write(desk, DECK)
    desk.run(*BALLAST, f"--set={change}")
    assert "plausibility" in omissions(desk)


def test_a_pass_that_rests_on_the_soils_dashpots_needs_a_margin(desk):
    footings = (
        "[bridge.footings]\nfooting_length_m = 4\nfooting_width_m = 8\nfooting_mass_kg = 2e5\n"
        "soil_shear_modulus_Pa = 8e7\nradiation_damping = true\n"
    )
    write(desk, DECK + footings)
    desk.run()
    peak = checks_of(desk.summary())["track_defects"]["value"]
    for share, doubted in ((0.6, False), (0.9, True)):
        desk.run(f"--set=limits.acceleration_ms2={peak / share}")
        assert ("radiation" in omissions(desk)) == doubted
    desk.run(f"--set=limits.acceleration_ms2={peak / 0.9}", "--set=limits.waive='radiation'")
    assert not omissions(desk)


def test_a_tuned_mass_weighs_on_the_deck(desk):
    deck = DECK.replace("[18, 22]", "[20]").replace("line_speed_kmh = 250", "speeds_kmh = [200]")
    damper = "x_m = 5\nmass_kg = 8000\nfrequency_hz = 6\ndamping_percent = 10\n"
    write(desk, f'{deck}[[bridge.dampers]]\ntype = "tuned_mass"\n{damper}')
    desk.run()
    permanent = {
        (row["effect"], float(row["x_m"])): float(row["permanent_max"]) / 9.81
        for row in desk.table("design_values.csv")
    }
    assert permanent["reaction_N", 0] == pytest.approx(14000 * 10 + 6000, rel=1e-3)
    assert permanent["moment_Nm", 10] == pytest.approx(14000 * 50 + 2000 * 10, rel=1e-3)
    assert checks_of(desk.summary())["uplift"]["limit"] / 9.81 in (
        pytest.approx(146000, rel=1e-3),
        pytest.approx(142000, rel=1e-3),
    )


def test_each_girder_of_a_chain_is_set_against_its_own_band(desk):
    write(desk, DECK)
    desk.run("--set=bridge.spans_m=[8, 22]", "--set=bridge.continuous=false")
    upper = checks_of(desk.summary())["frequency_band_upper"]
    assert upper["value"] == pytest.approx(math.pi / 128 * (4e10 / 14000) ** 0.5, rel=1e-3)
    assert upper["limit"] == pytest.approx(94.76 * 8**-0.748, rel=1e-3)


def test_a_train_in_millimetres_is_not_said_to_be_covered(desk):
    write(desk, "position_m,load_kN\n0,170\n2500,170\n", "mine.csv")
    assert "not known" in desk.call("trains", "mine.csv").stderr
    write(desk, DECK)
    desk.run("--set=traffic.trains='mine.csv'")
    assert omissions(desk) == ["plausibility"]


def test_a_lines_bridges_have_their_mass_cases(desk):
    write(desk, DECK)
    desk.run(*BALLAST, out="alone")
    write(desk, "name,ballast_depth_m,ballast_width_m\nwith,0.5,5\nwithout,,\n", "line.csv")
    desk.run("--set=line.bridges=line.csv")
    rows = {row["name"]: row for row in desk.table("ranking.csv")}
    alone = desk.summary("alone")
    peak = float(rows["with"]["max_acceleration_ms2"])
    assert peak == pytest.approx(alone["max_acceleration_ms2"], rel=0.005)  # a line is screened
    assert rows["with"]["mass_case"] == alone["governing_scenario"]
    assert rows["without"]["mass_case"] == ""


def test_a_run_that_is_stopped_in_a_later_scenario_resumes_there(desk):
    random = "--set=bridge.damping_percent={distribution='lognormal', mean=1.5, cov=0.1}"
    work = [random, "--set=sampling.samples=800", "--set=analysis.screening=false"]
    write(desk, DECK + SCENARIOS)
    desk.run(*work, out="whole")
    process = desk.start("run", "span.toml", "--out=out", "--checkpoint-every-s=0.05", *work)
    desk.read_until(process, 'scenario "cracked"')
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=600)
    assert desk.checkpoint().exists()
    desk.run(*work, "--resume")
    assert desk.summary()["resumed_crossings"] >= 2 * desk.summary()["crossings"]
    assert desk.files() == desk.files("whole")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('{ "bridge.mas_kg_per_m" = 1 }', 'span.toml:11: unknown key "mas_kg_per_m"'),
        ('{ "bridge.mass_kg_per_m" = -1 }', 'must be positive (in the scenario "odd")'),
        ("{ EI_Nm2 = 1e10 }", "it belongs in [bridge]"),
        ("{ traffic.lm71_alpha = 1.1 }", "it belongs in [limits]"),
        ('{ "bridge.spans_m" = 20 }', "give it a case of its own"),
        ('{ limits.waive = ["acceleration"] }', "which all scenarios share"),
        ('{ "bridge.hinges_m" = [5, 9] }', "a mechanism"),
        ('"bridge.EI_Nm2=1e10"', "must be a table"),
        ('{}\n[[scenarios]]\nname = "odd"', "empty or taken"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_line(desk, keys, words):
    write(desk, f'{DECK}[[scenarios]]\nname = "odd"\nset = {keys}\n')
    assert words in desk.call("check", "span.toml", status=2).stderr


def test_an_annex_gives_what_the_case_does_not(desk):
    write(desk, DECK + '[limits]\nannex = "annex.toml"\nlm71_alpha = 1.1\n')
    annex = 'name = "Utopia"\n[limits]\nedition = 2023\nlm71_alpha = 1.33\ntwist_mm = 1.2\n'
    write(desk, annex + '[traffic]\nmaintenance = "careful"\n', "annex.toml")
    desk.run()
    summary = desk.summary()
    limits = summary["inputs"]["limits"]
    assert (limits["annex"], limits["lm71_alpha"], limits["twist_mm"]) == ("Utopia", 1.1, 1.2)
    assert summary["inputs"]["traffic"]["maintenance"] == "careful"
    assert "lm71_alpha is the case's own, and not that of the annex" in summary["narrowed"]
    assert checks_of(summary)["track_defects"]["clause"] == "EN 1991-2 8.4.6.4"

    for more, words in (
        ("[bridge]\nspans_m = 5", 'annex.toml:6: unknown key "bridge"'),
        ("acceleration_ms2 = -1", "annex.toml:6: acceleration_ms2 is -1"),
    ):
        write(desk, annex + more, "annex.toml")
        assert words in desk.call("check", "span.toml", status=2).stderr


def test_an_empty_annex_is_refused(desk):
    write(desk, "", "annex.toml")
    write(desk, DECK + '[limits]\nannex = "annex.toml"\n')
    assert "the annex is empty" in desk.call("check", "span.toml", status=2).stderr


def test_the_workbook_has_the_tables_and_keeps_text_as_text(desk):
    names = ["=1+1", "007"]
    scenarios = SCENARIOS.replace("light", names[0]).replace("cracked", names[1])
    project = "[project]\nname = \"=cmd|' /C calc'!A0\"\nrevision = 2\ndate = 2027-03-01\n"
    write(desk, DECK + scenarios + project)
    desk.run()
    book = openpyxl.load_workbook(desk.folder / "out" / "results.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    front = dict(book["verdict"].values)
    assert (front["Project"], front["Revision"]) == ("=cmd|' /C calc'!A0", "2")
    assert (front["Date"], front["Verdict"]) == ("2027-03-01", desk.summary()["verdict"])
    assert [row[0] for row in book["scenarios"].values] == ["scenario", *names]
    assert [row[0] for row in book["checks"].values][1:] == list(checks_of(desk.summary()))
    for table, column in (("design_values", "total_max"), ("crossings", "speed_kmh")):
        head, *rows = book[table].values
        assert [row[head.index(column)] for row in rows] == desk.column(f"{table}.csv", column)


def test_a_train_from_memory_says_so_wherever_it_is_used(desk):
    write(desk, DECK)
    text = desk.run("--set=traffic.trains=Eurostar").stdout
    listed = next(row for row in desk.call("trains").stdout.splitlines() if "Eurostar" in row)
    for said in (
        text,
        listed,
        " ".join(desk.summary()["assumed"]),
        (desk.folder / "out" / "report.html").read_text(),
        desk.call("trains", "Eurostar").stderr,
    ):
        assert "from memory" in said
