// Draws the deck in elevation, plan and cross-section, from the data of deck_data.cpp.
const [CONCRETE, BALLAST, SOIL] = ["#dde3ea", "#e9dfc9", "#c9b48a"];
const [GAUGE, SLEEPER] = [1.435, 2.6];
const metres = (value) => `${+value.toFixed(2)}`;

/** A view of so many pixels, with the means to draw in it. */
function view(name, height) {
  const make = (tag, attributes, parent, text) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    if (text) element.textContent = text;
    return parent.appendChild(element);
  };
  const svg = make("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": name,
                            stroke: INK, fill: "none", "font-size": 13 }, document.getElementById("deck"));
  const pen = {
    line: (corners, more) => make("polyline", { points: corners.join(" "), ...more }, svg),
    area: (corners, fill, more) => make("polygon", { points: corners.join(" "), fill, ...more }, svg),
    box: (left, top, right, bottom, fill, more) =>
      pen.area([[left, top], [right, top], [right, bottom], [left, bottom]], fill, more),
    dot: (cx, cy, r, fill) => make("circle", { cx, cy, r, fill }, svg),
    text: (x, y, text, more) =>
      make("text", { x, y, fill: INK, stroke: "none", "text-anchor": "middle", ...more }, svg, text),
    dimension(from, to, y, text) {
      pen.line([[from, y], [to, y]], { "stroke-width": 0.6 });
      for (const x of [from, to]) pen.line([[x - 3, y + 3], [x + 3, y - 3]]);
      if (Math.abs(to - from) > 7 * text.length) pen.text((from + to) / 2, y - 5, text);
    },
  };
  pen.text(0, 13, name, { "text-anchor": "start", "font-weight": 600 });
  return pen;
}

/** Draws a support from `y` downwards. */
function drawSupport(pen, { leg, sprung, held, footing }, x, y, scale) {
  if (leg) pen.box(x - 5, y, x + 5, y += leg * scale, CONCRETE);
  if (sprung) {
    pen.line([0, 5, -5, 5, -5, 0].map((aside, i) => [x + aside, y + 2.8 * i]));
  } else if (held) {
    pen.box(x - 8, y, x + 8, y + 14, INK);
  } else {
    pen.area([[x, y], [x + 8, y + 14], [x - 8, y + 14]], INK);
  }
  const half = Math.max(11, footing * scale / 2);
  if (!footing) return pen.line([[x - half, y + 14], [x + half, y + 14]]);
  pen.box(x - half - 6, y + 22, x + half + 6, y + 29, SOIL, { stroke: "none" });
  return pen.box(x - half, y + 14, x + half, y + 22, CONCRETE);
}

/** The sizes of a leg and of a footing, on the side that faces the middle. */
function labelSupport(pen, { leg, footing }, x, y, scale) {
  const side = x > WIDTH / 2 + 1 ? -1 : 1;
  const style = { "text-anchor": side > 0 ? "start" : "end" };
  if (leg) pen.text(x + 12 * side, y + leg * scale / 2, `leg ${metres(leg)}`, style);
  if (!footing) return;
  pen.text(x + side * (Math.max(11, footing * scale / 2) + 10), y + leg * scale + 24, `footing ${metres(footing)}`, style);
}

/** The lengths are to scale, and the depth follows the stiffness. */
function drawElevation(deck, at, scale) {
  const legs = scale * largest(deck.supports.map(({ leg }) => leg));
  const top = 66;
  const pen = view("Elevation", top + legs + 76);
  const depthOf = (stiffness) => 4 + 14 * Math.cbrt(stiffness);
  const under = (x) => top + depthOf((deck.stretches.find(([, end]) => end >= x) ?? deck.stretches.at(-1))[2]);
  const style = deck.imported ? { "stroke-dasharray": "5 3" } : {};
  const edge = deck.stretches.flatMap(([start, end, stiffness]) =>
    [start, end].map((x) => [at(x), top + depthOf(stiffness)]));
  pen.area([[at(0), top], ...edge, [at(deck.length), top]], CONCRETE, style);
  pen.line([[at(0) - 25, top - 3], [at(deck.length) + 25, top - 3]], { stroke: BLUE, "stroke-width": 1.5 });
  const marks = [0, ...deck.supports.map(({ x }) => x), deck.length];
  marks.slice(1).forEach((x, i) => x > marks[i] && pen.dimension(at(marks[i]), at(x), top - 32, metres(x - marks[i])));
  deck.supports.forEach((support, i) => {
    drawSupport(pen, support, at(support.x), under(support.x), scale);
    if (deck.supports.length < 5) labelSupport(pen, support, at(support.x), under(support.x), scale);
    if (deck.supports.length < 30) pen.text(at(support.x), top + legs + 66, `${i + 1}`);
  });
  for (const { x, joint } of deck.articulations) {
    if (joint) pen.box(at(x) - 2, top - 1, at(x) + 2, under(x) + 1, "white", { stroke: RED });
    else pen.dot(at(x), (top + under(x)) / 2, 4.5, "white");
    if (deck.articulations.length < 12) pen.text(at(x), top - 10, `${joint ? "joint" : "hinge"} ${metres(x)}`, { "font-size": 11 });
  }
  for (const { x, tonnes } of deck.masses) {
    pen.dot(at(x), under(x) + 6, 6, INK);
    if (deck.masses.length < 12) pen.text(at(x), under(x) + 25, `${+tonnes.toPrecision(3)} t`, { "font-size": 11 });
  }
  for (const { x } of deck.attachments) pen.dot(at(x), under(x) + 5, 4, RED);
}

function drawPlan(deck, at, scale, width) {
  const across = Math.min(Math.max(scale, 70 / width), 190 / width);
  const middle = 26 + across * width / 2;
  const pen = view("Plan", 2 * middle - 12);
  const place = (x, y) => [at(x + deck.skew * y), middle - across * y];
  const cut = (x) => [place(x, -width / 2), place(x, width / 2)];
  pen.area([...cut(0), ...cut(deck.length).reverse()], CONCRETE, deck.section.width ? {} : { "stroke-dasharray": "5 3" });
  for (const { x, joint } of deck.articulations) pen.line(cut(x), joint ? { stroke: RED } : { "stroke-dasharray": "2 2" });
  for (const y of deck.tracks.flatMap((track) => [track - GAUGE / 2, track + GAUGE / 2])) {
    pen.line([place(-20 / scale, y), place(deck.length + 20 / scale, y)], { stroke: BLUE });
  }
  for (const { x, spacing, leg } of deck.supports) {
    pen.line(cut(x), { "stroke-width": leg ? 4 : 0.6 });
    if (!leg) for (const side of [-1, 1]) pen.dot(...place(x, side * spacing / 2), 3.5, INK);
  }
  for (const { x, y } of deck.masses) pen.dot(...place(x, y), 5, FAINT);
  for (const { x, y } of deck.attachments) pen.dot(...place(x, y), 4, RED);
}

function drawCrossSection(deck, outer) {
  const { x, shape, flange, web, ballastWidth, ballastDepth } = deck.section;
  const [width, height] = [deck.section.width || outer, deck.section.height || 1.2];
  const whole = Math.max(width, outer);
  const scale = Math.min(620 / whole, 170 / (height + ballastDepth + 0.4));
  const at = (y) => WIDTH / 2 + scale * y;
  const top = 52 + scale * (Math.max(ballastDepth, 0.2) + 0.17);
  const bottom = top + scale * height;
  const pen = view(`Cross-section at x = ${metres(x)}`, bottom + 62);
  pen.box(at(-width / 2), top, at(width / 2), bottom, CONCRETE, shape ? {} : { "stroke-dasharray": "5 3" });
  const hollows = { box: [[web - width / 2, width / 2 - web]], I: [[-width / 2, -web / 2], [web / 2, width / 2]] };
  for (const [from, to] of hollows[shape] ?? []) {
    const [high, low] = [top + scale * flange, bottom - scale * flange];
    pen.box(at(from), high, at(to), low, "white");
    if (shape === "I") pen.line([high, low].map((z) => [at(from < 0 ? from : to), z]), { stroke: "white", "stroke-width": 2 });
  }
  const sleepers = top - scale * Math.max(ballastDepth, 0.2);
  if (ballastDepth) {
    pen.box(at(-ballastWidth / 2), top - scale * ballastDepth, at(ballastWidth / 2), top, BALLAST);
    pen.text(at(-whole / 2) - 8, top - 4, `ballast ${metres(ballastWidth)} × ${metres(ballastDepth)}`, { "text-anchor": "end" });
  }
  for (const y of deck.tracks) {
    pen.box(at(y - SLEEPER / 2), sleepers, at(y + SLEEPER / 2), sleepers + 0.2 * scale, FAINT);
    for (const rail of [y - GAUGE / 2, y + GAUGE / 2]) pen.box(at(rail) - 2, sleepers - 0.17 * scale, at(rail) + 2, sleepers, BLUE, { stroke: BLUE });
    if (y) pen.dimension(at(0), at(y), 42, metres(Math.abs(y)));
  }
  pen.line([[at(0), 26], [at(0), bottom + 12]], { "stroke-dasharray": "10 3 2 3", "stroke-width": 0.6 });
  const { spacing, leg } = deck.supports[0];
  for (const y of leg ? [] : [-spacing / 2, spacing / 2]) {
    pen.area([[at(y), bottom], [at(y) + 7, bottom + 12], [at(y) - 7, bottom + 12]], INK);
  }
  if (spacing && !leg) pen.dimension(at(-spacing / 2), at(spacing / 2), bottom + 33, `bearings ${metres(spacing)}`);
  if (deck.section.width) pen.dimension(at(-width / 2), at(width / 2), bottom + 55, metres(width));
  const sizes = [["depth", deck.section.height], ["flanges", flange], [shape === "I" ? "web" : "webs", web]];
  sizes.filter(([, size]) => size).forEach(([name, size], i) =>
    pen.text(at(whole / 2) + 10, top + 14 + 16 * i, `${name} ${+size.toFixed(3)}`, { "text-anchor": "start" }));
}

/** The structure's lines at rest and in any mode, seen from the side and a little above. */
function modeLines(deck) {
  const project = ([x, y, depth], [along, down] = [0, 0], size = 0) =>
    ({ x: x + 0.4 * y + size * along, y: 0.35 * y - depth - size * down });
  const atRest = deck.outlines.map((line) => line.points.map((point) => project(point)));
  const [xs, ys] = ["x", "y"].map((key) => atRest.flat().map((point) => point[key]));
  const reach = Math.max(0.09 * deck.length, 0.15 * (largest(ys) - smallest(ys)));
  const inMode = (mode) => {
    const move = (line, i) => line.moves[i * deck.hz.length + mode];
    const sizes = deck.outlines.flatMap((line) => line.points.map((_, i) => Math.hypot(...move(line, i))));
    const size = reach / (largest(sizes) || 1);
    return deck.outlines.map((line) => line.points.map((point, i) => project(point, move(line, i), size)));
  };
  return { atRest, reach, xs, ys, inMode };
}

function drawDeck(deck) {
  const reach = [...deck.tracks.map((y) => Math.abs(y) + SLEEPER / 2 + 0.4), deck.supports[0].spacing / 2 + 0.4];
  const outer = Math.max(2 * largest(reach), deck.section.ballastWidth);
  const width = deck.section.shape ? Math.max(deck.section.width, deck.section.ballastWidth) : outer;
  const legs = largest(deck.supports.map(({ leg }) => leg));
  const scale = Math.min((WIDTH - 90) / (deck.length + Math.abs(deck.skew) * width), 170 / legs);
  const at = (x) => WIDTH / 2 + scale * (x - deck.length / 2);
  drawElevation(deck, at, scale);
  if (deck.twists) drawPlan(deck, at, scale, width);
  if (!deck.imported) drawCrossSection(deck, outer);
}
