"""Tables as offices keep them: workbooks, units, and the files of Windows."""

import datetime
import gzip
import zipfile

import openpyxl
import pytest
import xlsxwriter

CLEAN = """\
name,spans_m,mass_kg_per_m,EI_Nm2,damping_percent,line_speed_kmh
Brücke Süd,20.125,14970,45820000000,1.5,160
# 12 Mill race,12+15,9000,12500000000,0.7,160
"""
HEADER = ["Bridge", "Line", "Span", "Mass [t/m]", "EI [MN·m²]", "Damping", "Line speed [km/h]"]
OFFICE = """\
Register of line 4080
Bridge;line;Span;Mass;EI;Damping;Line speed;spans;track;date;Width [m]
;;m;t/m;MN·m²;%;km/h
Brücke Süd;4080;20,125;14,97;45 820;1,5;160;1;2;1964;9
# checked in May
# 12 Mill race;4080;12+15;9;12 500;0,7;160;2;1;1971;5
"""
ONE_CROSSING = ["--set=traffic.trains=HSLM-A1", "--set=analysis.refine_speeds=false"]


def bridges_in(desk, *arguments):
    lines = desk.call("check", *arguments, *ONE_CROSSING).stdout.splitlines()
    return [line for line in lines if line.startswith("  bridge ")], "\n".join(lines)


def register(path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Type", "Remark"])
    book.active.append(["Register of bridges", "draft"])
    sheet = book.create_sheet("North")
    sheet["B2"] = "Bridges of line 4080"
    sheet.merge_cells("B2:H2")
    sheet.append([None, *HEADER, "Inspected"])
    sheet.append([None, "Brücke Süd", 4080, 20.125, 14.97, 45820, 0.015, 160, datetime.date.min])
    sheet["B5"] = "Beyond the junction"
    sheet.merge_cells("B5:H5")
    sheet.append([None, "# 12 Mill race", 4080, "12+15", 9, 12500, 0.007, None, None, "see plan"])
    sheet.merge_cells("H4:H6")
    for cell in sheet["G"]:
        cell.number_format = "0.0%"
    other = book.create_sheet("South")
    other.append(HEADER)
    other.append(["Canal", 1, 27, 13, 95000, 1.0, 200])
    book.save(path)
    return book


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    [part] = [name for name, contents in parts.items() if old in contents]
    parts[part] = parts[part].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, contents in parts.items():
            archive.writestr(name, contents)


def test_a_register_reads_alike_from_a_workbook_and_from_the_text_of_windows(desk):
    (desk.folder / "clean.csv").write_text(CLEAN)
    clean, _ = bridges_in(desk, "clean.csv")
    assert len(clean) == 2
    (desk.folder / "ansi.csv").write_bytes(OFFICE.replace("\n", "\r\n").encode("cp1252"))
    (desk.folder / "wide.txt").write_bytes(OFFICE.replace(";", "\t").encode("utf-16"))
    (desk.folder / "packed.csv.gz").write_bytes(gzip.compress(OFFICE.encode("utf-8-sig")))
    register(desk.folder / "book.xlsx")
    found, text = bridges_in(desk, "ansi.csv", "wide.txt", "packed.csv.gz", "book.xlsx")
    assert found == 4 * clean
    assert '"Mass" is mass_kg_per_m, from t/m' in text
    assert 'ignored: "spans", "track", "date", "Width [m]"' in text
    assert 'ignored: "Inspected", column 9' in text
    assert 'the sheet "South" has such a table too' in text
    assert '"Canal": 27 m' in bridges_in(desk, "book.xlsx", "--set=line.sheet=south")[0][0]


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("Dampng [%]", "0.5", 'did you mean "damping_percent"'),
        ("Critical damping", "0.5%", 'did you mean "damping_percent"'),
        ("Höchstgeschwindigkeit [km/h]", "250", 'did you mean "line_speed_kmh"'),
        ("Acceleration [m/s2]", "9.4", "may be a result or a limit"),
        ("Dämpfung [%]", "0.3", 'did you mean "damping_percent"'),
        ("Dämpfung", "0.3 %", 'did you mean "damping_percent"'),
        ("Eigenwert_Hz", "5", "holds a number, but is no key"),
        ("Dämpfung\n,m,kg/m,Nm2,%", "0.3", 'did you mean "damping_percent"'),
        ("Schiefe [deg]", "40", 'did you mean "skew_deg"'),
        ("Measured frequency [Hz]", "5", "under [measured]"),
        ("Ballast mass [t/m]", "9", "holds a number, but is no key"),
        ("Bearing stiffness [MN/m]", "300", "holds a number, but is no key"),
        ("Span 2 [m]", "25", "a further span"),
        ("Line speed", "125", '"Line speed" has no unit'),
        ("Line speed [knots]", "125", '"knots", which is unknown'),
    ],
)
def test_a_column_that_could_decide_the_verdict_is_never_ignored(desk, heading, cell, cause):
    text = f"name,spans_m,mass_kg_per_m,EI_Nm2,{heading}\na,20,2e4,2e10,{cell}\n"
    (desk.folder / "line.csv").write_text(text)
    assert cause in desk.call("check", "line.csv", "--set=bridge.type=steel", status=2).stderr


@pytest.mark.parametrize("other", ["Axle load laden [t]", "Laden load", "Beladen\nm,t,t"])
def test_a_train_with_two_columns_of_loads_is_refused(desk, other):
    (desk.folder / "t.csv").write_text(f"x [m],Axle load [t],{other}\n0,6,\n3,6,22\n")
    assert "could each be the axles' loads" in desk.call("trains", "t.csv", status=2).stderr


def test_a_trains_column_of_axle_numbers_is_no_load(desk):
    (desk.folder / "t.csv").write_text("position_m,load_kN,wheelset_n\n0,170,1\n3,170,2\n")
    assert desk.call("trains", "t.csv").stdout == "position_m,load_kN\n0,170\n3,170\n"


def test_a_workbooks_formulas_give_their_stored_values_and_its_faults_are_named(desk):
    def train(load, name="train.xlsx", form="General"):
        book = openpyxl.Workbook()
        for row in ["position_m", "load_kN"], [0, 170], [3, load]:
            book.active.append(row)
        book.active["B3"].number_format = form
        book.save(desk.folder / name)
        return desk.folder / name

    def refusal():
        return desk.call("trains", "train.xlsx", status=2).stderr

    path = train("=B2+10", form='0.0 "kN"')
    assert 'train.xlsx[Sheet]:3: "load_kN" is "=B2+10", which is a formula with no' in refusal()
    rewrite(path, b"</f><v></v>", b"</f><v>180</v>")
    runs = b"<r><t>Posi</t></r><r><t>tion [cm]</t></r>"
    rewrite(path, b"<t>position_m</t>", runs)
    assert desk.call("trains", path).stdout == "position_m,load_kN\n0,170\n0.03,180\n"
    rewrite(path, b"<v>180</v>", b"<v>0</v>")
    assert "recalculate it" in refusal()
    assert desk.call("trains", train(20, form='0.0" t"')).stdout.endswith("3,196.2\n")
    train(45413, form="d-mmm")
    assert '"2024-05-01", which is a date' in refusal()
    train("#DIV/0!")
    assert '"#DIV/0!", which is not a number' in refusal()
    rewrite(train(1), b"<sheetData>", b"<sheetData>" + b" " * (257 << 20))
    assert "unpacks to at most 256 MiB" in refusal()
    path.write_bytes(train(1).read_bytes()[:900])
    assert "it is damaged" in refusal()


def test_shared_strings_and_stored_formulas_of_another_writer_are_read(desk):
    with xlsxwriter.Workbook(desk.folder / "train.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("C3", ["Position", "Axle load"])
        sheet.write_rich_string("C4", "[m", book.add_format({"bold": True}), "m]")
        sheet.write("D4", "t")
        sheet.write_row("C5", [0, 20])
        sheet.write_formula("C6", "=C5+1125", value=1125)
        sheet.write_string("D6", "17,5")
    expected = "position_m,load_kN\n0,196.2\n1.125,171.675\n"
    assert desk.call("trains", "train.xlsx").stdout == expected


def test_each_key_takes_its_own_sheet_and_paths_may_be_those_of_windows(desk):
    desk.run("--set=sampling.samples=1", "--set=traffic.trains=ICE3")
    book = openpyxl.Workbook()
    for name in "shapes", "modes":
        sheet = book.create_sheet(name)
        rows = desk.table(f"{name}.csv")
        sheet.append([key.replace("mode_", "Mode ") for key in rows[0]])
        for row in rows:
            sheet.append([float(cell) for cell in row.values()])
    for name, load in ("Light", 100), ("Heavy", 200):
        for row in ["Spacing [m]", "Axle load [kN]"], [0, load], [3, load]:
            (book[name] if name in book else book.create_sheet(name)).append(row)
    (desk.folder / "Data").mkdir()
    book.save(desk.folder / "Data" / "Model.xlsx")
    case = r"""
[bridge]
model = "modes"
frequencies = 'data\model.xlsx'
shapes = '.\Data\MODEL.XLSX'
[traffic]
speeds_kmh = 200
trains = [{ file = 'Data\Model.xlsx', sheet = "Heavy" }]
"""
    (desk.folder / "case.toml").write_bytes(case.replace("\n", "\r\n").encode("utf-16"))
    desk.call("run", "case.toml", "--out=again", "--set=analysis.modes=3")
    assert desk.column("modes.csv", "frequency_hz", "again") == desk.column(
        "modes.csv", "frequency_hz"
    )
    assert desk.summary("again")["governing"]["train"] == "Heavy"
    refusal = desk.call("check", "case.toml", "--set=traffic.trains=Data/Model.xlsx", status=2)
    assert 'the sheets "Light" and "Heavy" could each be meant' in refusal.stderr


def test_samples_are_read_with_row_numbers_and_with_units_in_their_cells(desk):
    files = {
        "dakota.dat": "%eval_id interface EI_Nm2 damping_percent\n1 NO_ID 2.1e10 0.5\n",
        "r.txt": '"EI_Nm2" "damping_percent"\n"1" 2.1e+10 0.5\n',
        "office.csv": ",EI [MNm2],Damping\n0,21000,0.5%\n",
    }
    for name, text in files.items():
        (desk.folder / name).write_text(text)
        desk.run(f"--set=sampling={{file='{name}'}}")
        [row] = desk.table("samples.csv")
        assert (float(row["EI_Nm2"]), row["damping_percent"]) == (2.1e10, "0.5")


@pytest.mark.parametrize(
    "deck",
    [
        "spans_m=[20, 20], mass_kg_per_m=12000, EI_Nm2=2e10,"
        "segments=[{from_m=24.13, to_m=24.18, EI_Nm2=1e4}]",
        "model='plate', spans_m=12, overhangs_m=0.8, skew_deg=30, width_m=6, thickness_m=0.9,"
        "E_Pa=35e9, poisson=0.2, density_kg_per_m3=2500, track_offsets_m=0.5",
    ],
)
def test_exported_shapes_with_kinks_and_jumps_read_back_to_the_same_peaks(desk, deck):
    traffic = "traffic = {trains = 'HSLM-A1', speeds_kmh = [170, 260]}\n"
    traffic += "analysis.refine_speeds = false\n"
    (desk.folder / "span.toml").write_text(f"{traffic}bridge = {{{deck}, damping_percent=1.5}}")
    desk.run()
    files = "model='modes', frequencies='out/modes.csv', shapes='out/shapes.csv'"
    spans = "spans_m=12, overhangs_m=0.8" if "plate" in deck else "spans_m=[20, 20]"
    (desk.folder / "span.toml").write_text(f"{traffic}bridge = {{{files}, {spans}}}")
    desk.run(out="again")
    for peak in "max_acceleration_ms2", "max_displacement_m":
        # Each is within 1 % of the true peak, on a grid of its own.
        assert desk.column("crossings.csv", peak, "again") == pytest.approx(
            desk.column("crossings.csv", peak), rel=0.01
        )


def test_a_name_stays_text_behind_a_blank(desk):
    desk.run('--set=traffic.trains=[{type="HSLM-B", axles=2, spacing_m=3, name=" =1+1"}]')
    assert desk.table("envelope.csv")[0]["train"] == "' =1+1"


def test_wheelsets_need_a_layer_to_cross_a_hinge(desk):
    (desk.folder / "span.toml").write_text("""
traffic = {trains = "ICE3-vehicles", speeds_kmh = 250}
[bridge]
spans_m = [20, 20]
mass_kg_per_m = 15000
EI_Nm2 = 2e10
damping_percent = 1.5
segments = [{from_m = 23.9995, to_m = 24.0005, EI_Nm2 = 1e3}]
""")
    assert "over the joint at x = 24 m" in desk.call("check", "span.toml", status=2).stderr
    desk.call("check", "span.toml", "--set=track.layer=true")
