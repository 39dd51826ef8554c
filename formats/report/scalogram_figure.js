// Draws a signal above its amplitudes by time and frequency, from scalogram_figure.hpp's data.

/** The colour of each shade from 0 to 255. It darkens steadily, so it also reads in grey. */
function scalogramPalette() {
  const stops = [[0, "#ffffff"], [0.05, "#eef6e4"], [0.18, "#b9e2c4"], [0.36, "#5fbcc0"],
                 [0.58, "#2b82ba"], [0.8, "#33459a"], [1, "#2a1250"]];
  const pen = Object.assign(document.createElement("canvas"), { width: 256, height: 1 }).getContext("2d");
  const gradient = pen.createLinearGradient(0, 0, 256, 0);
  for (const stop of stops) gradient.addColorStop(...stop);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 256, 1);
  return new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer);
}

/** A canvas whose pixels have the shades that a function gives. */
function shadedCanvas(width, height, shadeAt) {
  const palette = scalogramPalette();
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; ++i) pixels[i] = palette[Math.round(shadeAt(i % width, Math.floor(i / width)))];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** The amplitudes, with lines at equal ratios of frequency from the top of the band down. */
function scalogramImage({ shades, frequencies_hz: hz, has_octave_bands }, [lowest, highest]) {
  const lines = 720;
  const bytes = Uint8Array.from(atob(shades), (letter) => letter.charCodeAt(0));
  const columns = bytes.length / hz.length;
  const rows = Array.from({ length: lines }, (_, line) => {
    const frequency = highest * (lowest / highest) ** ((line + 0.5) / lines);
    const below = Math.max(hz.filter((own) => own <= frequency).length - 1, 0);
    const above = Math.min(below + 1, hz.length - 1);
    const share = Math.max(Math.log(frequency / hz[below]) / Math.log(hz[above] / hz[below]), 0);
    return [below, above, hz[above] === hz[below] ? 0 : has_octave_bands ? Math.round(share) : share];
  });
  return shadedCanvas(columns, lines, (column, line) => {
    const [below, above, share] = rows[line];
    return (1 - share) * bytes[below * columns + column] + share * bytes[above * columns + column];
  });
}

/** Round frequencies for a logarithmic axis: fewer in each decade as the band grows. */
function frequencyTicks(lowest, highest) {
  const inDecades = (multiples, from, to) => Array.from(
    { length: Math.floor(Math.log10(to)) - Math.floor(Math.log10(from)) + 1 },
    (_, i) => multiples.map((multiple) => multiple * 10 ** (Math.floor(Math.log10(from)) + i))).flat();
  const decades = Math.log10(highest / lowest);
  const least = (highest - lowest) / 8;
  const step = inDecades([1, 2, 5, 10], least, least).find((own) => own >= least);
  const values = decades < 0.7 ? Array.from({ length: 10 }, (_, i) => step * (Math.floor(lowest / step) + i))
    : inDecades(decades > 4.5 ? [1] : decades > 1.5 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8], lowest, highest);
  return values.filter((value) => value >= lowest && value <= highest).map((value) => ({ value }));
}

/** Veils the times that the signal's ends influence. */
function drawCone({ ctx, chartArea, scales: { x, y } }, { frequencies_hz: hz, cone_s, has_octave_bands }) {
  const middle = (x.min + x.max) / 2;
  const edges = has_octave_bands || hz.length === 1 ? [Math.SQRT1_2, Math.SQRT2] : [1];
  for (const [end, inward] of [[x.min, 1], [x.max, -1]]) {
    const outline = new Path2D();
    hz.forEach((frequency, row) => edges.forEach((edge) => outline.lineTo(
      x.getPixelForValue(end + inward * Math.min(cone_s[row], middle - x.min)), y.getPixelForValue(edge * frequency))));
    const veil = new Path2D(outline);
    veil.lineTo(x.getPixelForValue(end), chartArea.top);
    veil.lineTo(x.getPixelForValue(end), chartArea.bottom);
    Object.assign(ctx, { fillStyle: "rgba(206, 211, 219, 0.55)", strokeStyle: "#5b6675", lineWidth: 1 }).fill(veil);
    ctx.setLineDash([4, 3]);
    ctx.stroke(outline);
  }
}

function drawFrequencyMarks({ ctx, chartArea: { left, right }, scales: { y } }, marks) {
  Object.assign(ctx, { fillStyle: RED, textAlign: "right", font: `12px ${Chart.defaults.font.family}` });
  for (const { name, hz } of marks) {
    const level = y.getPixelForValue(hz);
    for (let dash = left; dash < right; dash += 10) ctx.fillRect(dash, level - 0.5, 6, 1);
    ctx.fillText(name, right - 6, level - 4);
  }
}

function drawScalogram(id, figure) {
  const { quantity, unit, start_s, rate_hz, samples, frequencies_hz: hz, trace } = figure;
  const [leftWidth, rightWidth, barGap, barWidth] = [72, 104, 14, 14];
  const withUnit = (text) => (unit ? `${text}, ${unit}` : text);
  const time = (sample) => start_s + sample / rate_hz;
  const timeAxis = (text, ticks) => axis(text, { min: time(-0.5), max: time(samples - 0.5),
    ticks: { includeBounds: false, maxRotation: 0, ...ticks }, afterFit: (scale) => { scale.paddingRight = 0; } });
  const ofWidth = (width) => ({ afterFit: (scale) => { scale.width = width; } });

  const outline = trace.lows.flatMap((low, column) => {
    const x = time(Math.min((column + 0.5) * trace.column_samples - 0.5, samples - 1));
    const high = trace.highs[column];
    return (high < trace.highs[column - 1] ? [high, low] : [low, high]).map((y) => ({ x, y: y ?? NaN }));
  });
  draw(id, withUnit(quantity), [WIDTH, 150], [curve(outline, BLUE, { borderWidth: 1 })], {
    events: [], layout: { padding: { right: rightWidth } },
    scales: { x: timeAxis("", { display: false }), y: axis(withUnit(short(quantity)), ofWidth(leftWidth)) },
  });

  const margin = figure.has_octave_bands || hz.length === 1 ? Math.SQRT2 : 1;
  const [lowest, highest] = [hz[0] / margin, hz.at(-1) * margin];
  const image = scalogramImage(figure, [lowest, highest]);
  const bar = shadedCanvas(1, 256, (_, line) => 255 - line);
  const paint = (chart) => {
    const { ctx, chartArea: { left, right, top, width, height } } = chart;
    ctx.save();
    Object.assign(ctx, { strokeStyle: FAINT, lineWidth: 1, imageSmoothingEnabled: !figure.has_octave_bands });
    ctx.drawImage(bar, right + barGap, top, barWidth, height);
    ctx.strokeRect(right + barGap, top, barWidth, height);
    ctx.strokeRect(left, top, width, height);
    const frame = new Path2D();
    frame.rect(left, top, width, height);
    ctx.clip(frame);
    ctx.globalCompositeOperation = "multiply";  // the grid shows through
    ctx.drawImage(image, left, top, width * image.width * figure.column_samples / samples, height);
    ctx.globalCompositeOperation = "source-over";
    drawCone(chart, figure);
    drawFrequencyMarks(chart, figure.marks);
    ctx.restore();
  };
  draw(id, `amplitude of ${quantity} by time and frequency`, [WIDTH, 400], [], {
    events: [],
    scales: {
      x: timeAxis("time, s"),
      y: axis("frequency, Hz", { type: "logarithmic", min: lowest, max: highest, ...ofWidth(leftWidth),
        afterBuildTicks: (scale) => { scale.ticks = frequencyTicks(lowest, highest); },
        ticks: { autoSkip: false, callback: (value) => value.toLocaleString("en-GB", { maximumSignificantDigits: 6 }) } }),
      bar: axis(withUnit("amplitude"), { axis: "y", position: "right", min: 0, max: figure.peak || 1,
        ...ofWidth(rightWidth), grid: { drawOnChartArea: false, drawBorder: false, tickLength: barGap + barWidth + 5, tickColor: "transparent" },
        ticks: { includeBounds: false } }),
    },
  }, [{ id: "scalogram", beforeDatasetsDraw: paint }]);
}
