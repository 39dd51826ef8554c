// The figures of a report on methylation, from the data of apps/methylation/page.cpp.

/** Each comparison's regions along the chromosomes, which lie end to end. */
function drawGenome({ chromosomes, comparisons }) {
  let length = 0;
  const starts = chromosomes.map((chromosome) => (length += chromosome.length) - chromosome.length);
  const shades = chromosomes.slice(0, 100).filter((_, i) => i % 2).map((chromosome, i) => {
    const [from, to] = [starts[2 * i + 1], starts[2 * i + 1] + chromosome.length];
    return curve(points([from, from, to, to], [-1, 1, 1, -1]), "#1c24300d", { fill: "shape", borderWidth: 0 });
  });
  const names = new Map();
  let last = -length;
  chromosomes.forEach((chromosome, i) => {
    const middle = starts[i] + chromosome.length / 2;
    if (chromosome.length > length / 80 && middle - last > length / 40) names.set(last = middle, chromosome.name);
  });
  const label = (x) => (names.size > 8 ? names.get(x).replace(/^chr/i, "") : names.get(x)).slice(0, 12);
  for (const { name, regions } of comparisons) {
    const side = (sign, colour) => curve(
      regions.filter(([, , y]) => sign * y >= 0).map(([on, x, y]) => ({ x: starts[on] + x, y })),
      colour, { showLine: false, pointRadius: regions.length > 500 ? 1.2 : 3, borderWidth: 0 });
    draw("genome", "The regions along the genome", [WIDTH, 260], [side(1, RED), side(-1, BLUE), ...shades], {
      events: [],
      plugins: { title: name && title(name) },
      scales: {
        x: axis("chromosome", {
          min: 0, max: length, grid: { display: false },
          afterBuildTicks: (scale) => { scale.ticks = [...names.keys()].map((value) => ({ value })); },
          ticks: { autoSkip: false, maxRotation: 0, font: { size: 11 }, callback: label },
        }),
        y: axis("cases less controls", { min: -1, max: 1 }),
      },
    });
  }
}

/** The mean of each window of 2^level sites, drawn across it. One starts where the region does. */
function windowsOf({ positions, start }, levels, level) {
  const size = 2 ** level;
  const anchor = positions.findIndex((x) => x >= start);
  const steps = [];
  for (let first = (anchor % size) - size; first < positions.length; first += size) {
    const [from, to] = [Math.max(first, 0), Math.min(first + size, positions.length)];
    const known = levels.slice(from, to).filter((value) => value !== null);
    const y = known.reduce((a, b) => a + b, 0) / known.length / 100;
    if (known.length) steps.push({ x: positions[from], y }, ...(level ? [{ x: positions[to - 1], y }] : []));
  }
  return steps;
}

function drawCloseUps(closeUps) {
  if (!closeUps.length) return;
  const picker = Object.assign(document.createElement("select"), { ariaLabel: "Level" });
  for (let level = 0; level <= 6; ++level) {
    picker.add(new Option(level ? `${level}: windows of ${2 ** level} sites` : "0: each site", level, level === 2, level === 2));
  }
  document.getElementById("level").append(picker);
  for (const region of closeUps) {
    const { name, start, end, positions, samples } = region;
    const lines = () => samples.map((sample) => curve(
      windowsOf(region, sample.levels, +picker.value), sample.isCase ? RED + "b0" : BLUE + "b0",
      { label: short(sample.name), borderWidth: 1.2, pointRadius: +picker.value ? 0 : 1.2 }));
    const band = curve(points([start, start, end, end], [0, 1, 1, 0]), "#c98a0024",
                       { fill: "shape", borderWidth: 0, pointHitRadius: 0 });
    const chart = draw("regions", name, [WIDTH / 2, 210], [...lines(), band], {
      plugins: { title: title(name), tooltip: { callbacks: {
        label: ({ dataset, parsed }) => `${dataset.label}: ${parsed.y.toFixed(2)}` } } },
      scales: { x: axis("", { min: Math.min(start, positions[0]), max: Math.max(end, positions.at(-1)),
                              ticks: { includeBounds: false, maxRotation: 0, maxTicksLimit: 5 } }),
                y: axis("methylation", { min: 0, max: 1, ticks: { stepSize: 0.5 } }) },
    });
    picker.addEventListener("change", () => {
      chart.data.datasets = [...lines(), band];
      chart.update();
    });
  }
}

drawGenome(data.genome);
drawCloseUps(data.closeUps);
