// A line's bridges as its report holds them, and the parts that its views share.

const block = (id) => JSON.parse(document.getElementById(id).textContent);

/** In the register's order. A speed is 0 where none is permitted, and null where it is not known. */
const bridges = Array.from({ length: Math.ceil(data.bridges / data.block) }, (_, i) => block(`cells-${i * data.block}`))
  .flat()
  .map(([[name, route, km, place],
         [verdict, spans, hz, peak, utilisation, check, lineSpeed, permitted, survey, best, life, category, ratio, quantity, doubted],
         speeds], row) => ({ row, name, route, km, place, verdict, spans, hz, peak, utilisation, check, lineSpeed,
                             permitted, survey, best, life, category, ratio, quantity, doubted, speeds }));
const partOf = ({ row }) => block(`parts-${row - row % data.block}`)[row % data.block];

/** Children that are strings stay text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const cell = (text, className = "") => element("td", { className }, text);
const speedText = (speed) => (speed === null ? "" : speed ? String(speed) : "none");
const VERDICT_STYLES = { passes: "met", fails: "failed", incomplete: "beyond" };

/** A heading that ends in a unit is that of numbers. */
function table(className, headings, rows) {
  const heading = (text) => (text instanceof Node ? text : element("th", { className: /, \S+$/.test(text) ? "number" : "" }, text));
  return element("table", { className }, element("thead", {}, element("tr", {}, ...headings.map(heading))),
                 element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells))));
}

function choice(label, options, onchange) {
  const made = element("select", { onchange }, ...options.map((text) => element("option", {}, text)));
  made.setAttribute("aria-label", label);
  return made;
}

function clear(id) {
  const place = document.getElementById(id);
  for (const canvas of place.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  place.replaceChildren();
  return place;
}

const linkTo = (bridge) => element("button", { className: "link", onclick: () => openBridge(bridge, true) }, bridge.name);

/** Each letter is the root of a share of the highest peak, as page_data.cpp writes it. */
const curveOf = (from, to, highest, letters) => [...letters].map((letter, i) => ({
  x: from + (to - from) * (i + 0.5) / letters.length, y: highest * ((letter.charCodeAt(0) - 63) / 63) ** 2 }));

function drawCurves({ trains, limit, exact, mean }, place) {
  const drawn = trains.filter((train) => train[7]);
  if (!drawn.length) return;
  const [from, to] = [smallest(drawn.map((train) => train[4])), largest(drawn.map((train) => train[5]))];
  place.append(element("figure", {}, element("div", { id: "bridge-curves" }), element("figcaption", {},
    `The peak acceleration of the ${mean ? "mean " : ""}bridge under each train. The dashes are the limit, divided by any factor for ` +
    `track defects. ${exact ? "" : "Under that limit, the curves are upper bounds. "}Click a name to hide its curve.`)));
  draw("bridge-curves", "Peak acceleration against speed", [WIDTH, Math.max(320, 40 + 17 * Math.min(drawn.length, 24))], [
    ...drawn.map(([name, , , , ...letters], i) => curve(curveOf(...letters), COLOURS[i % 10], {
      label: short(name), borderDash: [[], [7, 3], [2, 2]][Math.floor(i / 10) % 3], borderWidth: name === data.newTrain ? 3 : 1.3 })),
    rule([from, limit], [to, limit]),
  ], { plugins: { legend: { display: true, position: "right", labels: { boxHeight: 1, boxWidth: 22, padding: 4, filter: ({ text }) => text } } },
       scales: { x: speedAxis("speed, km/h", [from, to]), y: axis("acceleration, m/s²", { beginAtZero: true }) } });
}

/** For a POSIX shell. */
const quoted = (text) => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function openBridge(bridge, scrolls) {
  const part = partOf(bridge);
  const place = clear("bridge");
  const isUnique = bridges.every((other) => other === bridge || other.name !== bridge.name);
  const pick = `${quoted(data.case)} --bridge=${quoted(isUnique ? bridge.name : `row ${bridge.place.split(":").at(-1)}`)}`;
  place.append(element("h2", { tabIndex: -1 }, bridge.name),
               element("p", {}, element("span", { className: VERDICT_STYLES[bridge.verdict] }, bridge.verdict), `: ${part.headline}.`));
  drawCurves(part, place);
  if (part.trains.length) {
    place.append(table("design", ["Train", "Permitted, km/h", "Limited by", "The train's speeds that fail, if higher ones pass"],
      part.trains.map(([name, speed, check, bands]) => [
        cell(name, "name"), cell(speedText(speed), check === "line_speed" ? "number met" : "number failed"),
        cell(data.titles[check]), cell(bands)])));
  }
  place.append(element("table", { className: "remarks" }, ...part.remarks.map(([label, text]) => element("tr", {}, cell(label, "label"), cell(text)))),
               element("p", { className: "note" }, "Its full report, and the history of one crossing:"),
               element("pre", {}, `viaduct run ${pick}\nviaduct history ${pick} --train=${quoted(part.trains[0]?.[0] ?? "NAME")} --speed-kmh=${Math.round(bridge.lineSpeed ?? 200)}`));
  if (!scrolls) return;
  place.scrollIntoView();
  place.firstChild.focus({ preventScroll: true });
}
