// The viewer of a report on methylation: where it looks, and how mouse and keys move it.

const FEWEST_BASES = 30, WINDOW_PIXELS = 2.5, SITE_PIXELS = 4;
const genomeLength = chromosomes.reduce((sum, own) => (own.offset = sum) + own.length, 0);

const candidateOf = ([rank, on, start, end, sites, cases, controls, p, q, isCalled, isLarge, gene, distance]) =>
  ({ rank, on, start, end, sites, cases, controls, difference: cases - controls, p, q, isCalled, isLarge, gene, distance });
for (const own of data.comparisons) own.candidates = own.candidates.map(candidateOf);

/** Positions count from 0, without the end. With no `level`, the zoom chooses it. */
const view = { comparison: data.comparisons[0], on: 0, start: 0, end: 1, level: null, pointer: null,
               threshold: data.threshold, fdr: data.fdr, chosen: null };
/** What is drawn now. */
let scene;

/** Under the case's own limits the run has decided, with all its digits. */
function passes(own) {
  if (view.threshold === data.threshold && view.fdr === data.fdr) return !!own.isCalled;
  return !!own.isLarge && Math.abs(own.difference) >= view.threshold - 1e-9 && (!data.hasTest || own.q <= view.fdr);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const button = (words, title, onclick) => element("button", { type: "button", title, ariaLabel: title, onclick }, words);
const placeText = ({ on, start, end }) => `${chromosomes[on].name}:${commas(start + 1)}-${commas(end)}`;

const FDR_STEPS = [...new Set([1e-10, 1e-6, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1, data.fdr])].sort((a, b) => a - b);
const ui = {
  search: element("input", { type: "search", id: "locus", ariaLabel: "Locus or gene", spellcheck: false,
                             autocomplete: "off", placeholder: "chr2:1,000-5,000, or a gene" }),
  suggestions: element("datalist", { id: "suggestions" }),
  comparison: element("select", { id: "compared", ariaLabel: "Comparison", hidden: data.comparisons.length < 2 },
                      ...data.comparisons.map(({ name }) => new Option(name))),
  level: element("select", { id: "window", ariaLabel: "Wavelet level" }, new Option("", "")),
  threshold: element("input", { type: "range", id: "threshold", min: 0, max: 1, step: 0.01, value: view.threshold }),
  fdr: element("input", { type: "range", id: "fdr", min: 0, max: FDR_STEPS.length - 1, value: FDR_STEPS.indexOf(view.fdr) }),
  thresholdText: element("output"),
  fdrText: element("output"),
  count: element("output", { id: "passing" }),
  genome: element("canvas", { id: "overview", role: "img", ariaLabel: "The regions along the genome" }),
  tracks: element("canvas", { id: "tracks", tabIndex: 0, role: "application", ariaLabel: "Methylation along the chromosome" }),
  tip: element("div", { className: "tip", hidden: true }),
  status: element("p", { id: "status", className: "note", role: "status" }),
};

/** The finest level that a view of this width can draw. */
const finestLevel = (span) => (span <= 2 ** 18 ? 0 : Math.ceil(Math.log2(span / 8192)));

function windowsToDraw(room) {
  const span = view.end - view.start;
  const at = (level) => windowsIn(view, level, view.comparison.samples, redraw);
  if (view.level !== null) return at(Math.max(view.level, finestLevel(span)));
  const sites = span <= 2 ** 15 && at(0);
  if (sites && sites.windows.length * SITE_PIXELS <= room) return sites;
  return at(Math.max(Math.ceil(Math.log2(span * WINDOW_PIXELS / room)), 0));
}

function sceneNow() {
  const width = Math.max(ui.tracks.clientWidth, 300), room = width - GUTTER - MARGIN;
  const { on, start, end, comparison } = view;
  const made = { ...view, ...windowsToDraw(room), width, passes, x: (place) => GUTTER + room * (place - start) / (end - start) };
  for (const own of made.windows) {
    addMeans(own, comparison.cases, data.minCoverage);
    [own.left, own.wide] = barOver(made, own.start, own.start + made.size, made.level ? 1 : 2);
    own.middle = own.left + own.wide / 2;
  }
  const depths = Float64Array.from(made.windows, (own) => largest(own.reads) / own.sites).sort();
  made.depth = Math.ceil(depths[Math.floor(0.95 * depths.length)] ?? 1);
  made.genes = data.genes[on].filter(([from, to]) => from < end && to > start);
  made.candidates = comparison.candidates.filter((own) => own.on === on && own.start < end && own.end > start);
  if (view.pointer) {
    const distance = (own) => Math.abs(own.middle - view.pointer.x) - own.wide / 2;
    const nearest = made.windows.reduce((a, b) => (distance(b) < distance(a) ? b : a), made.windows[0]);
    if (nearest && (distance(nearest) < 12 || view.pointer.byKey)) made.pointed = nearest;
  }
  return made;
}

function showTip() {
  const { pointed: own, pointer, comparison, level, size, on } = scene;
  ui.tip.hidden = !own;
  if (!own) return;
  const two = (value) => (Number.isNaN(value) ? "–" : value.toFixed(2));
  const row = (className, ...cells) => element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));
  const under = scene.tracks.findLast(({ top }) => top <= pointer.y)?.sample ?? 0;
  const first = Math.max(Math.min(under - 4, comparison.samples.length - 8), 0);
  const rows = comparison.samples.slice(first, first + 8).map((sample, k) => {
    const i = first + k;
    return row(i < comparison.cases ? "case" : "control", short(sampleNames[sample]), two(own.levels[i]),
               `${commas(own.methylated[i])} of ${commas(own.reads[i])} reads`);
  });
  const place = level ? `${placeText({ on, start: own.start, end: own.start + size })}, ${commas(own.sites)} site${own.sites > 1 ? "s" : ""}`
                      : `${chromosomes[on].name}:${commas(own.start + 1)}`;
  ui.tip.replaceChildren(element("b", {}, place), element("table", {}, ...rows,
    row("", "difference", Number.isNaN(own.difference) ? "–" : signed(own.difference), `${two(own.means[0])} against ${two(own.means[1])}`)));
  const isLeft = pointer.x + ui.tip.offsetWidth + 30 > scene.width;
  ui.tip.style.left = `${Math.max(isLeft ? pointer.x - ui.tip.offsetWidth - 16 : pointer.x + 16, 0)}px`;
  ui.tip.style.top = `${Math.min(pointer.y + 12, ui.tracks.clientHeight - ui.tip.offsetHeight)}px`;
}

const levelText = (level) => (level ? `level ${level}: ${basesText(2 ** level)}` : "single sites");

function statusText() {
  const { wanting, windows, level, start, end } = scene;
  if (wanting?.state === "loading") return "Loading the reads…";
  if (wanting) return `To zoom this far, keep this run's ${wanting.name} in the same folder as the report.`;
  const sites = windows.reduce((sum, own) => sum + own.sites, 0);
  return `${basesText(end - start)} with ${commas(sites)} site${sites === 1 ? "" : "s"}` +
         (level ? `, in windows of ${basesText(2 ** level)}.` : ".") +
         (level > view.level && view.level !== null ? " Zoom in to see the level that you chose." : "");
}

function drawNow() {
  scene = sceneNow();
  scene.tracks = paintTracks(ui.tracks, scene);
  const regions = view.comparison.candidates.filter(passes);
  paintGenome(ui.genome, scene, regions);
  showTip();
  ui.level.options[0].text = view.level === null ? `auto, ${levelText(scene.level)}` : "auto";
  ui.level.value = view.level ?? "";
  ui.threshold.value = view.threshold;
  ui.thresholdText.value = view.threshold.toFixed(2);
  ui.fdrText.value = view.fdr < 1e-3 ? view.fdr.toExponential(0) : view.fdr;
  ui.count.value = `${commas(regions.length)} region${regions.length === 1 ? "" : "s"}`;
  if (ui.status.textContent !== statusText()) ui.status.textContent = statusText();
  ui.status.classList.toggle("failed", scene.wanting?.state === "missing");
}

let isDue = false;
function redraw() {
  if (!isDue) requestAnimationFrame(() => { isDue = false; drawNow(); });
  isDue = true;
}

/** Stays on the chromosome, up to a little past its last site. */
function show(on, start, end) {
  const length = Math.max(Math.ceil(1.002 * chromosomes[on].length) + 10, FEWEST_BASES,
                          data.genes[on].reduce((last, gene) => Math.max(last, gene[1]), 0));
  const span = Math.min(Math.max(end - start, FEWEST_BASES), length);
  const first = Math.max(Math.min((start + end - span) / 2, length - span), 0);
  Object.assign(view, { on, start: first, end: first + span });
  ui.search.value = placeText(view);
  ui.search.setCustomValidity("");
  redraw();
}

const showChromosome = (on) => show(on, 0, 2 ** 33);
function showAround({ on, start, end }, flank) {
  show(on, start - flank, end + flank);
}
function pan(share) {
  const bases = share * (view.end - view.start);
  show(view.on, view.start + bases, view.end + bases);
}
/** The base at that share of the width stays in its place. */
function zoom(factor, share = 0.5) {
  const span = view.end - view.start, wanted = Math.max(span * factor, FEWEST_BASES);
  const start = view.start + share * (span - wanted);
  show(view.on, start, start + wanted);
}

function showCandidate(own) {
  view.chosen = own;
  showAround(own, Math.max(own.end - own.start, 300));
  listCandidates();
}
function stepCandidate(way) {
  const list = listedCandidates(), at = list.indexOf(view.chosen);
  if (list.length) showCandidate(list.at(at < 0 ? Math.min(way, 0) : (at + way) % list.length));
}

function setLimits(limits) {
  Object.assign(view, limits);
  redraw();
  listCandidates();
}
const setThreshold = (value) => setLimits({ threshold: Math.round(100 * Math.min(Math.max(value, 0), 1)) / 100 });

function setLevel(level) {
  view.level = level;
  redraw();
}

const bareName = (name) => name.toUpperCase().replace(/^CHR(?=.)/, "").replace(/^0+(?=\d)/, "").replace(/^MT$/, "M");

/** "chr2", "chr2:1,500", "2:1,001-2,000", "chr2:1.5M-2M", or a gene. False if it is none. */
function goTo(words) {
  const named = (name) => chromosomes.findIndex((own) => bareName(own.name) === bareName(name));
  if (named(words) >= 0) return showChromosome(named(words)), true;
  const genes = data.genes.flatMap((own, on) => own.filter((gene) => gene[2].toUpperCase() === words.toUpperCase())
                                                   .map(([start, end]) => ({ on, start, end })));
  if (genes.length) {
    // A name that several genes share goes to the next of them each time.
    const gene = genes[(genes.findIndex((own) => own.on === view.on && own.start >= view.start && own.end <= view.end) + 1) % genes.length];
    return showAround(gene, Math.max((gene.end - gene.start) / 5, 1000)), true;
  }
  const number = String.raw`(\d+(?:\.\d+)?)\s*([km]?)b?p?`;
  const parts = new RegExp(String.raw`^(.+?)(?:\s*:\s*|\s+)${number}(?:(?:\s*(?:-|–|\.\.)\s*|\s+)${number})?$`, "i").exec(words.replaceAll(",", ""));
  if (!parts || named(parts[1]) < 0) return false;
  const [first, last] = [2, 4].map((i) => parts[i] * { "": 1, k: 1e3, m: 1e6 }[parts[i + 1]?.toLowerCase()]);
  if (parts[4]) show(named(parts[1]), Math.min(first, last) - 1, Math.max(first, last));
  else showAround({ on: named(parts[1]), start: first - 1, end: first }, 500);
  return true;
}

function search() {
  const words = ui.search.value.trim();
  if (goTo(words)) return ui.tracks.focus({ preventScroll: true });
  ui.search.setCustomValidity(`There is no such place or gene. Write a place as ${chromosomes[view.on].name}:1,000-5,000.` +
                              (data.genes.some((own) => own.length) ? "" : " To find genes, add the key genes to the case."));
  ui.search.reportValidity();
}

function suggest() {
  ui.search.setCustomValidity("");
  const typed = ui.search.value.trim().toUpperCase();
  const names = [...chromosomes.map(({ name }) => name), ...data.genes.flatMap((own) => own.map((gene) => gene[2]))];
  const matches = new Set(typed ? names.filter((name) => name.toUpperCase().startsWith(typed)) : []);
  ui.suggestions.replaceChildren(...[...matches].sort((a, b) => a.length - b.length).slice(0, 12).map((name) => new Option(name)));
}

const KEYS = {
  ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2),
  "+": () => zoom(0.5), "=": () => zoom(0.5), ArrowUp: () => zoom(0.5), "-": () => zoom(2), ArrowDown: () => zoom(2),
  Home: () => showChromosome(view.on),
  PageDown: () => showChromosome((view.on + 1) % chromosomes.length),
  PageUp: () => showChromosome((view.on + chromosomes.length - 1) % chromosomes.length),
  n: () => stepCandidate(1), p: () => stepCandidate(-1),
  "[": () => setLevel(Math.max(scene.level - 1, 0)), "]": () => setLevel(Math.min(scene.level + 1, 24)), a: () => setLevel(null),
  ",": () => setThreshold(view.threshold - 0.01), ".": () => setThreshold(view.threshold + 0.01),
  Enter: () => {
    view.pointer = view.pointer?.byKey ? null : { x: (GUTTER + scene.width - MARGIN) / 2, y: 200, byKey: true };
    redraw();
  },
  "/": () => ui.search.select(),
};

const KEY_HELP = [["← →", "move"], ["+ −", "zoom"], ["Home", "chromosome"], ["n p", "candidates"], ["[ ] a", "level"],
                  [", .", "threshold"], ["Enter", "counts"], ["/", "search"]];

function listenToTracks() {
  const shareAt = (x) => Math.min(Math.max((x - GUTTER) / (scene.width - GUTTER - MARGIN), 0), 1);
  const differenceAt = (y) => {
    const { top, height } = scene.tracks.find(({ paint }) => paint === paintDifference);
    return Math.abs(1 - 2 * (y - top) / height);
  };
  const isOnThreshold = ({ offsetY }) => Math.abs(differenceAt(offsetY) - view.threshold) < 0.08;
  let drag = null;
  ui.tracks.onpointerdown = (event) => {
    drag = { x: event.offsetX, isThreshold: isOnThreshold(event) };
    ui.tracks.setPointerCapture(event.pointerId);
  };
  ui.tracks.onpointerup = ui.tracks.onpointercancel = () => { drag = null; };
  ui.tracks.onpointermove = (event) => {
    const { offsetX: x, offsetY: y } = event;
    view.pointer = drag || x < GUTTER ? null : { x, y };
    ui.tracks.style.cursor = (drag ? drag.isThreshold : isOnThreshold(event)) ? "ns-resize" : drag ? "grabbing" : "";
    if (drag?.isThreshold) setThreshold(differenceAt(y));
    else if (drag) pan((drag.x - x) / (scene.width - GUTTER - MARGIN));
    if (drag) drag.x = x;
    redraw();
  };
  ui.tracks.onpointerleave = () => { view.pointer = null; redraw(); };
  ui.tracks.ondblclick = (event) => zoom(event.shiftKey ? 3 : 1 / 3, shareAt(event.offsetX));
  // Until the tracks have the focus, the wheel scrolls the page past them.
  ui.tracks.addEventListener("wheel", (event) => {
    if (event.offsetX < GUTTER || (document.activeElement !== ui.tracks && !event.ctrlKey)) return;
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(pixels * event.deltaX / scene.width);
    else zoom(2 ** (pixels * event.deltaY / 200), shareAt(event.offsetX));
  }, { passive: false });
  ui.tracks.onkeydown = (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.metaKey || event.ctrlKey !== event.altKey) return;  // AltGr is both
    event.preventDefault();
    KEYS[event.key]();
  };
  ui.genome.onclick = (event) => {
    const place = shareAt(event.offsetX) * genomeLength;
    const on = chromosomes.findLastIndex(({ offset }) => offset <= place);
    if (on !== view.on) showChromosome(on);
    else showAround({ on, start: place - chromosomes[on].offset, end: place - chromosomes[on].offset }, (view.end - view.start) / 2);
    ui.tracks.focus({ preventScroll: true });
  };
}

function buildViewer() {
  for (let level = 0; level <= 24; ++level) ui.level.add(new Option(levelText(level), level));
  ui.search.setAttribute("list", "suggestions");
  ui.search.oninput = ({ inputType }) => (inputType === "insertReplacementText" ? search() : suggest());
  ui.search.onfocus = () => ui.search.select();
  ui.search.onkeydown = (event) => {
    if (event.key === "Enter") search();
  };
  ui.level.onchange = () => setLevel(ui.level.value === "" ? null : +ui.level.value);
  ui.threshold.oninput = () => setThreshold(+ui.threshold.value);
  ui.fdr.oninput = () => setLimits({ fdr: FDR_STEPS[ui.fdr.value] });
  ui.comparison.onchange = () => setLimits({ comparison: data.comparisons[ui.comparison.selectedIndex], chosen: null });
  listenToTracks();
  const group = (...buttons) => element("span", { className: "group" }, ...buttons);
  document.getElementById("viewer").append(
    element("div", { className: "controls" }, ui.comparison, ui.search, ui.suggestions, button("Go", "Go to the locus or gene", search),
      group(button("←", "Move left", KEYS.ArrowLeft), button("→", "Move right", KEYS.ArrowRight)),
      group(button("−", "Zoom out", KEYS["-"]), button("+", "Zoom in", KEYS["+"]), button("Chromosome", "Show the whole chromosome", KEYS.Home)),
      group(button("‹", "Previous candidate", KEYS.p), button("Next candidate ›", "Next candidate", KEYS.n))),
    element("div", { className: "controls" }, element("label", {}, "Windows", ui.level),
      element("label", { className: "slider" }, "Threshold", ui.threshold, ui.thresholdText),
      element("label", { className: "slider", hidden: !data.hasTest }, "q up to", ui.fdr, ui.fdrText), ui.count),
    ui.genome, element("div", { className: "stage" }, ui.tracks, ui.tip), ui.status,
    element("p", { className: "note help" },
      "Drag to move. Click, and then turn the wheel to zoom. Drag a dashed line to move the threshold. " +
      "Grey candidates do not pass, and hollow sites have too few reads.", element("br"),
      ...KEY_HELP.flatMap(([keys, words]) => [...keys.split(" ").map((key) => element("kbd", {}, key)), `\u00a0${words}\u2003`])));
  addEventListener("resize", redraw);
}
