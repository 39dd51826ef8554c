// Draws a bridge's figures, from the data of chart_data.cpp.
const MOST_TRAINS = 24;

function drawModes(deck) {
  const { atRest, reach, xs, ys, inMode } = modeLines(deck);
  const scale = (values, room) =>
    ({ display: false, min: smallest(values) - room, max: largest(values) + room });
  deck.hz.forEach((hz, mode) => {
    const moved = inMode(mode).map((line) => curve(line, BLUE, { borderWidth: atRest.length > 4 ? 1 : 2 }));
    const name = `Mode ${mode + 1}: ${hz.toPrecision(3)} Hz`;
    draw("modes", name, [WIDTH / 3, largest(ys) > smallest(ys) ? 160 : 110],
         [...moved, ...atRest.map((line) => curve(line, "#d7dce3", { borderWidth: 1 }))],
         { events: [], plugins: { title: title(name) },
           scales: { x: scale(xs, 1.1 * reach), y: scale(ys, 1.1 * reach) } });
  });
}

const worstOf = (train) => largest([...train.acceleration, ...train.crests.map(({ y }) => y)]);
const limitLine = (more) =>
  rule([data.speeds[0], data.limit], [data.speeds.at(-1), data.limit], RED, more);
const defectLine = () => data.defects < 1.005 ? [] : [
  rule([data.speeds[0], data.limit / data.defects], [data.speeds.at(-1), data.limit / data.defects], RED,
       { label: "with defects", borderDash: [2, 3] })];
const dots = (train, colour) => curve(train.crests, colour, { showLine: false, pointRadius: 2.5 });

/** In the case's order; of too many, the worst. */
function shownTrains() {
  const worst = new Set([...data.trains].sort((a, b) => worstOf(b) - worstOf(a)).slice(0, MOST_TRAINS));
  return data.trains.filter((train) => worst.has(train));
}

function drawPeaks(trains) {
  const style = (train, i) => ({ label: short(train.name), borderDash: [[], [7, 3], [2, 2]][Math.floor(i / 10)] });
  const legend = { display: true, position: "right",
                   labels: { boxHeight: 1, boxWidth: 22, padding: 7, filter: ({ text }) => text } };
  const chart = (id, text, height, factor, more) => draw(id, text, [WIDTH, height], [
    ...trains.map((train, i) => curve(points(data.speeds, train[id], factor), COLOURS[i % 10], style(train, i))),
    ...more,
  ], { plugins: { legend }, scales: { x: speedAxis("speed, km/h"), y: axis(text, { beginAtZero: true }) } });
  chart("acceleration", "acceleration, m/s²", 340, 1,
        [limitLine({ label: "limit" }), ...defectLine(), ...trains.map((train, i) => dots(train, COLOURS[i % 10]))]);
  chart("displacement", "displacement, mm", 280, 1000, []);
}

/** The worst train at each speed, in each scenario. */
function drawScenarios(scenarios) {
  const speeds = scenarios.flatMap(({ x }) => [x[0], x.at(-1)]);
  const [min, max] = [smallest(speeds), largest(speeds)];
  const level = (y, label, more) => rule([min, y], [max, y], RED, { label, ...more });
  draw("scenarios", "The scenarios", [WIDTH, 280], [
    ...scenarios.map(({ name, x, y }, i) => curve(points(x, y), COLOURS[i % 10], { label: short(name) })),
    level(data.limit, "limit"),
    ...(data.defects < 1.005 ? [] : [level(data.limit / data.defects, "with defects", { borderDash: [2, 3] })]),
  ], { plugins: { legend: { display: true, position: "right", labels: { boxHeight: 1, boxWidth: 22, padding: 7 } } },
       scales: { x: speedAxis("speed, km/h", [...new Set([min, max])]),
                 y: axis("acceleration, m/s²", { beginAtZero: true }) } });
}

/** Each load has the least and the greatest value at each x. */
function drawDesignValues(effects) {
  const colours = { permanent: INK, "+ static load models": "#e08214", "+ trains": BLUE };
  const legend = { display: true, position: "right",
                   labels: { boxHeight: 1, boxWidth: 22, padding: 7, filter: ({ text }) => text } };
  for (const [name, { x, loads }] of Object.entries(effects)) {
    const sets = Object.entries(colours).flatMap(([label, colour]) =>
      loads[label].map((ys, i) => curve(points(x, ys, 1e-6), colour, { label: i ? "" : label, borderWidth: 1.2 })));
    draw("design", name, [WIDTH, 230], sets, { plugins: { legend }, scales: {
      x: axis("x, m", { min: 0, max: data.deck.length, ticks: { includeBounds: false } }),
      y: axis(`${name}, ${name === "moment" ? "MN·m" : "MN"}`,
              { reverse: name === "moment", afterFit: (scale) => { scale.width = 64; } }) } });
  }
}

/** The plain peaks beside the study's own, and what the vehicles feel. */
function drawComparison(trains) {
  const legend = { display: true, position: "bottom",
                   labels: { boxHeight: 1, boxWidth: 22, padding: 7, filter: ({ text }) => text } };
  const chart = (id, name, text, sets) => draw(id, `${name}, ${text}`, [WIDTH / 2, 270], sets, {
    plugins: { legend, title: title(name) },
    scales: { x: speedAxis("speed, km/h"), y: axis(text, { beginAtZero: true }) } });
  const level = (limit) => rule([data.speeds[0], limit], [data.speeds.at(-1), limit], RED, { borderWidth: 1 });
  const [plain, own] = data.compared;
  for (const train of trains.filter((each) => each.plain)) {
    const both = (key, factor) => [
      curve(points(data.speeds, train[key], factor), BLUE, { label: own, borderWidth: 2 }),
      curve(points(data.speeds, train.plain[key], factor), INK, { label: plain, borderDash: [4, 3], borderWidth: 1.2 }),
    ];
    chart("comparison", short(train.name), "acceleration, m/s²", [...both("acceleration", 1), level(data.limit)]);
    chart("comparison", short(train.name), "displacement, mm", both("displacement", 1000));
  }
  const riding = trains.filter((train) => train.comfort);
  const each = (key) => [level(data[key]), ...riding.map((train, i) =>
    curve(points(data.speeds, train[key]), COLOURS[i % 10], { label: short(train.name) }))];
  if (!riding.length) return;
  chart("vehicles", "Passenger comfort", "acceleration, m/s²", each("comfort"));
  chart("vehicles", "Wheel unloading", "share of the load", each("unloading"));
}

function drawLoops(loops) {
  for (const { name, x, y } of loops) {
    const label = name.replaceAll("_", " ");
    draw("loops", label, [WIDTH / 3, 230], [curve(points(x.map((m) => 1000 * m), y, 1e-3), BLUE, { borderWidth: 0.8 })],
         { events: [], plugins: { title: title(label) }, scales: { x: axis("stroke, mm"), y: axis("force, kN") } });
  }
}

function drawBands(trains) {
  const top = 1.05 * Math.max(data.limit, largest(trains.map(worstOf)));
  for (const train of trains) {
    const line = (key, colour, more) => curve(points(data.speeds, train[key]), colour, more);
    draw("trains", train.name, [WIDTH / 4, 160], [
      limitLine({ borderWidth: 1 }),
      line("median", BLUE),
      line("acceleration", INK, { borderWidth: 0.6 }),
      line("low", "transparent"),
      line("high", "transparent", { fill: "-1", backgroundColor: "#1f5fa840" }),
    ], { plugins: { title: title(short(train.name)) },
         scales: { x: speedAxis(), y: axis("", { min: 0, max: top, ticks: { includeBounds: false } }) } });
  }
}

function drawHistory() {
  const end = data.acceleration.x.at(-1);
  const chart = (text, { x, y }, factor, more, reverse) => draw("history", text, [WIDTH, 190],
    [curve(points(x, y, factor), BLUE, { borderWidth: 1 }), ...more],
    { scales: { x: axis(reverse ? "time, s" : "", { min: 0, max: end, ticks: { includeBounds: false } }),
                y: axis(text, { reverse, afterFit: (scale) => { scale.width = 64; } }) } });
  chart("acceleration, m/s²", data.acceleration, 1,
[-1, 1].flatMap((side) => [
          rule([0, side * data.limit], [end, side * data.limit]),
          ...(data.defects < 1.005 ? [] : [
            rule([0, side * data.limit / data.defects], [end, side * data.limit / data.defects], RED, { borderDash: [2, 3] })]),
        ]), false);
  chart("displacement, mm", data.displacement, 1000, [], true);

  const { x, y } = data.spectrum;
  const top = 1.1 * largest(y);
  draw("spectrum", "The spectrum", [WIDTH, 220],
       [curve(points(x, y), BLUE, { borderWidth: 1.2 }),
        ...data.frequencies.map((hz) => rule([hz, 0], [hz, top], FAINT, { borderWidth: 1 }))],
       { scales: { x: axis("frequency, Hz", { min: 0, max: x.at(-1), ticks: { includeBounds: false } }),
                   y: axis("amplitude, m/s²", { min: 0, max: top, ticks: { includeBounds: false } }) } });
}

/** Each point is x, its least and greatest value, and perhaps the same under LM71. */
function drawProfiles(profiles) {
  const shown = { acceleration: ["m/s²", 1], displacement: ["mm", 1e3], moment: ["MN·m", 1e-6],
                  shear: ["MN", 1e-6] };
  for (const [name, lines] of Object.entries(profiles)) {
    const [unit, factor] = shown[name];
    const shade = `rgba(31, 95, 168, ${Math.max(0.01, 0.19 / lines.length)})`;  // they lie over each other
    const sets = lines.flatMap((line) => line[0].slice(1).map((_, i) => {
      const values = [...line].sort((a, b) => a[0] - b[0]).map((at) => ({ x: at[0], y: factor * at[i + 1] }));
      return i > 1 ? curve(values, INK, { borderDash: [4, 3], borderWidth: 1 })
                   : curve(values, BLUE, { fill: i ? "-1" : false, backgroundColor: shade, borderWidth: lines.length > 3 ? 0.6 : 1.5 });
    }));
    draw("profiles", name, [WIDTH / 2, 200], sets, { scales: {
      x: axis("x, m", { min: 0, max: data.deck.length, ticks: { includeBounds: false } }),
      y: axis(`${name}, ${unit}`, { reverse: name === "displacement" || name === "moment" }) } });
  }
}

function drawHistogram({ first, width, shares }) {
  const bars = shares.map((share, i) => {
    const [left, right] = [first + i * width, first + (i + 1) * width];
    return curve(points([left, left, right, right], [0, share, share, 0], 100), "white",
                 { fill: "origin", borderWidth: 1, backgroundColor: left + width / 2 > data.limit ? RED : BLUE });
  });
  const top = 110 * largest(shares);
  draw("distribution", "The worst peaks", [WIDTH, 240], [rule([data.limit, 0], [data.limit, top]), ...bars],
       { events: [], scales: { x: axis("largest acceleration, m/s²", { grace: "3%" }),
                               y: axis("share of the samples, %", { min: 0, max: top, ticks: { includeBounds: false } }) } });
}
