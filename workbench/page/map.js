// The design map: the verdict over a grid of two inputs.
const GRID = [17, 13];

/** It is of the cases in `cases`: that which it was drawn for, and those that differ from it only in its two inputs. */
let designMap = {};
const isMapCurrent = () => isSettled() && designMap.cases?.has(caseAsked());

/** Whether the map would still hold if only these inputs changed. */
const isOnMap = (inputs) => designMap.cases?.has(caseAsked()) &&
  inputs.every(({ id }) => [designMap.across, designMap.up].some(({ input }) => input.id === id));

function forgetMap() {
  stopMap();
  designMap = {};
  for (const id of ["plot", "axes", "least"]) $(id).replaceChildren();
}

function outdateMap() {
  designMap.cases?.clear();
  least.asked = null;
}

function stopMap() {
  for (const own of [designMap, least]) {
    if (own.isRunning && own.job) ask("stop", { job: own.job });
    own.isRunning = false;
  }
}

/** The verdict of the case under each list of edits. It ends early once its owner is no longer running. */
async function verdictsOf(variants, owner, lane, onNews = () => {}) {
  for await (const news of follow("verdicts", lane, { ...owner.base, variants })) {
    owner.job = news.job;
    if (news.state === "failed") throw new Error(news.error);
    if (news.state === "stopped" || !owner.isRunning) break;
    onNews(news);
    if (news.state === "done") return variants.map((_, i) => news.findings[i]);
  }
  await ask("stop", { job: owner.job });
  return null;
}

function axisControls(name, side, inputs, chosen) {
  const ends = ["from", "to"].map((end) => element("input", { id: `${side}-${end}`, ariaLabel: `${name}, ${end}` }));
  const choice = element("select", { id: `${side}-input`, ariaLabel: name },
    ...inputs.map(({ id, label, unit }) => new Option(unit ? `${label}, ${unit}` : label, id, false, id === chosen.id)));
  choice.onchange = () => {
    const { value, reach } = allInputs().find(({ id }) => id === choice.value);
    const range = value ? [value / Math.min(reach, 2), value * Math.min(reach, 3)].sort((a, b) => a - b) : [0, 1];
    range.forEach((end, i) => { ends[i].value = typedNumber(rounded(end, 2)); });
  };
  choice.onchange();
  return [element("label", { htmlFor: choice.id }, name), choice, "from", ends[0], "to", ends[1]];
}

function showAxes() {
  const inputs = allInputs();
  const ids = inputs.map(({ id }) => id).join();
  if (inputs.length < 2 || $("axes").firstChild && $("axes").dataset.inputs === ids) return;
  $("axes").dataset.inputs = ids;
  const earlier = (side) => inputs.find(({ id }) => id === $(`${side}-input`)?.value);
  const first = inputs[0].id === "bridge.spans_m" && inputs.length > 2 ? 1 : 0;
  const [across, up] = [earlier("across") ?? inputs[first], earlier("up") ?? inputs[first + 1]];
  refill($("axes"), [...axisControls("Across", "across", inputs, across), ...axisControls("Up", "up", inputs, up),
                     button("Draw", () => (designMap.isRunning ? stopMap() : drawMap()), { id: "draw", className: "primary" })]);
}

function axisOf(side, count) {
  const input = allInputs().find(({ id }) => id === $(`${side}-input`).value);
  const [from, to] = ["from", "to"].map((end) => $(`${side}-${end}`).value.trim()).map((text) => (text ? +text : NaN));
  if (!(from < to) || !isFinite(to - from)) throw new Error(`give ${input.label} two numbers, with the lower one first`);
  const values = Array.from({ length: count }, (_, i) => input.nearest(from + (to - from) * i / (count - 1)));
  return { input, values: [...new Set(values)] };
}

async function drawMap() {
  const [across, up] = [axisOf("across", GRID[0]), axisOf("up", GRID[1])];
  if (across.input.id === up.input.id) throw new Error("choose two different inputs");
  const cells = up.values.toReversed().flatMap((y) => across.values.map((x) => ({ x, y })));
  const own = { across, up, cells, isRunning: true, share: 0, cases: new Set([caseAsked()]), base: { path: draft.path, text: draft.text } };
  designMap = own;
  drawGrid(own);
  showMap();
  try {
    own.isWhole = !!await verdictsOf(cells.map((cell) => editsOfCell(own, cell)), own, "map", ({ findings, share }) => {
      for (const [i, found] of Object.entries(findings)) if (!cells[i].found) paintCell(own, cells[i], found);
      own.share = share;
      showMap();
    });
  } finally {
    own.isRunning = false;
    if (own.isWhole) markLeast(own);
    showMap();
  }
}

const editsOfCell = ({ across, up }, { x, y }) => [...across.input.edits(x), ...up.input.edits(y)];

function drawGrid(own) {
  const { across, up, cells } = own;
  const width = across.values.length;
  cells.forEach((cell, i) => {
    const take = () => isMapCurrent() && change(() => editsOfCell(own, cell), null, [across.input, up.input]);
    const describe = () => { $("map-note").textContent = cell.button.ariaLabel; };
    cell.button = button("", take, { tabIndex: i ? -1 : 0, onfocus: describe, onmouseenter: describe,
                                     ariaLabel: `${cellText(own, cell)}: not computed.` });
    cell.button.onkeydown = (event) => {
      const next = cells[i + { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key]];
      if (!next) return;
      event.preventDefault();
      [cell.button.tabIndex, next.button.tabIndex] = [-1, 0];
      next.button.focus();
    };
  });
  const ticks = (style, values) => element(`div.ticks${style}`, {}, ...values.map((value, i) => element("span", {}, i % 2 ? "" : figure(value))));
  const name = ({ input }) => (input.unit ? `${input.label}, ${input.unit}` : input.label);
  $("plot").replaceChildren(
    element("span.up", {}, name(up)), ticks("", up.values.toReversed()),
    element("div", { id: "cells", role: "group", ariaLabel: "The map", onmouseleave: showMap,
                     style: `grid-template-columns: repeat(${width}, minmax(0, 1fr))` },
            ...cells.map((cell) => cell.button), element("i", { id: "here" })),
    ticks(".across", across.values), element("span.title", {}, name(across)));
}

const cellText = ({ across, up }, { x, y }) => `${across.input.label} ${across.input.text(x)}, ${up.input.label} ${up.input.text(y)}`;

/** Colour is not the only sign: a cell that does not pass has a mark. */
function paintCell(own, cell, found) {
  const { verdict, utilisation, reason } = cell.found = found;
  const depth = Math.min(Math.abs(Math.log(utilisation || 1e-3)) / Math.log(3), 1);
  const [hue, mark] = { passes: [148, ""], fails: [6, "×"], incomplete: [42, "?"] }[verdict] ?? [];
  Object.assign(cell.button, { className: verdict, textContent: mark ?? "",
    ariaLabel: `${cellText(own, cell)}: ${verdict === "invalid" ? "no verdict" : verdict}. ${sentence(reason)}` });
  if (hue) cell.button.style.background = `hsl(${hue} ${hue > 100 ? 42 : 72}% ${88 - 26 * depth}%)`;
}

/** In each column, the lowest cell from which all above it pass. */
function markLeast({ across, cells }) {
  for (const x of across.values) {
    const column = cells.filter((cell) => cell.x === x);
    const failing = column.findIndex(({ found }) => found.verdict !== "passes");
    if (failing > 0) column[failing - 1].button.classList.add("least");
  }
}

function placeMarker() {
  const shareOf = ({ input, values }) => {
    const { value } = new Input(input.path);
    return (0.5 + (values.length - 1) * (value - values[0]) / (values.at(-1) - values[0])) / values.length;
  };
  const shares = [designMap.across, designMap.up].map(shareOf);
  Object.assign($("here"), { hidden: !shares.every((share) => share >= 0 && share <= 1),
                             style: `left: ${100 * shares[0]}%; bottom: ${100 * shares[1]}%` });
}

function mapNote() {
  if (!designMap.cells) return "Choose two inputs and their ranges, and press Draw.";
  if (!isMapCurrent()) return "The case has changed since this map was drawn. Draw it again.";
  if (designMap.isRunning) return `Computing… ${Math.floor(100 * designMap.share)} %`;
  if (!designMap.isWhole) return "Stopped. The grey cells have no verdict.";
  return "Green passes, × fails, and ? is incomplete. Above the dark line, every cell passes. The dot is the case. Click a cell to take its values.";
}

function showMap() {
  if (!isShown("map")) return;
  if (isSettled()) showAxes();
  if ($("draw")) $("draw").textContent = designMap.isRunning ? "Stop" : "Draw";
  $("plot").classList.toggle("stale", !isMapCurrent());
  $("map-note").textContent = mapNote();
  if (designMap.cells && draft.tree) placeMarker();
  showLeast();
}
