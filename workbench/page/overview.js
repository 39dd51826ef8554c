// The overview: the deck, its modes, the peaks against speed, and the checks.
const MOST_MODES = 4;

function drawDeckViews({ drawing }) {
  $("deck").replaceChildren();
  drawDeck(drawing);
  $("elevation").replaceChildren($("deck").firstChild.cloneNode(true));
  if (!drawing.outlines?.length) return $("modes").replaceChildren();
  const { atRest, reach, xs, ys, inMode } = modeLines(drawing);
  const viewBox = [smallest(xs) - reach, -largest(ys) - reach,
                   largest(xs) - smallest(xs) + 2 * reach, largest(ys) - smallest(ys) + 2 * reach].join(" ");
  const lines = (all, stroke) => all.map((line) => shape("polyline", {
    points: line.map(({ x, y }) => [x, -y]).join(" "), stroke, "stroke-width": all.length > 4 ? 0.6 : 1.6 }));
  return $("modes").replaceChildren(...drawing.hz.slice(0, MOST_MODES).map((hz, mode) => element("div", {},
    shape("svg", { viewBox, "aria-hidden": true }, ...lines(atRest, "#c5ccd6"), ...lines(inMode(mode), BLUE)),
    element("small", {}, `${mode + 1}: ${hz.toPrecision(3)} Hz`))));
}

/** Each train's curve with its crests in their places, and its highest point. */
function curvesOf({ speeds, trains }, isRandom) {
  return trains.map(({ name, acceleration, crests }, i) => {
    const grid = points(speeds, acceleration);
    const line = isRandom ? grid : [...grid, ...crests].sort((a, b) => a.x - b.x);
    const top = [...grid, ...crests].reduce((most, point) => (point.y > most.y ? point : most), { x: speeds.at(-1), y: 0 });
    return { name, line, top, colour: COLOURS[i % 10], dash: [[], [7, 3], [2, 2]][Math.floor(i / 10) % 3] };
  });
}

function limitRules({ limit, defects }, from, to) {
  const level = (y, label, more) => rule([from, y], [to, y], RED, { label, borderWidth: 1.2, pointHitRadius: 0, ...more });
  return [level(limit, "limit"), ...(defects < 1.005 ? [] : [level(limit / defects, "with track defects", { borderDash: [2, 3] })])];
}

/** Names each red line at its left end. */
const ruleLabels = { id: "ruleLabels", afterDatasetsDraw({ ctx, data: { datasets }, scales, chartArea }) {
  Object.assign(ctx, { fillStyle: RED, font: `11px ${Chart.defaults.font.family}` });
  datasets.filter(({ borderColor, label }) => borderColor === RED && label).forEach(({ label, data: [{ y }] }, i) =>
    ctx.fillText(label, chartArea.left + 6, scales.y.getPixelForValue(y) + (i ? 13 : -5)));
} };

function drawPeaks({ peaks, samples, scenario }) {
  const curves = curvesOf(peaks, samples > 0);
  const chart = liveChart("peaks", {
    interaction: { mode: "nearest", intersect: false },
    plugins: { tooltip: { displayColors: false, filter: ({ dataset }, i) => dataset.train && !i, callbacks: {
      label: ({ dataset, raw }) => `${dataset.train} at ${figure(raw.x, 4)} km/h: ${figure(raw.y)} m/s²` } } },
    onClick(_, [nearest], own) {
      const { train, data: line } = own.data.datasets[nearest?.datasetIndex] ?? {};
      if (train) watchCrossing(train, line[nearest.index].x);
    } });
  chart.data.datasets = [
    ...curves.map(({ name, top, colour }) => curve([top], colour, { train: name, pointRadius: 3.5, pointHoverRadius: 6 })),
    ...curves.map(({ name, line, colour, dash }) => curve(line, colour, { train: name, borderDash: dash, borderWidth: 1.3 })),
    ...limitRules(peaks, peaks.speeds[0], peaks.speeds.at(-1))];
  chart.options.scales = { x: speedAxis("speed, km/h", peaks.speeds), y: axis("m/s²", { min: 0, grace: "6%" }) };
  chart.update();
  $("peaks-note").textContent = [scenario && `Scenario: ${scenario}.`,
    samples && `Curves: the worst of ${figure(samples, 9)} samples.`, "Click a peak to watch that train."].filter(Boolean).join(" ");
  refill($("trains"), curves.map(({ name, top, colour, dash }, i) => element("li", {}, element("button", {
    id: `train-${i}`, title: `${name} at ${figure(top.x, 4)} km/h`, onclick: () => watchCrossing(name, top.x),
    ariaLabel: `Watch ${name} at ${figure(top.x, 4)} km/h: ${figure(top.y)} m/s²`,
  }, swatch(colour, dash), element("span", {}, name), element(top.y > peaks.limit / peaks.defects ? "b.over" : "b", {}, top.y.toFixed(2))))));
}

const definitions = (pairs) => pairs.flatMap(([label, text], i) =>
  [element("dt", {}, label === pairs[i - 1]?.[0] ? "" : capitalised(label)), element("dd", {}, text)]);

/** The program's lines have their labels in a column of their own. */
const labelledLines = (text) => text.trimEnd().split("\n").slice(1).map((line) => [line.slice(2, 16).trim(), line.slice(16)]);

function drawResult(result) {
  if (result.kind !== "bridge") return $("findings").replaceChildren(...definitions(labelledLines(result.text)));
  showViews();
  drawPeaks(result);
  $("checks").replaceChildren(...result.checks.map(({ title: name, formula, utilisation, result: outcome }) =>
    element(`li.${{ met: "met", fails: "failed" }[outcome] ?? "beyond"}`, { title: formula }, element("span", {}, name),
            element("span.gauge", { style: `--used: ${100 * Math.min(utilisation ?? 1, 1)}%` }),
            element("b", {}, `${utilisation?.toFixed(2) ?? ""} ${outcome}`))));
  return $("remarks").replaceChildren(...definitions([["checks met", result.passing], ...result.remarks]));
}
