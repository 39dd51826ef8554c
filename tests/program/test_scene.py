"""The 3-D view of a finite-element model, driven through its controls in headless Chromium."""

import html
import json
import math
import re

import pytest
from test_report import chromium

NAME = "<img src=x onerror=alert(1)>"
CASE = f"""\
[bridge]
model = "fe"
file = ["nodes.csv", "elements.csv", "modes.csv", "shapes.csv"]
units = "m-kg-N"
up = "z"
spans_m = [20]
damping_percent = 1
tracks = [{{ path = [[-10, 1, 0], [30, 1, 0]] }}]
points = [{{ name = "{NAME}", at = [10, -4, 0] }}]
[traffic]
trains = ["HSLM-A1"]
speeds_kmh = [259.2]
both_directions = false
"""
# Added to a copy of the page. Frames come when `wait` says, so that nothing depends on the clock.
CONTROLS = """
const [root, seen] = [document.getElementById("model"), {}];
const [canvas, choice, slider] = ["canvas", "select", "input"].map((t) => root.querySelector(t));
let [words, frames, clock] = [{}, [], 0];
const pen = canvas.getContext("2d");
const { fillText, putImageData } = pen;
pen.putImageData = (...all) => { words = {}; putImageData.apply(pen, all); };
pen.fillText = (text, x, y) => { words[text] = [x, y]; fillText.call(pen, text, x, y); };
window.requestAnimationFrame = (frame) => frames.push(frame);
performance.now = () => 0;
const wait = (count = 1) => {
  while (count--) frames.splice(0).forEach((frame) => frame(clock += 100));
};
const press = (name) =>
  [...root.querySelectorAll("button")].find((button) => button.textContent === name).click();
const set = (control, value, type) => {
  control.value = value;
  control.dispatchEvent(new Event(type));
};
const choose = (name) => set(choice, name, "change");
const slide = (share) => { set(slider, 1000 * share, "input"); wait(); };
const send = (Type, type, [x, y], more) => {
  const { left, top, width } = canvas.getBoundingClientRect();
  const [clientX, clientY] = [left + x * width / 900, top + y * width / 900];
  canvas.dispatchEvent(new Type(type, { clientX, clientY, ...more }));
  wait();
};
const point = (type, place, more) => send(PointerEvent, `pointer${type}`, place, more);
const drag = (from, to, more) =>
  [["down", from], ["move", to], ["up", to]].forEach((step) => point(...step, more));
const key = (name, more) => send(KeyboardEvent, "keydown", [0, 0], { key: name, ...more });
const TINTS = {
  deck: (r, g, b) => r === 0xe3 && g === 0xe8 && b === 0xee,
  blue: (r, g, b) => b > r + 70 && b > g + 25,
  amber: (r, g, b) => r > g + 40 && g > b + 70,
  red: (r, g, b) => r > g + 110 && g < b + 25,
};
// The box round each tint, between the title and the legend, in 900ths of the width.
const tintsOf = (own) => {
  const [unit, boxes] = [own.width / 900, {}];
  const [top, bottom] = [48 * unit, own.height - 72 * unit];
  const copy = new OffscreenCanvas(own.width, own.height).getContext("2d");
  copy.drawImage(own, 0, 0);
  const { data } = copy.getImageData(0, top, own.width, bottom - top);
  for (const [tint, has] of Object.entries(TINTS)) {
    let [left, right, high, low, count] = [1e9, 0, 1e9, 0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (!has(data[i], data[i + 1], data[i + 2])) continue;
      const x = i / 4 % own.width / unit, y = 48 + Math.floor(i / 4 / own.width) / unit;
      left = Math.min(left, x), right = Math.max(right, x), high = Math.min(high, y), low = y;
      count += 1 / unit / unit;
    }
    const box = { left, top: high, width: right - left, height: low - high, count };
    if (count > 10) boxes[tint] = box;
  }
  return boxes;
};
const look = (name) => {
  const buttons = [...root.querySelectorAll("button:not([hidden])")].map((own) => own.textContent);
  seen[name] = { ...tintsOf(canvas), words, buttons, time: slider.value / 1000,
                 label: canvas.ariaLabel, reading: root.querySelector("p").textContent };
};
seen.choices = [...choice.options].map((option) => option.text);
seen.stills = [...root.querySelectorAll(".stills canvas")]
  .map((still) => ({ ...tintsOf(still), label: still.ariaLabel }));
seen.images = document.images.length;
"""


@pytest.fixture
def slab(desk):
    """A plate of 20 × 8 m and 400 t, with the modes of a beam. Its nodes are 1 m apart."""
    nodes = {(x, y): 100 * x + y + 5 for x in range(21) for y in range(-4, 5)}
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    tables = {
        "nodes": ["node,x,y,z", *(f"{node},{x},{y},0" for (x, y), node in nodes.items())],
        "elements": ["element,type,node_1,node_2,node_3,node_4"]
        + [
            f"{node},quad4," + ",".join(str(nodes[x + i, y + j]) for i, j in corners)
            for (x, y), node in nodes.items()
            if x < 20 and y < 4
        ],
        "modes": ["mode,frequency_hz,modal_mass"]
        + [f"{n},{4 * n * n},200000" for n in range(1, 5)],
        "shapes": ["mode,node,ux,uy,uz"]
        + [
            f"{n},{node},0,0,{math.sin(n * math.pi * x / 20):.6f}"
            for n in range(1, 5)
            for (x, _), node in nodes.items()
        ],
    }
    for name, rows in tables.items():
        (desk.folder / f"{name}.csv").write_text("\n".join(rows) + "\n")
    (desk.folder / "span.toml").write_text(CASE)
    return desk


def drive(desk, name, steps, *options):
    page = desk.folder / "driven.html"
    script = f"{{{CONTROLS}{steps}; document.body.textContent = JSON.stringify(seen);}}"
    page.write_text((desk.folder / "out" / name).read_text() + f"<script>{script}</script>")
    dom = chromium(desk, page, "--dump-dom", "--window-size=1000,800", *options)
    return json.loads(html.unescape(re.search(r"<body.*?>(.*)</body>", dom, re.DOTALL)[1]))


def shift(before, after):
    return [after["deck"][side] - before["deck"][side] for side in ("left", "top")]


def test_check_draws_the_track_on_the_deck_and_the_view_can_be_steered(slab):
    slab.call("check", "span.toml", "--out=out")
    steps = """
        press("Plan"); look("plan");
        const { left, top, width, height } = seen.plan.deck;
        point("move", [left + width / 4, top + height / 8]); look("pointed");
        key("-"); key("-"); look("smaller");
        drag([400, 200], [430, 210], { shiftKey: true }); look("dragged");
        key("ArrowLeft", { shiftKey: true }); look("nudged");
        point("down", [350, 230], { pointerId: 1 });
        drag([550, 230], [450, 230], { pointerId: 2 }); point("up", [0, 0], { pointerId: 1 });
        look("pinched");
        send(WheelEvent, "wheel", [450, 230], { deltaY: -200 }); look("scrolled past");
        canvas.focus(); send(WheelEvent, "wheel", [450, 230], { deltaY: -200 }); look("scrolled");
        drag([300, 200], [525, 200]); look("turned");
        press("Side"); look("side"); press("End"); look("end")"""
    seen = drive(slab, "model.html", steps)
    plan, deck = seen["plan"], seen["plan"]["deck"]
    assert "189 nodes, 160 elements, 20 × 8 × 0 m" in plan["words"]
    assert {"Track 1", NAME, "x", "y"} <= plan["words"].keys()
    assert seen["images"] == 0
    assert plan["buttons"] == ["3-D", "Plan", "Side", "End"]
    # Lengths on the screen are right to about a line's width, which is 0.05 m.
    metre = deck["width"] / 20
    assert deck["height"] / metre == pytest.approx(8, abs=0.1)
    assert (plan["blue"]["top"] - deck["top"]) / metre == pytest.approx(3 - 1.435 / 2, abs=0.1)
    assert plan["blue"]["height"] / metre == pytest.approx(1.435, abs=0.1)
    assert plan["amber"]["width"] / metre == pytest.approx(26, abs=1)
    assert plan["words"]["Track 1"][0] > deck["left"] + deck["width"]
    assert seen["pointed"]["reading"] == "Node 508: x = 5, y = 3, z = 0"

    views = ["smaller", "pinched", "scrolled past", "scrolled"]
    sizes = [seen[view]["deck"]["width"] / deck["width"] for view in views]
    assert sizes == pytest.approx([0.64, 0.32, 0.32, 0.32 * math.exp(0.4)], abs=0.01)
    assert shift(seen["smaller"], seen["dragged"]) == pytest.approx([30, 10], abs=1)
    assert shift(seen["dragged"], seen["nudged"]) == pytest.approx([-20, 0], abs=1)
    assert seen["turned"]["deck"]["width"] == pytest.approx(
        seen["scrolled"]["deck"]["height"], abs=2
    )
    assert seen["side"]["words"].keys() & set("xyz") == {"x", "z"}
    assert seen["end"]["words"].keys() & set("xyz") == {"y", "z"}


@pytest.mark.parametrize("aside", [15, 5_400_000])
def test_a_track_that_misses_the_deck_is_in_view_with_it(slab, aside):
    track = f"--set=bridge.tracks=[{{ path = [[-10, {aside}, 0], [30, {aside}, 0]] }}]"
    slab.call("check", "span.toml", "--out=out", track, status=2)
    seen = drive(slab, "model.html", 'press("Plan"); look("plan")')
    plan = seen["plan"]
    assert seen["choices"] == ["The model"]
    assert "Track 1 misses the deck" in plan["words"]
    assert "blue" not in plan
    if aside > 1000:
        assert plan["words"]["The model"][1] > plan["red"]["top"] + 250
    else:
        gap = 20 * (plan["deck"]["top"] - plan["red"]["top"]) / plan["deck"]["width"]
        assert gap == pytest.approx(aside - 4 + 1.435 / 2, abs=1)  # with the track's label


def test_the_report_plays_the_modes_and_the_crossing_and_maps_the_peaks(slab):
    slab.run()
    steps = """
        press("Side"); choose("Mode 1: 4.00 Hz"); look("start"); wait(6); look("playing");
        press("Pause"); wait(3); look("paused"); slide(0.5); look("opposite");
        press("Plan"); choose("The model"); look("plan");
        choose("The crossing"); slide(0.02); look("first axles");
        choose("Peak acceleration"); look("peaks")"""
    seen = drive(slab, "report.html", steps)
    assert seen["choices"] == [
        "The model",
        "Peak acceleration",
        "The crossing",
        "Mode 1: 4.00 Hz",
        "Mode 2: 16.00 Hz",
        "Mode 3: 36.00 Hz",
        "Mode 4: 64.00 Hz (left out)",
    ]
    assert [seen[step]["time"] for step in ("start", "playing", "paused")] == [0, 0.3, 0.3]
    assert [seen[step]["buttons"][0] for step in ("playing", "paused")] == ["Pause", "Play"]
    deck = seen["plan"]["deck"]
    metre = deck["width"] / 20
    # The named point is at midspan, and a mode is shown to move by 4.5 % of the length.
    up, down = (seen[step]["words"][NAME][1] for step in ("start", "opposite"))
    assert down - up == pytest.approx(2 * 0.9 * metre, abs=1)

    axles = seen["first axles"]
    time = float(
        re.search(r"t = (\S+) s; displacements are magnified \d+ times", axles["label"])[1]
    )
    front = (axles["red"]["left"] + axles["red"]["width"] - deck["left"]) / metre
    assert front == pytest.approx(72 * time + 0.46, abs=1)  # a load spreads ahead of its wheel

    peaks = seen["peaks"]
    [largest] = [float(word[8:]) for word in peaks["words"] if word.startswith("largest ")]
    assert largest == pytest.approx(slab.summary()["max_acceleration_ms2"], rel=0.02)
    assert "limit 3.5" in peaks["words"]
    # At resonance the peaks follow the first mode, and warm colours start at the limit.
    assert peaks["blue"]["width"] / metre == pytest.approx(
        20 - 40 / math.pi * math.asin(0.7 * 3.5 / largest), abs=1
    )
    assert peaks["red"]["count"] > 0.1 * deck["count"]


def test_nothing_moves_unasked_for_those_who_prefer_that_and_paper_gets_stills(slab):
    slab.run()
    steps = 'choose("The crossing"); look("first"); wait(5); look("later")'
    seen = drive(slab, "report.html", steps, "--force-prefers-reduced-motion")
    assert seen["first"] == seen["later"]
    assert seen["first"]["buttons"][0] == "Play"
    assert {"red", "blue"} <= seen["first"].keys()  # axles, on a deck that they have bent

    model, peaks = seen["stills"]
    assert model["label"].startswith("The model and its tracks")
    assert {"deck", "blue", "amber"} <= model.keys()
    assert peaks["label"].startswith("Peak vertical acceleration")
    assert peaks["red"]["count"] > 10_000
    slab.call("check", "span.toml", "--out=out")
    chromium(slab, slab.folder / "out" / "model.html", f"--print-to-pdf={slab.folder / 'm.pdf'}")
    assert (slab.folder / "m.pdf").read_bytes().count(b"/Width 1800") == 2
