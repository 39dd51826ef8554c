"""Scenarios, mass cases, a national annex and the workbook, as a user meets them."""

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


def test_random_ballast_has_no_mass_cases(desk):
    write(desk, DECK)
    depth = "--set=bridge.ballast_depth_m={distribution='uniform', low=0.4, high=0.6}"
    desk.run(*BALLAST, depth, "--set=sampling.samples=3")
    assert "scenarios.csv" not in desk.files()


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
    process.communicate(timeout=100)
    assert desk.checkpoint().exists()
    desk.run(*work, "--resume")
    assert desk.summary()["resumed_crossings"] >= 2 * desk.summary()["crossings"]
    assert desk.files() == desk.files("whole")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('{ "bridge.mas_kg_per_m" = 1 }', 'span.toml:11: unknown key "mas_kg_per_m"'),
        ('{ "bridge.mass_kg_per_m" = -1 }', 'must be positive (in the scenario "odd")'),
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
