// What a picture of a finite-element model can show: the model, a mode, the crossing, or its peaks.
//
// A subject has a `name` and a `title`. `at(time)` gives a `note`, and may give the vertices' `moves`,
// their `values` on its colour `scale`, and `axles`. One that moves has a `duration`, the `pace` at
// which it is played, and the time at which it is best seen `still`.

/** Colours for the values from `low` to `high`, as levels from 1 to 255. Level 0 is for no value. */
function colourScale(low, high, colourOf, legend) {
  const levelOf = (value) => Math.round(1 + 254 * clamped((value - low) / (high - low), 0, 1)) || 0;
  const palette = Raster.palette((level) =>
    (level ? colourOf(low + (level - 1) / 254 * (high - low)) : Raster.colour("#c4c4c4")));
  return { low, high, levelOf, palette, ...legend };
}

function colourRamp(colours, share) {
  const place = (colours.length - 1) * clamped(share, 0, 1);
  const first = Math.min(Math.floor(place), colours.length - 2);
  return Raster.mix(Raster.colour(colours[first]), Raster.colour(colours[first + 1]), place - first);
}

function modelSubject({ scene, size, count }) {
  const many = (number, noun) => `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;
  const sizes = size.map((metres) => (+metres.toPrecision(3)).toLocaleString("en-GB")).join(" × ");
  const elements = scene.elements ? many(scene.elements, "element") : "no elements";
  const note = `${many(scene.nodes, "node")}, ${elements}, ${sizes} m` +
    (scene.skin.simplified ? `; drawn with ${many(count, "node")}` : "");
  return { name: "The model", title: "The model and its tracks", isPlain: true,
           scale: colourScale(0, 1, () => Raster.colour("#e3e8ee")), at: () => ({ note }) };
}

function modeSubjects(model) {
  const scale = colourScale(0, 1, (share) => colourRamp(["#eef2f6", "#b5d3ea", "#5b9bd5"], share),
                            { text: "translation, as a share of the largest" });
  return model.scene.modes.map(({ number, hz, kept }, index) => {
    const name = `Mode ${number}: ${hz.toFixed(2)} Hz`;
    const note = kept ? "The amplitude is arbitrary" : "Above the cut-off, so it is left out of the response";
    let values;
    const at = (time) => {
      values ??= model.valuesWhere(index, (i) => Math.hypot(...Vec.of(model.shape(index), i)) / 127);
      return { note, values, moves: model.moves([[index, model.swing * Math.cos(2 * Math.PI * time)]]) };
    };
    return { name: kept ? name : `${name} (left out)`, title: name, scale, duration: 1, pace: 0.6, still: 0, at };
  });
}

function crossingSubject(model) {
  const { title, track, start, velocity, axles, step, unit, deflection } = model.scene.crossing;
  const kept = model.scene.modes.flatMap((mode, index) => (mode.kept ? [index] : []));
  const amplitudes = decodeArray(Int16Array, model.scene.crossing.amplitudes);
  const frames = Array.from({ length: amplitudes.length / kept.length },
                            (_, i) => amplitudes.subarray(i * kept.length, (i + 1) * kept.length));
  const sizes = frames.map((frame) => Math.hypot(...frame));
  const reach = 1000 * deflection || 1;
  const magnification = Math.max(1, roundBelow(1000 * model.swing / reach));
  const colours = ["#4a8fd0", "#b5d3ea", "#eef2f6", "#f6d3a8", "#e08214"];
  const at = (time) => {
    const first = Math.min(Math.floor(time / step), frames.length - 1);
    const [before, after, share] = [frames[first], frames[first + 1] ?? frames[first], time / step - first];
    const moves = model.moves(kept.map((index, m) =>
      [index, magnification * unit * (before[m] + share * (after[m] - before[m]))]));
    const values = model.valuesWhere(kept[0], (i) => 1000 * moves[3 * i + 2] / magnification);
    const places = axles.map((behind) => start + velocity * time - Math.sign(velocity) * behind);
    const note = `t = ${time.toFixed(3)} s; displacements are magnified ${magnification.toLocaleString("en-GB")} times`;
    return { note, moves, values, axles: { track: track + 1, places } };
  };
  return { name: "The crossing", title, duration: step * (frames.length - 1), pace: 0.2,
           still: step * sizes.indexOf(largest(sizes)), at,
           scale: colourScale(-reach, reach, (mm) => colourRamp(colours, 0.5 + mm / reach / 2),
                              { text: "displacement upwards, mm" }) };
}

/** In bands: cool ones up to the limit, and warm ones beyond it. */
function peakSubject({ scene: { peaks, crossing, skin } }) {
  const { limit, largest: worst, node, at } = peaks;
  const [cool, warm] = [["#f7fbf2", "#cfeac8", "#8fd0c4", "#56b0d2", "#3a80c2"], ["#f9a65a", "#e2552f", RED]];
  const isBeyond = (value) => limit > 0 && value > limit;
  const coolEnd = (isBeyond(worst) ? limit : worst) || 1;
  const band = (share, bands) => Math.floor(share * bands) / (bands - 1);
  const colourOf = (value) => (isBeyond(value) ? colourRamp(warm, band((value - limit) / (worst - limit), 4))
    : colourRamp(cool, band(value / coolEnd, 10)));
  const figure = (value) => `${value.toFixed(2)} m/s²`;
  const marks = [{ value: worst, text: `largest ${worst.toFixed(2)}`, colour: isBeyond(worst) ? RED : INK }];
  if (limit > 0) marks.push({ value: limit, text: `limit ${+limit.toFixed(2)}`, colour: INK });
  const values = decodeArray(Float32Array, peaks.values);
  const where = skin.simplified ? " at most near it" : "";
  return { name: "Peak acceleration", title: "Peak vertical acceleration",
           at: () => ({ note: crossing?.title ?? "", values }),
           scale: colourScale(0, worst || 1, colourOf, { text: "m/s²", marks }),
           flag: { at, text: `${figure(worst)} at node ${node}`, colour: marks[0].colour },
           reading: (i) => (Number.isNaN(values[i]) ? "" : `; ${figure(values[i])}${where}`) };
}
