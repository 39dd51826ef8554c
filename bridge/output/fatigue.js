// Draws the figures of fatigue, from the data of report_fatigue.cpp.

function drawFatigue({ speeds, trains, details, first, present, lives }) {
  const legend = { display: true, position: "right",
                   labels: { boxHeight: 1, boxWidth: 22, padding: 7, filter: ({ text }) => text } };
  const names = [...new Set(trains.map(({ name }) => name))];
  const colourOf = ({ name }) => COLOURS[names.indexOf(name) % COLOURS.length];
  const curves = trains.filter(({ damages }) => damages.length);
  const top = 10 ** Math.ceil(Math.log10(largest(trains.flatMap(({ damages, y }) => [...damages, y])) || 1));
  const power = (value) => (Number.isInteger(Math.round(1e6 * Math.log10(value)) / 1e6) ? value.toExponential(0) : null);
  const least = smallest(curves.flatMap(({ damages }) => damages).filter((damage) => damage > 0));
  const bottom = Math.max(top / 1e6, 10 ** Math.floor(Math.log10(Math.min(least, top / 10))));
  draw("fatigue-speeds", "Damage against speed", [WIDTH, 320], [
    ...curves.map((train) =>
      curve(points(speeds, train.damages.map((damage) => damage || null)), colourOf(train), { label: short(train.name) })),
    ...trains.filter(({ y }) => y > bottom).map((train) => curve([{ x: train.x, y: train.y }], colourOf(train), { pointRadius: 4, clip: false })),
  ], { plugins: { legend }, scales: { x: speedAxis("speed, km/h", [Math.min(speeds[0], ...trains.map(({ x }) => x)), speeds.at(-1)]),
       y: axis("damage of a passage", { type: "logarithmic", min: bottom, max: top, ticks: { callback: power, autoSkip: false } }) } });

  const years = details[0].sums.map((_, i) => first + i);
  const height = 1.08 * Math.max(1, largest(details.map(({ sums }) => sums.at(-1))));
  draw("fatigue-years", "Damage by year", [WIDTH, 260], [
    ...details.map(({ name, sums }, i) => curve(points(years, sums), COLOURS[i], { label: short(name) })),
    rule([first, 1], [years.at(-1), 1], RED, { label: "limit" }),
    ...(present > first ? [rule([present, 0], [present, height], FAINT, { label: "assessment" })] : []),
  ], { plugins: { legend }, scales: {
    x: axis(first ? "year" : "years in service", { min: first, max: years.at(-1), ticks: { format: { useGrouping: false } } }),
    y: axis("Miner's sum", { min: 0, max: height, ticks: { includeBounds: false } }) } });

  if (!lives) return;
  const rising = [...lives].sort((a, b) => a - b);
  const needed = years.at(-1) - present;
  draw("fatigue-lives", "The distribution of life", [WIDTH, 240], [
    curve(rising.map((x, i) => ({ x, y: 100 * (i + 0.5) / rising.length })).filter(({ x }) => x <= 1000), BLUE, { label: "samples" }),
    rule([needed, 0], [needed, 100], RED, { label: "needed" }),
  ], { plugins: { legend }, scales: { x: axis("remaining life, years", { grace: "3%" }),
                                      y: axis("share with a shorter life, %", { min: 0, max: 100 }) } });
}
