// The viewer's tracks. Each is a name, a height and a way to paint a scene's windows into its box.

const GUTTER = 150, MARGIN = 14, TRACK_GAP = 10;
const [GREY, RULE, AMBER] = ["#5b6675", "#d7dce3", "#c98a00"];
const FONT = getComputedStyle(document.body).fontFamily;
const commas = (number) => Math.round(number).toLocaleString("en-GB");
const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);
const colourOf = (difference) => (difference > 0 ? RED : BLUE);

/** Without their folders and endings, if they still differ then. */
const sampleNames = (() => {
  const bare = data.samples.map((name) => name.replace(/^.*\/(?=.)/, "").replace(/(?<=.)(\.(cov|gz|txt|bed|bedgraph|tsv|csv))+$/i, ""));
  return new Set(bare).size === new Set(data.samples).size ? bare : data.samples;
})();

function basesText(count) {
  const [unit, name] = count >= 1e6 ? [1e6, "Mb"] : count >= 1e3 ? [1e3, "kb"] : [1, "bp"];
  return `${+(count / unit).toPrecision(3)} ${name}`;
}

/** A canvas of that size in the page's pixels, cleared, with short ways to draw on it. */
function penFor(canvas, width, height) {
  const ratio = Math.min(devicePixelRatio, 30000 / height);
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  context.textBaseline = "middle";
  return {
    context,
    box(x, y, wide, high, colour) {
      context.fillStyle = colour;
      context.fillRect(x, y, wide, high);
    },
    dot(x, y, radius, colour, isHollow) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: isHollow ? "white" : colour, strokeStyle: colour, lineWidth: 1 });
      context.fill();
      if (isHollow) context.stroke();
    },
    line(places, colour, lineWidth = 1, dashes = []) {
      context.beginPath();
      for (const [x, y] of places) context.lineTo(x, y);
      Object.assign(context, { strokeStyle: colour, lineWidth, lineJoin: "round" });
      context.setLineDash(dashes);
      context.stroke();
      context.setLineDash([]);
    },
    text(words, x, y, colour = GREY, textAlign = "left", font = "11px") {
      Object.assign(context, { fillStyle: colour, textAlign, font: `${font} ${FONT}` });
      context.fillText(words, x, y);
    },
    /** Its end is kept, since files differ there. */
    fitted(words, room, font) {
      context.font = `${font} ${FONT}`;
      let kept = words.slice(-60);
      while (kept.length > 1 && context.measureText(kept).width > room) kept = kept.slice(1);
      return kept === words ? words : "…" + kept.slice(1);
    },
  };
}

/** The left edge and the width of a bar over those bases, which is always wide enough to see. */
function barOver({ x }, start, end, least) {
  const wide = Math.max(x(end) - x(start), least);
  return [(x(start) + x(end) - wide) / 2, wide];
}

function paintRuler(pen, scene, top, height) {
  const { start, end, x, width } = scene;
  const rough = Math.max((end - start) * 110 / (width - GUTTER), 1), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  for (let place = Math.ceil(start / step) * step; place <= end; place += step) {
    const at = x(place - 0.5);
    pen.box(at, top + height - 5, 1, 5, FAINT);
    if (at > GUTTER + 32 && at < width - MARGIN - 32)
      pen.text(step >= 1e5 ? `${+(place / 1e6).toFixed(1)} Mb` : commas(place), at, top + 7, GREY, "center");
  }
  pen.box(GUTTER, top + height - 1, width, 1, FAINT);
}

function paintGenes(pen, scene, top) {
  const rowEnds = [-Infinity, -Infinity];
  for (const [start, end, name] of scene.genes) {
    const [left, wide] = barOver(scene, start, end, 1), from = Math.max(left, GUTTER + 2);
    const row = scene.genes.length > 60 ? -1 : rowEnds.findIndex((taken) => taken < from);
    pen.box(left, top + 22 * Math.max(row, 0) + 13, wide, 5, row < 0 ? "#17663a50" : "#17663a");
    if (row < 0) continue;
    pen.text(short(name), from, top + 22 * row + 6, "#17663a", "left", "italic 11px");
    rowEnds[row] = Math.max(left + wide, from + pen.context.measureText(short(name)).width) + 6;
  }
}

function paintCandidates(pen, scene, top, height) {
  for (const own of scene.candidates.filter((candidate) => !scene.passes(candidate))) {
    const [left, wide] = barOver(scene, own.start, own.end, 1);
    pen.box(left, top + height / 2 - 2, wide, 4, FAINT);
  }
  for (const own of scene.candidates.filter(scene.passes)) {
    const [left, wide] = barOver(scene, own.start, own.end, 2);
    pen.box(left, top, wide, height, colourOf(own.difference));
    const [from, to] = [Math.max(left, GUTTER), Math.min(left + wide, scene.width - MARGIN)];
    if (to - from > 90)
      pen.text(`#${own.rank}  ${signed(own.difference)}`, (from + to) / 2, top + height / 2 + 1, "white", "center", "600 11px");
  }
}

/** In runs that end where a long way has no reads. */
function paintCurve(pen, scene, valueOf, y, colour, lineWidth) {
  let run = [];
  const finish = () => {
    if (run.length > 1) pen.line(run, colour, lineWidth);
    if (run.length === 1) pen.dot(...run[0], lineWidth, colour);
    run = [];
  };
  for (const own of scene.windows) {
    if (Number.isNaN(valueOf(own))) continue;
    if (run.length && own.middle - run.at(-1)[0] > Math.max(3 * own.wide, scene.x(2000) - scene.x(0))) finish();
    run.push([own.middle, y(valueOf(own))]);
  }
  finish();
}

function paintMeans(pen, scene, top, height) {
  const y = (level) => top + 3 + (height - 6) * (1 - level);
  for (const level of [0, 0.5, 1]) pen.box(GUTTER, y(level), scene.width, 1, "#e9ecf0");
  for (const [group, colour] of [[1, BLUE], [0, RED]]) {
    paintCurve(pen, scene, (own) => own.means[group], y, colour, scene.windows.length > 200 ? 1.1 : 1.7);
    for (const own of scene.windows.length > 100 ? [] : scene.windows) pen.dot(own.middle, y(own.means[group]), 2.2, colour);
  }
}

function paintDifference(pen, scene, top, height) {
  const y = (difference) => top + (height / 2) * (1 - difference);
  for (const { left, wide, difference } of scene.windows) {
    const colour = Math.abs(difference) >= scene.threshold ? colourOf(difference) : "#c3cad3";
    pen.box(left, y(0), wide, y(difference) - y(0), colour);
  }
  pen.box(GUTTER, y(0), scene.width, 1, FAINT);
  for (const at of [y(scene.threshold), y(-scene.threshold)]) pen.line([[GUTTER, at], [scene.width, at]], AMBER, 1.2, [5, 4]);
}

/** Its levels stand above a line, and its depth hangs below. */
function paintSample(sample, colour, pen, scene, top, height) {
  const base = top + 0.68 * height, y = (level) => base - (base - top - 3) * level;
  for (const { left, wide, middle, levels, reads, sites } of scene.windows) {
    if (!reads[sample]) continue;
    const isThin = reads[sample] < data.minCoverage;
    const depth = Math.min(reads[sample] / sites / scene.depth, 1);
    pen.box(left, base + 2, wide, Math.max((top + height - base - 2) * depth, 1), wide > 2 ? "#b4bcc7" : "#8b95a3");
    if (scene.level > 0) {
      pen.box(left, y(levels[sample]), wide, base - y(levels[sample]), colour + (isThin ? "20" : "48"));
      if (!isThin) pen.box(left, y(levels[sample]) - 1, wide, 2, colour);
    } else {
      pen.box(middle - 0.5, y(levels[sample]), 1, base - y(levels[sample]), colour + "60");
      pen.dot(middle, y(levels[sample]), scene.windows.length > 150 ? 1.6 : 2.6, colour, isThin);
    }
  }
  pen.box(GUTTER, base + 0.5, scene.width, 1, RULE);
}

function tracksOf({ comparison, on, depth }) {
  const { samples, cases } = comparison;
  const tall = samples.length <= 8 ? 50 : samples.length <= 40 ? 30 : 14;
  return [
    { name: chromosomes[on].name, height: 22, paint: paintRuler },
    ...(data.genes.some((own) => own.length) ? [{ name: "Genes", height: 40, paint: paintGenes }] : []),
    { name: "Regions", height: 16, paint: paintCandidates },
    { name: "Group means", height: 96, paint: paintMeans, scale: ["1", "0"], keys: [["cases", RED], ["controls", BLUE]] },
    { name: "Difference", height: 96, paint: paintDifference, scale: ["+1", "−1"], keys: [["cases less controls", GREY], ["threshold", AMBER]] },
    ...samples.map((sample, i) => ({
      name: sampleNames[sample], height: tall, colour: i < cases ? RED : BLUE, sample: i,
      paint: paintSample.bind(null, i, i < cases ? RED : BLUE),
      ...(tall > 30 && { scale: ["1", `${commas(depth)}×`], keys: [["level, and depth", GREY]] }),
    })),
  ];
}

/** Returns the tracks, each with its top. */
function paintTracks(canvas, scene) {
  const tracks = tracksOf(scene);
  const bottom = tracks.reduce((top, track) => (track.top = top) + track.height + Math.min(TRACK_GAP, track.height / 2), 6);
  const pen = penFor(canvas, scene.width, bottom);
  pen.context.save();
  pen.context.rect(GUTTER, 0, scene.width - GUTTER - MARGIN, bottom);
  pen.context.clip();
  for (const own of scene.candidates.filter((candidate) => scene.passes(candidate) || candidate === scene.chosen)) {
    const [left, wide] = barOver(scene, own.start, own.end, 0);
    if (wide > 2) pen.box(left, tracks[1].top - TRACK_GAP, wide, bottom, "#c98a0016");
  }
  for (const { paint, top, height } of tracks) paint(pen, scene, top, height);
  if (scene.pointed) pen.box(scene.pointed.left - 2, tracks[1].top, scene.pointed.wide + 4, bottom, "#1c243020");
  pen.context.restore();
  for (const { name, top, height, colour = INK, scale = [], keys = [] } of tracks) {
    pen.text(pen.fitted(name, GUTTER - 32, "600 12px"), 12, top + 8, colour, "left", "600 12px");
    keys.forEach(([words, own], i) => pen.text(words, 12, top + 24 + 14 * i, own));
    scale.forEach((words, i) => pen.text(words, GUTTER - 5, top + 4 + i * (height - 8), GREY, "right", "10px"));
  }
  return tracks;
}

/** The chromosomes end to end, the regions and the first candidates as high as their differences, and the view. */
function paintGenome(canvas, scene, regions) {
  const [height, middle] = [70, 30];
  const pen = penFor(canvas, scene.width, height);
  const x = (on, place) => GUTTER + (scene.width - GUTTER - MARGIN) * (chromosomes[on].offset + place) / genomeLength;
  pen.text("Genome", 12, middle, INK, "left", "600 12px");
  pen.box(GUTTER, 6, scene.width - GUTTER - MARGIN, 48, "#f4f6f8");
  chromosomes.forEach(({ name, length }, on) => {
    const wide = x(on, length) - x(on, 0);
    if (on % 2 && wide > 1) pen.box(x(on, 0), 6, wide, 48, "#e6eaef");
    const label = wide < 50 || chromosomes.length > 8 ? name.replace(/^chr/i, "") : name;
    if (wide > 5.5 * label.length) pen.text(label, x(on, length / 2), 63, on === scene.on ? INK : GREY, "center", "10px");
  });
  for (const { on, start, difference } of scene.comparison.candidates.slice(0, 200))
    pen.box(x(on, start) - 0.5, middle, 1, -24 * difference, FAINT + "a0");
  const wide = regions.length > 500 ? 0.6 : 2;
  for (const { on, start, difference } of regions)
    pen.box(x(on, start) - wide / 2, middle, wide, -24 * difference, colourOf(difference) + (wide < 1 ? "70" : ""));
  const [left, right] = [x(scene.on, scene.start) - 1.5, x(scene.on, scene.end) + 1.5];
  pen.line([[left, 5], [right, 5], [right, 55], [left, 55], [left, 5]], AMBER, 1.5);
}
