// Draws a bridge's reliability, from the data of bridge/output/reliability_json.cpp.

/** The reliability index of each power of ten, from 1e-1. */
const INDICES = [1.28, 2.33, 3.09, 3.72, 4.26, 4.75, 5.2, 5.61, 6, 6.36, 6.71, 7.03];
const LEGEND = { display: true, labels: { boxHeight: 2, boxWidth: 22, filter: ({ text }) => text } };

/** Whole decades down past the least of the values, and the same as indices on the right. */
function chanceAxes(values, titled = true) {
  const least = smallest(values.filter((value) => value > 0));
  const decades = Math.min(Math.max(Math.ceil(-Math.log10(least)), 1), INDICES.length);
  const scale = (text, label, more) => axis(titled ? text : "", {
    type: "logarithmic", min: 10 ** -decades, max: 1, ...more,
    afterBuildTicks: (own) => { own.ticks = Array.from({ length: decades + 1 }, (_, i) => ({ value: 10 ** (i - decades) })); },
    ticks: { autoSkip: false, callback: (value) => label(Math.round(-Math.log10(value))) },
  });
  return { y: scale("probability of failure", (power) => (power ? `1e-${power}` : "1")),
           index: scale("reliability index", (power) => INDICES[power - 1]?.toFixed(1) ?? "",
                        { position: "right", grid: { display: false } }) };
}

const whisker = (from, to, colour) => rule(from, to, colour, { borderDash: [], borderWidth: 1.5 });
const targetLine = (target, from, to) => (target ? [rule([from, target], [to, target], RED, { label: "target" })] : []);

/** Each bar is an x, a probability, and the ends of its interval. */
function drawFragility({ fragility, target }) {
  const scales = chanceAxes([target, ...fragility.flatMap(([, p, , high]) => [p / 2, high / 2])]);
  const line = (i, floor) => fragility.map((bar) => ({ x: bar[0], y: bar[i] || floor }));
  const seen = fragility.filter(([, p]) => p > 0).length;
  const speeds = fragility.map(([speed]) => speed);
  const lone = fragility.length === 1 ? fragility : [];
  draw("fragility", "Failure against speed", [WIDTH, 330], [
    curve(line(1, NaN), BLUE, { label: "estimate", borderWidth: 2, pointRadius: seen > 40 ? 0 : 2 }),
    ...targetLine(target, speeds[0] - lone.length, speeds.at(-1) + lone.length),
    ...lone.map(([x, , low, high]) => whisker([x, low || scales.y.min], [x, high], BLUE)),
    curve(line(2, scales.y.min), "transparent"),
    curve(line(3), "transparent", { fill: "-1", backgroundColor: "#1f5fa830" }),
  ], { plugins: { legend: LEGEND }, scales: {
    ...scales, x: speedAxis("highest speed of the trains, km/h", speeds),
    ...(!lone.length && { line: axis("line speed, km/h", { position: "top", grid: { display: false },
      min: speeds[0] / 1.2, max: speeds.at(-1) / 1.2, ticks: { includeBounds: false } }) }) } });
}

function drawLevels({ levels, fragility }) {
  const [, p, low, high] = fragility.at(-1);
  const scales = chanceAxes([low, high, ...levels.flat().map(([, y]) => y)]);
  scales.y.title.text = "probability of passing it";
  draw("levels", "The levels", [WIDTH, 260], [
    rule([1, low || scales.y.min], [1, high], INK, { borderDash: [], borderWidth: 3 }),
    curve(p ? [{ x: 1, y: p }] : [], INK, { pointRadius: 4 }),
    rule([1, scales.y.min], [1, 1]),
    ...levels.map((level, i) => curve(level.map(([x, y]) => ({ x, y })), COLOURS[i % 9], { pointRadius: 2.5 })),
  ], { scales: { ...scales, x: axis("utilisation", { grace: "2%" }) } });
}

function drawInfluences(influences) {
  const shown = influences.slice(0, 15);
  const bars = (key, label, offset, colour) => shown.flatMap((own, i) => {
    const [value, low, high] = own[key];
    return [whisker([low, i + offset], [high, i + offset], INK),
            rule([0, i + offset], [value, i + offset], colour, { borderDash: [], borderWidth: 11, label: i ? "" : label })];
  });
  draw("influences", "Sobol's indices", [WIDTH, 90 + 34 * shown.length],
       [...bars("first", "alone", -0.18, "#9dbfe3"), ...bars("total", "in total", 0.18, BLUE)],
       { plugins: { legend: { ...LEGEND, labels: { ...LEGEND.labels, usePointStyle: true, pointStyle: "rect", boxHeight: 10 } } },
         scales: { x: axis("share of the variance", { min: 0, max: 1 }), y: nameAxis(shown) } });
}

function drawRemedies({ remedies, target }) {
  const values = remedies.flatMap(({ tried }) => tried.flatMap(([, p, , high]) => [p, high / 2]));
  for (const { name, least, tried } of remedies) {
    const scales = chanceAxes([target / 3, ...values], false);
    const place = ([x, p, , high]) => ({ x, y: p || high });
    const marks = (bars, more) => curve(bars.map(place), BLUE, { showLine: false, pointRadius: 3, clip: 8, ...more });
    draw("remedies", name, [WIDTH / remedies.length, 260], [
      marks(tried.filter(([, p]) => p)),
      marks(tried.filter(([, p]) => !p), { pointStyle: "triangle", rotation: 180, pointRadius: 5 }),
      marks(tried.filter(([x]) => x === least), { borderColor: INK, backgroundColor: "transparent", pointRadius: 7 }),
      ...tried.filter(([, p]) => p).map(([x, , low, high]) => whisker([x, low], [x, high], BLUE)),
      ...targetLine(target, 0, tried.at(-1)[0] || 1),
    ], { scales: { y: scales.y, x: axis(`added ${name}, %${name === "damping" ? " of critical" : ""}`, { min: 0, grace: "3%" }) } });
  }
}

function drawSurrogate(pairs) {
  const all = pairs.flatMap(({ x, y }) => [x, y]);
  const [from, to] = [Math.min(smallest(all), 1), Math.max(largest(all), 1)];
  draw("surrogate", "Predicted against simulated", [WIDTH, 320], [
    curve(pairs, "#1f5fa890", { showLine: false, pointRadius: 2.5 }),
    whisker([from, from], [to, to], FAINT), rule([1, from], [1, to]), rule([from, 1], [to, 1]),
  ], { scales: { x: axis("simulated utilisation"), y: axis("predicted utilisation") } });
}

function drawReliability(own) {
  drawFragility(own);
  if (own.levels) drawLevels(own);
  if (own.surrogate) drawSurrogate(own.surrogate);
  if (own.influences) drawInfluences(own.influences);
  if (own.remedies) drawRemedies(own);
}
