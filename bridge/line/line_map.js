// The map of bridges against trains.

/** By the least share of the line speed that each stands for. */
const SHADES = [[1, "#cfe8d7", "line speed"], [0.8, "#fde9a8", "over 80 % of it"], [0.6, "#f8b868", "over 60 %"],
                [1e-9, "#e8743f", "less"], [0, "#8f1d16", "no speed"], [-1, "#6b7280", "not assessed"]];
const INCOMPLETE = [NaN, "#d9dde3", "incomplete"];

/** A bridge that fails under one train may be incomplete under another. */
const isDoubted = (bridge) => bridge.doubted || bridge.verdict === "incomplete";

function drawMap(shown) {
  const [left, top, legend] = [130, 4, 34];
  const height = Math.max(2, Math.min(22, Math.floor(700 / data.trains.length)));
  const columns = Math.min(shown.length, WIDTH - left);
  const width = Math.min(60, (WIDTH - left) / columns);
  const bottom = top + height * data.trains.length;
  const canvas = element("canvas", { width: 2 * WIDTH, height: 2 * (bottom + legend), className: "map" });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "The permitted speed of each train on each bridge");
  const hint = element("p", { className: "note hint" }, "\u00a0");
  clear("map").append(canvas, hint);

  const shareOf = (bridge, train) =>
    (bridge.check === "input" ? -1 : bridge.speeds[train] === null ? Infinity : Math.min(bridge.speeds[train] / bridge.lineSpeed, isDoubted(bridge) ? 0.9999 : 1));
  const worstIn = (column, train) => shown
    .slice(Math.floor(column * shown.length / columns), Math.floor((column + 1) * shown.length / columns))
    .reduce((a, b) => (shareOf(b, train) < shareOf(a, train) ? b : a));
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  Object.assign(pen, { font: `12px ${Chart.defaults.font.family}`, textBaseline: "middle" });
  const write = (text, x, y, textAlign, fillStyle = INK) => Object.assign(pen, { textAlign, fillStyle }).fillText(text, x, y, left - 8);
  data.trains.forEach((name, train) => {
    const y = top + train * height;
    if (height >= 12) write(short(name), left - 6, y + height / 2, "right");
    for (let column = 0; column < columns; column++) {
      const bridge = worstIn(column, train);
      const share = shareOf(bridge, train);
      if (share === Infinity) continue;
      pen.fillStyle = (share >= 0.9999 && isDoubted(bridge) ? INCOMPLETE : SHADES.find(([least]) => share >= least))[1];
      pen.fillRect(left + column * width, y, width + (width > 6 ? -1 : 0.3), height - (height > 6 ? 1 : 0));
      if (width >= 25 && height >= 14 && share > 0) write(bridge.speeds[train], left + (column + 0.5) * width, y + height / 2, "center");
    }
  });
  [SHADES[0], INCOMPLETE, ...SHADES.slice(1)].forEach(([, colour, text], i) => {
    pen.fillStyle = colour;
    pen.fillRect(left + 110 * i, bottom + 12, 14, 14);
    write(text, left + 110 * i + 19, bottom + 19, "left");
  });

  const under = ({ offsetX, offsetY }) => {
    const scale = WIDTH / canvas.clientWidth;
    const [column, train] = [(scale * offsetX - left) / width, (scale * offsetY - top) / height].map(Math.floor);
    return column >= 0 && column < columns && data.trains[train] ? [worstIn(column, train), train] : [];
  };
  canvas.onmousemove = (event) => {
    const [bridge, train] = under(event);
    const speed = bridge?.speeds[train];
    hint.textContent = !bridge ? "\u00a0" : `${bridge.name} under ${data.trains[train]}: ${
      speed === null ? "not assessed" : `${speedText(speed)} of ${bridge.lineSpeed} km/h`}`;
  };
  canvas.onclick = (event) => under(event).length && openBridge(under(event)[0], true);
}
