"""report.html in headless Chromium, on a screen and on paper."""

import html
import json
import re
import subprocess
from pathlib import Path

import pytest

CONFIGS = Path(__file__).parents[2] / "configs"
HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)>"
# Added to a copy of the page, to tell what the browser made of it.
PROBE = """<script>
const inked = (canvas) => {
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return pixels.filter((value, i) => i % 4 == 3 && value).length / (pixels.length / 4);
};
document.body.textContent = JSON.stringify({
  title: document.title,
  drawn: document.body.dataset.drawn,
  text: document.body.innerText,
  headings: [...document.querySelectorAll("h2")].map((heading) => heading.textContent),
  images: document.images.length,
  views: [...document.querySelectorAll("svg")].map((view) => view.textContent),
  faulty: [...document.querySelectorAll("svg")].some((svg) => /NaN|undefined/.test(svg.outerHTML)),
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  charts: Object.values(Chart.instances).map((chart) => ({
    place: chart.canvas.parentNode.id,
    ink: inked(chart.canvas),
    curves: chart.data.datasets.map((set) => [set.label, set.data.map((point) => point.y)]),
  })),
});
</script>"""


def chromium(desk, page, *options):
    done = subprocess.run(
        [
            *["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"],
            *["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
            f"--user-data-dir={desk.folder / 'browser'}",
            *options,
            page.as_uri(),
        ],
        capture_output=True,
        text=True,
        timeout=600,
        check=True,
    )
    assert "CONSOLE" not in done.stderr  # no script error, and nothing fetched or blocked
    return done.stdout


def browse(desk, actions=""):
    page = desk.folder / "probed.html"
    report = (desk.folder / "out" / "report.html").read_text()
    page.write_text(f"{report}<script>{actions}</script>{PROBE}")
    body = re.search(r"<body.*?>(.*)</body>", chromium(desk, page, "--dump-dom"), re.DOTALL)
    seen = json.loads(html.unescape(body[1]))
    assert seen["drawn"] == "true"
    assert seen["overflow"] == 0
    assert not seen["faulty"]
    assert all(0.005 < chart["ink"] < 0.8 for chart in seen["charts"])
    return seen


def curves(seen, place):
    return [curve for c in seen["charts"] if c["place"] == place for curve in c["curves"]]


def test_the_report_gives_the_verdict_first_and_draws_the_results(desk):
    desk.run()
    seen = browse(desk)
    assert seen["headings"] == [
        "The bridge fails",
        "Reliability",
        "The deck",
        "Checks",
        "Design values",
        "Modes and accuracy",
        "Peaks against speed",
        "The governing crossing",
        "The worst peak",
        "Inputs and assumptions",
    ]
    summary = desk.summary()
    assert all(check["clause"] in seen["text"] for check in summary["checks"])
    assert all(check["formula"] in seen["text"] for check in summary["checks"])
    assert "The mass per length\tlognormal, mean 20000 kg/m, sd 1000 kg/m" in seen["text"]

    peaks = dict(curves(seen, "acceleration"))
    envelope = desk.column("envelope.csv", "max_acceleration_ms2")
    assert peaks["HSLM-A1"] + peaks["AVE"] == pytest.approx(envelope)
    assert peaks["limit"] == [12, 12]
    band = desk.column("envelope.csv", "p95_acceleration_ms2")[:3]
    assert pytest.approx(band) in [values for _, values in curves(seen, "trains")]
    history = curves(seen, "history")[0][1]
    assert max(map(abs, history)) == pytest.approx(summary["max_acceleration_ms2"], rel=0.005)
    assert sum(max(bar) for _, bar in curves(seen, "distribution")[1:]) == pytest.approx(100)


def test_the_spectrum_of_a_resonance_peaks_at_its_frequency(desk):
    desk.run("--set=bridge.mass_kg_per_m=20000", "--set=bridge.EI_Nm2=2.075057841e10")
    page = (desk.folder / "out" / "report.html").read_text()
    spectrum = json.loads(re.search(r'id="data".*?>(.*?)</script>', page)[1])["spectrum"]
    top, hz = max(zip(spectrum["y"], spectrum["x"], strict=True))
    assert hz == pytest.approx(4, abs=0.05)
    history = [abs(value) for value in desk.column("history.csv", "acceleration_ms2")]
    assert top == pytest.approx(sum(history) / len(history) * 1.5708, rel=0.02)


@pytest.mark.parametrize(
    ("deck", "views"), [("portal_frame", 2), ("skew_slab", 3), ("imported_modes", 1)]
)
def test_each_kind_of_deck_is_drawn_with_its_modes(desk, deck, views):
    desk.call("run", CONFIGS / f"{deck}.toml", "--out=out", "--set=traffic.speeds_kmh=300")
    seen = browse(desk)
    assert len(seen["views"]) == views
    assert [chart["place"] for chart in seen["charts"]].count("modes") == len(
        desk.table("modes.csv")
    )


def test_the_worked_design_check_is_drawn_and_prints_on_a4_with_its_signatures(desk):
    signer = f"--set=project.checked_by={json.dumps(HOSTILE)}"
    case = CONFIGS / "design_check.toml"
    desk.call("run", case, "--out=out", "--set=traffic.lowest_speed_kmh=340", signer)
    seen = browse(desk)
    assert (seen["title"], seen["images"]) == ("River bridge at km 42.3", 0)
    assert f"Checked by\t{HOSTILE}" in seen["text"]
    assert all(size in seen["views"][2] for size in ("bearings 5", "depth 2.5", "ballast 9"))
    assert [name for name, _ in curves(seen, "scenarios")][:3] == ["as given", "light", "heavy"]
    assert "_" not in seen["text"].split("Every input")[1].split("The national annex\n")[0]

    chromium(desk, desk.folder / "out" / "report.html", f"--print-to-pdf={desk.folder / 'r.pdf'}")
    printed = (desk.folder / "r.pdf").read_bytes()
    sizes = re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", printed)
    assert 8 <= len(sizes) <= 12
    assert all(list(map(float, size)) == pytest.approx([595, 842], abs=1) for size in sizes)
    assert printed.count(b"/Subtype /Image") >= 12


def test_names_stay_text_in_the_page_and_in_a_spreadsheet(desk):
    train = f'{{ type = "HSLM-B", name = "{HOSTILE}", axles = 5, spacing_m = 3 }}'
    desk.run(f"--set=traffic.trains={train}")
    seen = browse(desk)
    assert (seen["title"], seen["images"]) == ("span", 0)
    assert HOSTILE in seen["text"]

    (desk.folder / "line.csv").write_text(
        f"name,spans_m,mass_kg_per_m,EI_Nm2,type,route,km\n{HOSTILE},20,2e4,2e10,steel,{HOSTILE},1\n"
        "=cmd(),30,4e4,2e12,steel,=cmd(),2\n"
    )
    desk.call("run", "line.csv", "--out=out")
    seen = browse(desk)
    assert (seen["title"], seen["images"]) == ("line", 0)
    assert seen["headings"][0] == "1 of 2 bridges fails"
    assert HOSTILE in seen["text"]
    assert [row["name"] for row in desk.table("ranking.csv")] == [HOSTILE, "'=cmd()"]


LINE_ACTIONS = """
const press = (place, text) =>
  [...document.querySelectorAll(`${place} button`)].find((own) => own.textContent == text).click();
const choose = (label, text) => {
  const list = document.querySelector(`select[aria-label="${label}"]`);
  list.value = text;
  list.dispatchEvent(new Event("change"));
};
choose("Train", "ICE3");
choose("Route", "Valley line");
choose("Show", "those that fail");
press("#ranking", "Permitted, km/h");
document.querySelector("#ranking tbody button").click();
"""


def test_a_lines_report_sorts_and_filters_and_opens_a_bridge_and_a_route(desk):
    desk.call("run", CONFIGS / "new_train.toml", "--out=out")
    seen = browse(desk, LINE_ACTIONS)
    assert "South marsh" in seen["headings"]
    assert "1 to 5 of 5" in seen["text"]
    assert "--bridge='South marsh'" in seen["text"]
    run = dict(curves(seen, "route-chart"))["the train"]
    assert (min(run), max(run)) == (133, 200)
    peaks = dict(curves(seen, "bridge-curves"))
    (row,) = (row for row in desk.table("ranking.csv") if row["name"] == "South marsh")
    assert max(peaks["ICE2"]) == pytest.approx(float(row["max_acceleration_ms2"]), rel=0.01)


def test_a_networks_report_draws_its_learning_curves(desk):
    case = CONFIGS.parent / "tests" / "peers" / "networks" / "classifier.toml"
    layers = f"--set=layers=[{{type='dense', units=4, name={json.dumps(HOSTILE)}}}]"
    text = case.read_text().replace('model = "classifier.safetensors"', "")
    (desk.folder / "net.toml").write_text(re.sub(r'"(\w+\.npy)', rf'"{case.parent}/\1', text))
    desk.call("run", "net.toml", "--out=out", layers, "--set=training.validation=0.3")
    seen = browse(desk)
    assert seen["headings"][:3] == ["Trained", "Learning curves", "Confusion matrix"]
    assert (seen["title"], seen["images"]) == ("net", 0)
    assert HOSTILE in seen["text"]
    loss, validation_loss, accuracy, _ = (values for _, values in curves(seen, "curves"))
    assert loss == pytest.approx(desk.column("history.csv", "loss"))
    assert validation_loss == pytest.approx(desk.column("history.csv", "validation_loss"))
    assert accuracy == pytest.approx([100 * a for a in desk.column("history.csv", "accuracy")])


def test_a_methylation_report_lists_its_regions_and_keeps_a_genes_name_as_text(desk):
    (desk.folder / "genes.bed").write_text(f'chr1\t1\t9\t"={HOSTILE}"\n')
    genes = f"--set=genes={desk.folder / 'genes.bed'}"
    desk.call("run", CONFIGS / "dmr_planted.toml", genes, "--out=out")
    seen = browse(desk)
    assert (seen["headings"][0], seen["title"], seen["images"]) == ("6 regions", "dmr_planted", 0)
    assert HOSTILE in seen["text"]
    assert desk.table("dmrs.csv")[0]["gene"] == f"'={HOSTILE}"
    for row in desk.table("dmrs.csv"):
        assert f"{row['chromosome']}:{int(row['start']) + 1:,}-{int(row['end']):,}" in seen["text"]
