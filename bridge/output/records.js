// The figures of measured records, and of a model beside them.

const decades = (text, min, max) => axis(text, { type: "logarithmic", min, max, ticks: {
  maxRotation: 0, autoSkip: false,
  callback: (value) => (/^[1]e/.test(value.toExponential()) || max / min < 300 && /^3e/.test(value.toExponential()) ? String(value) : null) } });
const legendBelow = { display: true, position: "bottom", labels: { boxHeight: 1, boxWidth: 22, filter: ({ text }) => text } };

/** Lays a place out in columns, and gives their width. */
function inColumns(id, columns) {
  Object.assign(document.getElementById(id).style, { display: "grid", gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` });
  return WIDTH / columns;
}

/** One curve with a gap after each bar. */
const errorBars = (bars, colour) =>
  curve(bars.flatMap(([x, low, high]) => [{ x, y: low }, { x, y: high }, { x, y: NaN }]), colour, { borderWidth: 1, pointRadius: 0 });

function drawSpectra({ spectra: { highest, decays, ambient }, hz }) {
  const spectrum = (shares, colour, label) => (shares ? [curve(shares.map((y, i) => ({ x: highest * (i + 0.5) / shares.length, y })),
                                                                colour, { label, borderWidth: 1.2 })] : []);
  const least = Math.max(1e-4, 10 ** Math.floor(Math.log10([...decays ?? [], ...ambient ?? []].sort((a, b) => a - b)[40])));
  draw("spectra", "The spectrum of the records", [WIDTH, 300], [
    ...spectrum(decays, BLUE, "free decays"), ...spectrum(ambient, COLOURS[1], "ambient vibration"),
    ...hz.map((x, i) => rule([x, least], [x, 2], FAINT, { label: i ? undefined : "modes" })),
  ], { plugins: { legend: legendBelow },
       scales: { x: speedAxis("frequency, Hz", [0, highest]), y: decades("share of the highest", least, 2) } });
}

function drawDampings({ modes, limit }) {
  const width = inColumns("dampings", Math.min(modes.length, modes.length === 4 ? 2 : 3));
  modes.forEach(({ hz, points: dots, trend }, i) => {
    const some = (ofPassages, more) => curve(dots.filter((dot) => dot[3] === ofPassages).map(([x, y]) => ({ x, y })), BLUE,
                                             { showLine: false, pointRadius: 2.5, ...more });
    const top = 1.15 * largest(dots.map(([, y, sd]) => y + sd));
    draw("dampings", `The damping of mode ${i + 1}`, [width, 240], [
      some(true), some(false, { pointStyle: "crossRot", pointRadius: 5 }),
      errorBars(dots.map(([x, y, sd]) => [x, y - sd, y + sd]), `${BLUE}80`),
      curve(trend.map(([x, y]) => ({ x, y })), INK), curve(trend.map(([x, , y]) => ({ x, y })), INK, { borderDash: [5, 4] }),
      rule([limit, 0], [limit, top], RED, { borderDash: [] }),
    ].filter((set) => set.data.length), {
      plugins: { title: title(`Mode ${i + 1}: ${hz.toFixed(2)} Hz`) },
      scales: { x: decades("amplitude, m/s²", trend[0][0] / 1.5, 1.5 * trend.at(-1)[0]),
                y: axis("damping, %", { min: 0, max: top, ticks: { includeBounds: false } }) } });
  });
}

function drawMeasuredShapes({ modes, sensors }, computed = []) {
  const width = inColumns("measured-shapes", Math.min(modes.length, sensors.length > 8 || modes.length === 4 ? 2 : 3));
  modes.forEach(({ hz, shape }, i) => {
    const known = shape.map(([y, sd], x) => ({ x, y, sd })).filter(({ y }) => y !== null);
    draw("measured-shapes", `The shape of mode ${i + 1}`, [width, 210], [
      curve(known, BLUE, { showLine: false, pointRadius: 3.5 }), errorBars(known.map(({ x, y, sd }) => [x, y - 2 * sd, y + 2 * sd]), BLUE),
      ...(computed[i] ? [curve(points(sensors.map((_, x) => x), computed[i]), COLOURS[1],
                               { showLine: false, pointRadius: 6, backgroundColor: "transparent" })] : []),
      rule([-0.5, 0], [sensors.length - 0.5, 0], FAINT, { borderDash: [] }),
    ], { plugins: { title: title(`Mode ${i + 1}: ${hz.toFixed(2)} Hz`) },
         scales: { x: { ...nameAxis(sensors.map((name) => ({ name }))), reverse: false },
                   y: axis("", { min: -1.25, max: 1.25, afterBuildTicks: (scale) => { scale.ticks = [-1, 0, 1].map((value) => ({ value })); } }) } });
  });
}

/** A passage as measured and as computed, in time and by frequency. */
function drawOverlay({ name, step, start, measured, computed, stepHz, spectra }) {
  const pair = (first, second, dx, x0) => [[second, COLOURS[1], "computed", 0.8], [first, BLUE, "measured", 1.8]].map(([values, colour, label, borderWidth]) =>
    curve(values.map((y, i) => ({ x: x0 + i * dx, y })), colour, { label, borderWidth, pointHitRadius: 0 }));
  draw("overlays", `${name}, in time`, [0.62 * WIDTH, 250], pair(measured, computed, step, start),
       { plugins: { title: title(name), legend: legendBelow },
         scales: { x: speedAxis("time, s", [start, start + step * measured.length]), y: axis("m/s²") } });
  draw("overlays", `${name}, by frequency`, [0.37 * WIDTH, 250], pair(...spectra, stepHz, 0),
       { plugins: { title: title("Its spectrum"), legend: legendBelow },
         scales: { x: speedAxis("frequency, Hz", [0, stepHz * spectra[0].length]), y: axis("m/s² × s", { min: 0 }) } });
}

if (data.records) {
  drawSpectra(data.records);
  drawDampings(data.records);
  if (data.records.sensors.length > 1) drawMeasuredShapes(data.records, data.records.computedShapes);
  if (data.records.scalogram) drawScalogram("scalogram", data.records.scalogram);
  data.records.overlays?.forEach(drawOverlay);
}
