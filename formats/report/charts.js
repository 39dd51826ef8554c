// What every report.html draws its figures with, over Chart.js.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const [INK, FAINT, BLUE, RED] = ["#1c2430", "#aab2bd", "#1f5fa8", "#b3261e"];
const COLOURS = [BLUE, "#e08214", "#1b9e77", "#8e44ad", "#8c564b", "#17a2b8", "#d6559d",
                 "#6b7280", "#a3a31c", INK];
const WIDTH = 900;

// Each chart has a fixed size and is scaled by the page, so that paper shows what the screen does.
Object.assign(Chart.defaults, { animation: false, responsive: false, devicePixelRatio: 2,
                                color: INK, locale: "en-GB" });
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 13;
Chart.defaults.plugins.legend.display = false;

const points = (xs, ys, factor = 1) => xs.map((x, i) => ({ x, y: ys[i] === null ? NaN : factor * ys[i] }));
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const short = (name) => (name.length > 32 ? name.slice(0, 31) + "…" : name);
const title = (text) => ({ display: true, text, padding: 4 });
const axis = (text, more) => ({ type: "linear", title: { display: !!text, text },
                                grid: { color: "#e9ecf0" }, ...more });
const speedAxis = (text, speeds = data.speeds) => axis(text, {
  ...(speeds.length > 1 && { min: speeds[0], max: speeds.at(-1) }),
  ticks: { includeBounds: false, maxRotation: 0 },
});

function curve(values, colour, more) {
  return { type: "scatter", data: values, showLine: true, borderColor: colour,
           backgroundColor: colour, borderWidth: 1.5, pointRadius: values.length > 1 ? 0 : 3,
           pointHitRadius: 4, borderJoinStyle: "round", ...more };
}

function rule(from, to, colour = RED, more = {}) {
  return curve([{ x: from[0], y: from[1] }, { x: to[0], y: to[1] }], colour,
               { borderDash: [6, 4], ...more });
}

function draw(id, description, [width, height], datasets, options, plugins = []) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", description);
  document.getElementById(id).append(canvas);
  return new Chart(canvas, { type: "scatter", data: { datasets }, options, plugins });
}

const nameAxis = (items) => axis("", {
  min: -0.7, max: items.length - 0.3, reverse: true, grid: { display: false },
  afterBuildTicks: (scale) => { scale.ticks = items.map((_, value) => ({ value })); },
  ticks: { autoSkip: false, callback: (i) => short(items[i].name) },
});

/** A bar for each named value, which is red beyond the limit. */
function drawBars(id, text, items, limit) {
  const bars = items.map(({ value }, i) =>
    rule([0, i], [value, i], value > limit ? RED : BLUE, { borderDash: [], borderWidth: 13 }));
  const y = nameAxis(items);
  draw(id, text, [WIDTH, 65 + 20 * items.length], [rule([limit, y.min], [limit, y.max], INK), ...bars],
       { scales: { x: axis(text, { min: 0, grace: "3%" }), y } });
}
